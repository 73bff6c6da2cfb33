"""Telling a file that was cut short from one that is whole, or that someone edited.

A CSV file cut at the end of a line looks whole. So a run keeps a record of each file that a job wrote: its
size, and a checksum of every line. A file is cut short if it is only the beginning of what was written.
A size and one digest would not do: they cannot tell a cut from an edit that shortens the file.
"""

import json
import shutil
import zlib
from collections.abc import Iterable
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write

RECORDS = ".written"
_SUFFIX = ".crc"


def _record_of(run: Path, file: Path) -> Path:
    return run / RECORDS / f"{file.relative_to(run)}{_SUFFIX}"


def _files(path: Path) -> list[Path]:
    return [file for file in (path, *sorted(path.rglob("*"))) if file.is_file()]


def _checksums(lines: Iterable[bytes]) -> bytes:
    return b"".join(zlib.crc32(line).to_bytes(4) for line in lines)


def record(run: Path, output: Path) -> None:
    """Note what a job's output in `run`, a file or a folder, holds."""
    for file in _files(output):
        head = json.dumps({"size": file.stat().st_size, "output": str(output.relative_to(run))})
        with file.open("rb") as lines, atomic_write(_record_of(run, file)) as scratch:
            scratch.write_bytes(head.encode() + b"\n" + _checksums(lines))


def forget(run: Path, output: Path) -> None:
    """Drop the records of an output that is about to be written again."""
    _record_of(run, output).unlink(missing_ok=True)
    shutil.rmtree(run / RECORDS / output.relative_to(run), ignore_errors=True)


def _is_beginning(file: Path, written: bytes) -> bool:
    with file.open("rb") as stream:
        lines = list(stream)
    if lines and not lines[-1].endswith(b"\n"):
        last = lines.pop()
        if _checksums([*lines, last + b"\n"]) == written:
            return False  # an editor dropped the final line break
    return written.startswith(_checksums(lines))


def _check(run: Path, file: Path) -> None:
    noted = _record_of(run, file)
    if not (noted.is_file() and file.is_file()):
        return
    with noted.open("rb") as stream:
        try:
            head = json.loads(stream.readline())
        except ValueError:
            raise DatascapeError(
                f"{noted} is damaged, so {file} may be too; delete both and run the workflow again"
            ) from None
        size = file.stat().st_size
        if size < head["size"] and _is_beginning(file, stream.read()):
            raise DatascapeError(
                f"{file} is cut short: it has {size:,} of its {head['size']:,} bytes. "
                f"Delete {run / head['output']} and run the workflow again, "
                f"or delete {noted} if you shortened the file yourself"
            )


def check_whole(path: str | Path) -> None:
    """Refuse a run's file that is cut short, or a folder that holds one. Other files pass."""
    path = Path(path)
    for place in (path, path.resolve()):
        for run in (place, *place.parents):
            if (run / RECORDS).is_dir():
                for file in _files(place):
                    _check(run, file)
                return
