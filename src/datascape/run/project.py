"""A folder of one's own in which the workflow runs."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from importlib import metadata
from itertools import count
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write
from datascape._utils.template import TEMPLATE
from datascape.io.run_format import renamed_forest
from datascape.run.digests import installed_version
from datascape.run.provenance import required_packages

# pyproject.toml lists the same paths, to put them in the wheel.
PARTS = ("Snakefile", "environment.yml", "config", "profiles", "workflow")
SETTINGS = ("config", "profiles")
UNKNOWN_ORIGIN = "file:///path/to/the/datascape/checkout"


def origin() -> str:
    """The URL that this datascape was installed from. Its bare name is no address: it is not on PyPI."""
    source = json.loads(metadata.distribution("datascape").read_text("direct_url.json") or "{}")
    url: str = source.get("url", UNKNOWN_ORIGIN)
    if vcs := source.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"{url}#subdirectory={source['subdirectory']}" if "subdirectory" in source else url


def missing_packages() -> list[str]:
    """What the workflow needs and this environment lacks. A config with proteins asks for biotite itself."""
    return [name for name in required_packages() if name != "biotite" and not installed_version(name)]


def _files_under(folder: Path, parts: Iterable[str]) -> list[Path]:
    """Their names from `folder` on, without hidden files and Python's caches."""
    files = (file for part in parts for file in (folder / part, *sorted((folder / part).rglob("*"))))
    names = (file.relative_to(folder) for file in files if file.is_file())
    return [name for name in names if not any(step.startswith((".", "__pycache__")) for step in name.parts)]


def _contents() -> dict[Path, bytes]:
    contents = {name: (TEMPLATE / name).read_bytes() for name in _files_under(TEMPLATE, PARTS)}
    environment = Path("environment.yml")
    requirement = json.dumps(f"datascape @ {origin()}").encode()
    contents[environment] = contents[environment].replace(b"--editable .", requirement)
    return contents


def _holds(path: Path, content: bytes | None) -> bool:
    return path.is_file() and os.access(path, os.R_OK) and path.read_bytes() == content


def _write(files: Mapping[Path, bytes]) -> None:
    for path, content in files.items():
        with atomic_write(path) as scratch:
            scratch.write_bytes(content)


def write_project(folder: Path) -> None:
    """Write the workflow and its configs. If another file has one of their names, nothing is written."""
    files = {folder / name: content for name, content in _contents().items()}
    for path, content in files.items():
        if blocker := next((p for p in path.parents if os.path.lexists(p) and not p.is_dir()), None):
            raise DatascapeError(f"{blocker} is a file, not a folder")
        if os.path.lexists(path) and not _holds(path, content):
            raise DatascapeError(f"{path} exists and differs; move it away, or give --upgrade")
    _write({path: content for path, content in files.items() if not path.exists()})


def upgrade_project(folder: Path) -> tuple[Path | None, list[Path]]:
    """Renew the workflow of an earlier `write_project`. No file is lost, since any may have been edited.

    Returns the folder that the old workflow was moved to, and the settings that differ from this version's.
    """
    if not (folder / "config/config.yaml").is_file():
        raise DatascapeError(f"{folder} holds no workflow of datascape; leave out --upgrade")
    files = {folder / name: content for name, content in _contents().items()}
    found = {*(folder / name for name in _files_under(folder, ["workflow"])), *files}
    differing = sorted(path for path in found if os.path.lexists(path) and not _holds(path, files.get(path)))
    settings = {folder / name for name in _files_under(folder, SETTINGS) if name.suffix != ".md"}
    kept = [path for path in differing if path in settings]
    if (folder / "workflow/rules/forking.smk").exists():  # its runs were of format 1
        for path in settings & {*folder.glob("config/*.y*ml")}:
            if (renamed := renamed_forest(path.read_bytes())) != path.read_bytes():
                files[path], differing = renamed, sorted({*differing, path})
                kept = [each for each in kept if each != path]
    old = next(path for n in count(1) if not os.path.lexists(path := folder / f"before-upgrade-{n}"))
    for path in differing:
        if path not in kept:
            with atomic_write(old / path.relative_to(folder)) as scratch:
                shutil.copy2(path, scratch)
            path.unlink()
    _write({path: content for path, content in files.items() if not os.path.lexists(path)})
    return (old if old.exists() else None), kept
