"""The record of how a run was made."""

import json
import platform
import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from datascape._utils.files import write_text
from datascape.io.run_format import FORMAT_VERSION, RECORD, migrated, read_record
from datascape.run.digests import DECISIVE, installed_version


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
    _write(record, path)


def changes_since(folder: Path, learners: Mapping[str, str]) -> str:
    """In words, which decisive packages or `learners` are not those that made the run; "" if none."""
    record = read_record(folder)
    then, now = record.get("packages", {}), package_versions()
    upgraded = [
        name for name in DECISIVE.values() if name in then and now.get(name, then[name]) != then[name]
    ]
    edited = [name for name, code in record.get("learners", {}).items() if learners.get(name, code) != code]
    changes = [f"{name} went from {then[name]} to {now[name]}" for name in upgraded]
    return " and ".join(changes or [f"the code or packages of {name} changed" for name in edited])


def upgrade_run(folder: Path) -> None:
    """Rewrite a run of an earlier format before jobs write to it, so that it never mixes two."""
    record = read_record(folder)
    if record and record["format_version"] != FORMAT_VERSION:
        from datascape.io.tables import load_table, save_table

        for path in (*folder.glob("*.parquet"), *folder.glob("*/*.csv")):
            if not (new := migrated(old := load_table(path), path)).equals(old):
                save_table(new, path)
        _write(record | {"format_version": FORMAT_VERSION}, folder / RECORD)


def _write(record: Mapping[str, Any], path: str | Path) -> None:
    write_text(json.dumps(record, indent=2) + "\n", path)
