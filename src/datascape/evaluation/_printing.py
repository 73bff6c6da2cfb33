"""Keeping what a learner prints, from C code too, off stdout, where the results go."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

_LIBC = ctypes.CDLL(None)


@contextmanager
def printing_to(log: Path | None) -> Iterator[None]:
    """Appends all output to the `log`, or without one sends it to stderr."""
    with ExitStack() as stack:
        _flush()
        file = stack.enter_context(log.open("ab")) if log else None
        for descriptor in (1, 2):
            stack.callback(os.close, saved := os.dup(descriptor))
            stack.callback(os.dup2, saved, descriptor)
            os.dup2(file.fileno() if file else 2, descriptor)
        stack.callback(_flush)
        # A notebook's streams do not lead to the descriptors. A logger may keep the one it finds.
        stream = sys.__stderr__ if log else sys.stderr
        with redirect_stdout(stream), redirect_stderr(stream):
            yield


def _flush() -> None:
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        stream.flush()
    _LIBC.fflush(None)
