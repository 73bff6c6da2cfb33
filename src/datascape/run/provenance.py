"""The record of how a run was made, and the version of its format."""

import json
import platform
import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.run.digests import DECISIVE, installed_version

FORMAT_VERSION = 1


def required_packages() -> list[str]:
    """The library, its dependencies, and those of the extra `workflow`."""
    required = (
        line for line in metadata.requires("datascape") or [] if "extra" not in line or "workflow" in line
    )
    return sorted({"datascape", *(re.split(r"[^\w.-]", line)[0] for line in required)})


def package_versions() -> dict[str, str]:
    packages = {name: version for name in required_packages() if (version := installed_version(name))}
    return {"python": platform.python_version()} | packages


def write_provenance(
    path: str | Path,
    config: Mapping[str, Any],
    inputs: Mapping[str, Mapping[str, str]],
    learners: Mapping[str, str],
) -> None:
    """`inputs` holds checksums of data, and `learners` digests of code."""
    record = {
        "format_version": FORMAT_VERSION,
        "config": config,
        "packages": package_versions(),
        "inputs": inputs,
        "learners": learners,
    }
    write_text(json.dumps(record, indent=2) + "\n", path)


def changes_since(folder: Path, learners: Mapping[str, str]) -> str:
    """In words, which decisive packages or `learners` are not those that made the run; "" if none."""
    path = folder / "provenance.json"
    record = json.loads(path.read_bytes()) if path.exists() else {}
    then, now = record.get("packages", {}), package_versions()
    upgraded = [
        name for name in DECISIVE.values() if name in then and now.get(name, then[name]) != then[name]
    ]
    edited = [name for name, code in record.get("learners", {}).items() if learners.get(name, code) != code]
    changes = [f"{name} went from {then[name]} to {now[name]}" for name in upgraded]
    return " and ".join(changes or [f"the code or packages of {name} changed" for name in edited])


def check_format(folder: Path) -> None:
    """Refuse a run that this version cannot read. A run still under way may have no record yet."""
    path = folder / "provenance.json"
    if not path.exists():
        return
    try:
        version = json.loads(path.read_text(encoding="utf-8"))["format_version"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DatascapeError(
            f"{path} is damaged: it gives no format version. "
            "If this datascape made the run, delete that file and run the workflow again"
        ) from error
    if version != FORMAT_VERSION:
        raise DatascapeError(
            f"{path}: format version {version!r} is unknown; this datascape reads version {FORMAT_VERSION}. "
            "Open the run with the datascape that made it, or make a new one under another name"
        )
