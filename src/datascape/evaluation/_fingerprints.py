"""A digest of a Python object and of the code behind it, which is the same in every process."""

import dis
import sys
from collections.abc import Iterator
from functools import partial, reduce
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
from joblib.hashing import NumpyHasher
from scipy import stats
from scipy.stats.distributions import rv_frozen

from datascape.learners.presets import BOOSTING
from datascape.learners.sources import LIBRARIES, code_digest, is_installed, is_standard, locate

# Python adds these to a class, and they differ between processes or say nothing of what it does.
_BOOKKEEPING = frozenset(
    {"__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "__static_attributes__", "_abc_impl"}
)
_TRUSTED = LIBRARIES | {"builtins", "copyreg", *(target.partition(":")[0] for target, _ in BOOSTING.values())}


class CodeHasher(NumpyHasher):
    """Hashes importable code by its name, and any other, as in a script or a notebook, by its bytecode.

    Afterwards it knows the `modules` that another process would import, and those that are `stranded`:
    loaded here, but not to be found there.
    """

    dispatch_table = cloudpickle.Pickler.dispatch_table

    def __init__(self) -> None:
        super().__init__("sha256")
        self.modules: set[str] = set()
        self.stranded: set[ModuleType] = set()
        self.described: set[Any] = set()

    def save(self, value: Any) -> None:
        if isinstance(value, ModuleType):
            importable = self._can_import(value.__name__)
            public = {key: item for key, item in vars(value).items() if not key.startswith("__")}
            value = (value.__name__, None if importable or not self._is_new(value) else public)
        elif isinstance(value, CodeType):
            value = (
                value.co_code,
                value.co_consts,
                value.co_names,
                value.co_varnames,
                value.co_exceptiontable,
            )
        elif isinstance(value, frozenset):
            value = set(value)
        elif isinstance(value, dict):
            super().save(list(value))  # joblib sorts the items, but their order may be that of steps
        elif isinstance(value, type | FunctionType):
            value = (value.__qualname__, self._describe(value))
        elif _only_speeds_up(value):
            value = (type(value), value.__wrapped__)
        elif isinstance(value, rv_frozen) and hasattr(stats, value.dist.name):
            value = (value.dist.name, value.args, value.kwds)  # without the global stream that it holds
        super().save(value)

    @property
    def foreign(self) -> bool:
        """Whether it has met code that is neither ours nor our libraries'."""
        packages = {name.partition(".")[0] for name in self.modules}
        return bool(self.described or packages - _TRUSTED)

    def fingerprint(self, value: Any) -> str:
        return self.hash(value) + code_digest(self.modules)

    def _is_new(self, value: Any) -> bool:
        new = value not in self.described
        self.described.add(value)
        return new

    def _describe(self, value: Any) -> Any:
        module = sys.modules.get(value.__module__)
        named = reduce(lambda owner, name: getattr(owner, name, None), value.__qualname__.split("."), module)
        if value.__module__ == "builtins" or (self._can_import(value.__module__) and named is value):
            is_local = isinstance(value, FunctionType) and value.__module__.partition(".")[0] not in LIBRARIES
            return value.__module__, vars(value) if is_local and self._is_new(value) else None
        if not self._is_new(value):
            return None
        if isinstance(value, type):
            return value.__bases__, {
                key: item for key, item in vars(value).items() if key not in _BOOKKEEPING
            }
        steps = list(_instructions(value.__code__))
        names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        used = {name: value.__globals__[name] for name in sorted(names) if name in value.__globals__}
        packages = {step.argval for step in steps if step.opname == "IMPORT_NAME" and step.argval}
        packages |= {item.__name__ for item in used.values() if isinstance(item, ModuleType)}
        members = {
            step.argval for step in steps if step.opname in ("IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD")
        }
        self.modules |= packages | {f"{package}.{member}" for package in packages for member in members}
        return value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value), used

    def _can_import(self, name: str) -> bool:
        if name in self.modules:
            return True
        module = sys.modules.get(name)
        if name == "__main__" or not isinstance(module, ModuleType):
            return False
        if file := getattr(module, "__file__", None):
            file = Path(file)
            found = is_installed(file) or is_standard(file) or locate(name).get(name) == file
        else:
            found = getattr(module, "__spec__", None) is not None
        if found:
            self.modules.add(name)
        else:
            self.stranded.add(module)
        return found


def _only_speeds_up(value: Any) -> bool:
    """Whether it is a function behind a cache, or compiled. Any other wrapper may hold settings."""
    is_wrapper = type(value).__module__.startswith(("functools", "numba.")) and not isinstance(value, partial)
    return is_wrapper and isinstance(getattr(value, "__wrapped__", None), FunctionType)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
