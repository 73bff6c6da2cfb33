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

FORMAT_VERSION = 1


def required_packages() -> list[str]:
    """The library, its dependencies, and those of the extra `workflow`."""
    required = (
        line for line in metadata.requires("datascape") or [] if "extra" not in line or "workflow" in line
    )
    return sorted({"datascape", *(re.split(r"[^\w.-]", line)[0] for line in required)})


def _package_versions() -> dict[str, str]:
    packages = {name: metadata.version(name) for name in required_packages()}
    return {"python": platform.python_version()} | packages


def write_provenance(
    path: str | Path, config: Mapping[str, Any], inputs: Mapping[str, Mapping[str, str]]
) -> None:
    record = {
        "format_version": FORMAT_VERSION,
        "config": config,
        "packages": _package_versions(),
        "inputs": inputs,
    }
    write_text(json.dumps(record, indent=2) + "\n", path)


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
