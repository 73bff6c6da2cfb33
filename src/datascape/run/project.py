"""A folder of one's own in which the workflow runs."""

import json
import os
from importlib import metadata
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape._utils.files import replacing
from datascape.run.provenance import required_packages

# pyproject.toml lists the same paths, to put them in the wheel.
PARTS = ("environment.yml", "requirements/run.txt", "config", "profiles", "workflow")
UNKNOWN_ORIGIN = "file:///path/to/the/datascape/checkout"


def _template() -> Path:
    """The wheel's copy of the workflow, or the checkout's in an editable install."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "template", package.parents[1]):
        if all((folder / part).exists() for part in PARTS):
            return folder
    raise DatascapeError(f"{package} lacks the workflow's files; install datascape again")


def origin() -> str:
    """The URL that this datascape was installed from. Its bare name is no address: it is not on PyPI."""
    source = json.loads(metadata.distribution("datascape").read_text("direct_url.json") or "{}")
    url: str = source.get("url", UNKNOWN_ORIGIN)
    if vcs := source.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"{url}#subdirectory={source['subdirectory']}" if "subdirectory" in source else url


def missing_packages() -> list[str]:
    """What the workflow needs and this environment lacks."""
    return [name for name in required_packages() if not any(metadata.distributions(name=name))]


def _contents() -> dict[Path, bytes]:
    template = _template()
    contents = {
        name: file.read_bytes()
        for part in PARTS
        for file in (template / part, *sorted((template / part).rglob("*")))
        for name in [file.relative_to(template)]
        if file.is_file() and not any(step.startswith((".", "__pycache__")) for step in name.parts)
    }
    environment = Path("environment.yml")
    requirement = json.dumps(f"datascape @ {origin()}").encode()
    contents[environment] = contents[environment].replace(b"--editable .", requirement)
    return contents


def write_project(folder: Path) -> None:
    """Write the workflow and its configs. If another file has one of their names, nothing is written."""
    new = {}
    for name, content in _contents().items():
        path = folder / name
        if blocker := next((p for p in path.parents if os.path.lexists(p) and not p.is_dir()), None):
            raise DatascapeError(f"{blocker} is a file, not a folder")
        if not os.path.lexists(path):
            new[path] = content
        elif not (path.is_file() and os.access(path, os.R_OK) and path.read_bytes() == content):
            raise DatascapeError(f"{path} exists and differs; move it away, or choose another folder")
    for path, content in new.items():
        with replacing(path) as scratch:
            scratch.write_bytes(content)
