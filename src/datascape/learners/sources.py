"""Where a learner's code lies, and a digest of it. Nothing here imports that code, or scikit-learn."""

import ast
import hashlib
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from datascape._utils.checksums import file_checksum
from datascape.learners.registry import BUILT_IN

# These decide every learner's scores.
DISTRIBUTIONS = ("scikit-learn", "numpy", "scipy")
LIBRARIES = frozenset({"sklearn", "numpy", "scipy", "datascape"})


def learner_digest(settings: Mapping[str, Any] | None) -> str:
    """`code_digest` of every `class` in a learner's entry in the config."""
    digests = [code_digest([])]
    for target in _targets(settings):
        place = target.partition(":")[0]
        file = Path(place).expanduser()
        folder, module = (file.parent, file.stem) if place.endswith(".py") else (Path(), place)
        digests.append(code_digest([module], first=folder))
    return _digest(digests)


def names_own_code(settings: Mapping[str, Any] | None) -> bool:
    """Whether a `class` in the entry lies outside datascape and the libraries that it stands on."""
    classes = (target for target in _targets(settings) if target not in BUILT_IN)
    return any(re.split("[.:]", target)[0] not in LIBRARIES for target in classes)


def code_digest(modules: Iterable[str], first: Path | None = None) -> str:
    """Changes with the text of the modules and of the local modules that they import, directly or not, and
    with the text and version of each installed package among those. `first` is searched before `sys.path`.
    """
    facts = {f"{name} {metadata.version(name)}" for name in DISTRIBUTIONS}
    for module, file in _files(modules, first):
        checksum = file_checksum(file)
        facts |= {f"{module} {checksum}", f"{module} {_as_loaded(module, file, checksum)}"}
        if is_installed(file) and "." not in module:
            facts.add(f"{module} {_version(module)}")
    return _digest(sorted(facts))


def distributions(modules: Iterable[str]) -> set[str]:
    """The names of those that hold the modules, or what the local ones among them import."""
    packages = {module.partition(".")[0] for module, file in _files(modules) if is_installed(file)}
    return {name for package in packages for name in _distributions().get(package, [])}


def _files(modules: Iterable[str], first: Path | None = None) -> set[tuple[str, Path]]:
    """Each module with its file; what it imports, if it is local; and all of an installed package.

    A version would not do for that, since its author installs a package again and again under one.
    """
    waiting, named, found = set(modules), set(), set()
    while waiting:
        named.add(name := waiting.pop())
        for module, file in {} if name.partition(".")[0] in LIBRARIES else locate(name, first).items():
            if (module, file) in found or is_standard(file):
                continue
            found.add((module, file))
            if is_installed(file) and file.stem == "__init__":
                for each in file.parent.rglob("*.py"):
                    path = each.relative_to(file.parent).with_suffix("")
                    found.add((".".join([module, *path.parts]).removesuffix(".__init__"), each))
            elif file.suffix == ".py":
                waiting |= set(_imports(module, file)) - named
    return found


def locate(name: str, first: Path | None = None) -> dict[str, Path]:
    """The files that a new process would run to import a dotted name, by module."""
    parts, files = name.split("."), {}
    folders = [str(first.absolute()), *sys.path] if first else sys.path
    for depth, part in enumerate(parts, start=1):
        spec = PathFinder.find_spec(part, folders)
        if spec is None and depth == 1:  # an editable install may bring a finder of its own
            spec = next(filter(None, (finder.find_spec(part, None) for finder in sys.meta_path)), None)
        if spec is None:
            break
        if spec.origin and Path(spec.origin).is_file():
            files[".".join(parts[:depth])] = Path(spec.origin)
        folders = list(spec.submodule_search_locations or ())
    return files


def is_installed(file: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(file.parts)


def is_standard(file: Path) -> bool:
    return file.is_relative_to(sysconfig.get_path("stdlib")) and not is_installed(file)


def _as_loaded(module: str, file: Path, checksum: str) -> str:
    """The checksum first seen since the module was loaded: after an edit, the old code may be what runs."""
    spec = getattr(sys.modules.get(module), "__spec__", None)  # a reload makes a new one
    if spec is None or spec.origin != str(file):
        return checksum
    return vars(spec).setdefault("datascape_checksum", checksum)


def _targets(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        if isinstance(value.get("class"), str):
            yield value["class"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _targets(item)


def _imports(module: str, file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # importing it will name the fault
        return
    package = module.split(".") if file.stem == "__init__" else module.split(".")[:-1]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) - node.level + 1] if node.level else []
            yield from (".".join(filter(None, [*parents, node.module, alias.name])) for alias in node.names)


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return " ".join(sorted(map(metadata.version, _distributions().get(package, []))))


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _digest(facts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(facts).encode()).hexdigest()[:16]
