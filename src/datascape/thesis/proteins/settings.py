"""The config's `psp` section, checked and turned into the workflow's jobs."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape.datasets.mirrors import locate, without_password
from datascape.io.source import as_text, load, naming
from datascape.thesis.proteins.family import Member, variants
from datascape.thesis.proteins.originals import chosen_originals, files_under

BASELINE_WINDOW = 4
ENTRY_ID = re.compile(r"(?:pdb_0000)?([1-9][a-z0-9]{3})|(pdb_[a-z0-9]{8})")


def check_settings(settings: Mapping[str, Any]) -> None:
    """Refuse a missing file or folder before any job starts."""
    if not settings["enabled"]:
        return
    if settings["profiles"] and settings["originals"]:
        raise DatascapeError("psp.profiles cannot be set with psp.originals, whose files hold their own")
    for key in ("profiles", "originals"):
        if settings[key] and not Path(settings[key]).expanduser().is_dir():
            raise DatascapeError(f"psp.{key}: {settings[key]} is not a folder")
    if not settings["originals"]:
        if not find_spec("biotite"):
            raise DatascapeError("psp.enabled needs biotite; run: pip install -r workflow/envs/proteins.txt")
        with naming("psp.entries"):
            read_entries(settings["entries"])


def entry_id(word: str) -> str | None:
    """The id in lower case and its shortest form, or None if the word is no id."""
    match = ENTRY_ID.fullmatch(word.strip().lower())
    return (match[1] or match[2]) if match else None


def read_entries(path: str | Path) -> list[str]:
    """The ids in a text file, sorted and once each."""
    entries = set()
    with naming(path):
        lines = as_text(load(Path(path).expanduser())).decode().splitlines()
        for number, line in enumerate(lines, 1):
            for word in re.findall(r"""[^\s,;"']+""", line.partition("#")[0]):
                if not (entry := entry_id(word)):
                    raise DatascapeError(f"line {number}: {word[:20]!r} is not a PDB id, such as 1aac")
                entries.add(entry)
        if not entries:
            raise DatascapeError("lists no PDB id")
    return sorted(entries)


def profile_files(settings: Mapping[str, Any]) -> list[str]:
    return list(map(str, files_under(settings["profiles"]))) if settings["profiles"] else []


def mirrored_files(settings: Mapping[str, Any], mirror: str | None) -> list[str]:
    """The entries' structures, if the mirror is a folder. They have no checksum in any catalogue."""
    place, entries = mirror and locate(mirror), set(read_entries(settings["entries"]))
    files = sorted(place.glob("pdb/*")) if isinstance(place, Path) else []
    return [str(file) for file in files if file.name.partition(".")[0].lower() in entries]


def members(settings: Mapping[str, Any], folder: str) -> list[Member]:
    """The run's sets: the originals where they are, or rebuilt ones in `folder`."""
    if not settings["enabled"]:
        return []
    if settings["originals"]:
        return chosen_originals(settings)[0]
    return [Member(variant, (f"{folder}/{variant.name}.parquet",)) for variant in variants(settings)]


def files_of(family: Sequence[Member]) -> list[str]:
    return [path for member in family for path in member.all_files]


def source_name(mirror: str | None) -> str:
    """A digest that tells mirrors apart, whatever the password in their address."""
    return hashlib.sha256(without_password(str(mirror or "")).rstrip("/").encode()).hexdigest()[:12]


def baseline_members(family: Sequence[Member]) -> list[Member]:
    """The sets on which learners are scored: those at window 4, or else at the nearest that the run has."""
    windows = sorted(member.variant.window for member in family)
    nearest = min(windows, key=lambda window: abs(window - BASELINE_WINDOW), default=None)
    return [member for member in family if member.variant.window == nearest]


def jobs(family: Sequence[Member], settings: Mapping[str, Any]) -> dict[str, list[Member]]:
    """The sets in batches, each named after its first. The originals are large, so each has its own."""
    batches: dict[str, list[Member]] = {}
    for representation, alike in groupby(family, lambda member: member.variant.representation):
        sets = list(alike)
        size = 1 if settings["originals"] else 18 if representation == "AA" else 3
        batches |= {sets[at].variant.name: sets[at : at + size] for at in range(0, len(sets), size)}
    return batches
