"""Importing what a user names: `module:name`, `module.name` or `file.py:name`."""

import importlib
import importlib.util
import pkgutil
import sys
from importlib.machinery import PathFinder
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from datascape._utils.errors import DatascapeError


def import_object(target: str) -> Any:
    try:
        importlib.invalidate_caches()
        place, _, name = target.partition(":")
        if place.endswith(".py"):
            return attrgetter(name)(_import_file(Path(place).expanduser()))
        if PathFinder.find_spec(place.partition(".")[0], [str(Path.cwd())]):
            _search_first(Path.cwd())
        return pkgutil.resolve_name(target)
    except (Exception, SystemExit) as error:  # importing runs the user's module, which may raise anything
        raise DatascapeError(f"{target} cannot be imported: {one_line(error)}") from error


def short_name(target: str) -> str:
    return target.rpartition(":" if ":" in target else ".")[2]


def one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def _search_first(folder: Path) -> None:
    """As for `python script.py`: the user's test.py or model.py must win over an installed one."""
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]


def _import_file(file: Path) -> ModuleType:
    if not file.is_file():
        raise FileNotFoundError("no such file")
    file = file.absolute()
    _search_first(file.parent)
    if "." not in file.stem:
        module = importlib.import_module(file.stem)
        if Path(getattr(module, "__file__", None) or "").resolve() == file.resolve():
            return module
    # Its name is taken, as by the model.py of another folder, or is none that Python can import.
    spec: Any = importlib.util.spec_from_file_location(f"<{file.stem.replace('.', '_')}>", file)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
