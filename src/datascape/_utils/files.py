"""Writing files so that a crash or a full disk never leaves half of one."""

import errno
import fcntl
import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_inputs: list[os.stat_result] = []


def _lack_of_room(error: BaseException | None) -> OSError | None:
    """A writer may fail again while it tidies up, as matplotlib's PDF writer does, and so hide the cause."""
    while error and not (isinstance(error, OSError) and error.errno in NO_ROOM):
        error = error.__context__
    return error if isinstance(error, OSError) else None


@contextmanager
def protecting(inputs: Iterable[Path]) -> Iterator[None]:
    """Within the block, `atomic_write` refuses these files, under whatever name or link."""
    _inputs[:] = [path.stat() for path in inputs if os.path.isfile(path)]  # noqa: PTH113
    try:
        yield
    finally:
        _inputs.clear()


def refuse_input(path: Path) -> None:
    if os.path.isfile(path) and any(map(partial(os.path.samestat, path.stat()), _inputs)):  # noqa: PTH113
        raise DatascapeError(f"{path} is an input of this command, so it is not replaced; write elsewhere")


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffixes, which becomes `path` if the block succeeds."""
    path = Path(path)
    refuse_input(path)
    scratch = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except DatascapeError:
        raise
    except Exception as error:
        cause = _lack_of_room(error) or error
        if not isinstance(cause, OSError):
            raise
        reason = os.strerror(cause.errno) if cause.errno else cause
        raise DatascapeError(f"{path}: cannot be written: {reason}") from error


@contextmanager
def locked(folder: Path, holder: str) -> Iterator[None]:
    """Keep others out of the folder until the block or the process ends. `holder` says what it is."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / ".lock").open("a")
    except OSError as error:
        raise DatascapeError(f"{folder}: cannot be written: {error.strerror}") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DatascapeError(
                f"another {holder} is writing {folder}; wait for it, or write elsewhere"
            ) from None
        except OSError as error:  # some clusters' file systems have no locks
            warn(f"{folder} cannot be locked ({error.strerror}); start no second {holder} in it")
        yield


def remove_scratch(path: Path) -> None:
    """Clear away what a writer of `path` left when it was killed."""
    for scratch in path.parent.glob(f".[0-9]*-{glob.escape(path.name)}"):
        if scratch.name.partition("-")[2] == path.name and scratch.is_file():
            scratch.unlink(missing_ok=True)


def write_text(text: str, path: str | Path) -> None:
    with atomic_write(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
