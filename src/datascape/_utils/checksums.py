"""Checksums of files and of the library's own source."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def file_checksum(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def source_digest(files: Iterable[Path]) -> str:
    """A short digest that changes with the text of any of the files, and not with their dates."""
    return hashlib.sha256("".join(map(file_checksum, sorted(set(files)))).encode()).hexdigest()[:16]
