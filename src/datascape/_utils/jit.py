"""The one way kernels are compiled: no fast-math, no GIL, and a cache that cannot go stale."""

import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite.binding import get_host_cpu_name
from numba.extending import register_jitable

from datascape._utils.checksums import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# numba's annotations leave out its settings and some options.
_numba: Any = numba
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_KERNEL_SOURCE = re.compile(rb"^(from|import) (datascape\._utils\.jit|numba)\b", re.MULTILINE)


@cache
def _has_room(folder: Path) -> bool:
    """Only writing shows a quota, and numba fails the call whose code it cannot save."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(1 << 20))
    except OSError:
        return False
    return True


@cache
def _say_once(text: str) -> None:
    print(f"datascape: {text}", file=sys.stderr, flush=True)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="datascape-")


@cache
def _cache_folder(package: Path) -> Path:
    """Where `package`'s compiled code goes. It links to what a read-only folder, as in an image, holds.

    Its name covers every kernel source, as numba only notices edits to a kernel's own file.
    """
    sources = [file for file in package.rglob("*.py") if _KERNEL_SOURCE.search(file.read_bytes())]
    processor = _numba.config.CPU_NAME or get_host_cpu_name()  # nodes of two kinds may fill one cache at once
    name = f"kernels-{source_digest([*sources, Path(__file__)])}-{numba.__version__}-{processor}"
    parents = [_numba.config.CACHE_DIR, package / "__pycache__", platformdirs.user_cache_path("datascape")]
    folders = [Path(parent, name).absolute() for parent in parents if parent]
    chosen = next(filter(_has_room, folders), None) or Path(_scratch().name)
    for folder in folders[: [*folders, chosen].index(chosen)]:
        for file in folder.glob("*.nb[ic]"):
            with suppress(OSError):
                (chosen / file.name).symlink_to(file)
    return chosen


class CacheLocator:
    """Answers numba's questions about one kernel's cache: see its NUMBA_CACHE_LOCATOR_CLASSES."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self.folder, self.line = _cache_folder(Path(file).parent), function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "CacheLocator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> None:
        """The folder's name is the stamp."""

    def get_disambiguator(self) -> str:
        return str(self.line)

    def ensure_cache_path(self) -> None:
        """Called when a kernel has just been compiled."""
        self.folder.mkdir(parents=True, exist_ok=True)
        kept = "Later runs reuse it, and compile only what they are the first to need."
        unkept = "No cache folder is writable, so every run does; set NUMBA_CACHE_DIR to one that is."
        lasting = self.folder.name.startswith("kernels-")
        _say_once(f"compiling code for this machine. {kept if lasting else unkept}")


def kernel(function: Function) -> Function:
    """Compile `function` with numba on its first call."""
    cached = _has_room(_cache_folder(Path(function.__code__.co_filename).parent))
    # numba reads the setting as it decorates, so a program's own functions keep their locators.
    theirs = _numba.config.CACHE_LOCATOR_CLASSES
    _numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.CacheLocator"
    try:
        return cast(Function, _numba.njit(nogil=True, cache=cached, **_OPTIONS)(function))
    finally:
        _numba.config.CACHE_LOCATOR_CLASSES = theirs


def part(function: Function) -> Function:
    """A part of a kernel that Python never calls, and that so needs no wrapper."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def step(function: Function) -> Function:
    """Like `part`, for a helper of a hot loop that allocates nothing.

    The option is the one that `register_jitable` documents. Counting references would double a search's time.
    """
    return cast(Function, register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(function))
