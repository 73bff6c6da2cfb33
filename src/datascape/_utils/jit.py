"""The one way kernels are compiled: no fast-math, no GIL, and a cache that cannot go stale."""

import os
import re
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import codegen, event

from datascape._utils.checksums import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# numba's annotations leave out its settings and some options.
_config: Any = numba.config
_njit: Any = numba.njit

_KERNEL_SOURCE = re.compile(rb"^(from|import) (datascape\._utils\.jit|numba)\b", re.MULTILINE)


class _CompileNotice(event.Listener):
    """Explains the pause, once. numba sends this event only when its cache has no answer."""

    def __init__(self) -> None:
        self.kept: dict[Callable[..., Any], bool] = {}
        self.given = False

    def on_start(self, started: event.Event) -> None:
        function = started.data["dispatcher"].py_func
        if self.given or function not in self.kept:
            return
        self.given = True
        when = "Later runs skip this step."
        if not self.kept[function]:
            when = "No cache folder is writable, so every run does; set NUMBA_CACHE_DIR to one that is."
        print(f"datascape: compiling for this machine. {when}", file=sys.stderr, flush=True)

    def on_end(self, ended: event.Event) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)


def _processor() -> str:
    """Nodes of two kinds that filled one folder at once could each be handed the other's machine code."""
    features = _config.CPU_FEATURES if _config.CPU_FEATURES is not None else codegen.get_host_cpu_features()
    name = _config.CPU_NAME or codegen.ll.get_host_cpu_name()
    return f"{zlib.crc32(f'{name} {features}'.encode()):08x}"


@cache
def _cache_folder(package: Path) -> Path | None:
    """A writable folder named after every kernel source of `package` and the processor, or None.

    numba only notices edits to a kernel's own file, not to a callee in another.
    """
    sources = [file for file in package.rglob("*.py") if _KERNEL_SOURCE.search(file.read_bytes())]
    name = f"kernels-{source_digest([*sources, Path(__file__)])}-{_processor()}"
    chosen = [Path(_config.CACHE_DIR)] if _config.CACHE_DIR else []
    for parent in (*chosen, package / "__pycache__", platformdirs.user_cache_path("datascape")):
        try:
            (parent / name).mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(parent / name, os.W_OK):
            return parent / name
    return None


def _compile(function: Function, **options: Any) -> Function:
    folder = _cache_folder(Path(function.__code__.co_filename).parent)
    _notice.kept[function] = folder is not None
    previous, _config.CACHE_DIR = _config.CACHE_DIR, str(folder or "")
    try:
        decorate = _njit(
            cache=folder is not None, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
        )
        return cast(Function, decorate(function))
    finally:
        _config.CACHE_DIR = previous


def kernel(function: Function) -> Function:
    """Compile `function` with numba on its first call."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """Like `kernel`, for a small helper of a hot loop."""
    return _compile(function, inline="always")


def step(function: Function) -> Function:
    """A part of a kernel that allocates nothing and that Python never calls.

    It compiles faster than `inlined` and counts no references, which threads would contend for.
    """
    decorate = _njit(
        error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False
    )
    return cast(Function, decorate(function))
