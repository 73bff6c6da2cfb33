"""Which source files a rule's script depends on. Snakemake itself does not watch imported code."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A checksum fixes what this returns, so the readers behind it decide no result.
_FIXED = "packaged_pima"


def _source_of(module: str, importer: Path) -> Path | None:
    """The file of a module of the library, or of a helper beside a script."""
    root, *parts = module.split(".")
    if not all(part.isidentifier() for part in (root, *parts)):
        return None
    if root == PACKAGE.name and parts:
        stem = PACKAGE.joinpath(*parts)
    elif not parts and not importer.is_relative_to(PACKAGE):
        stem = importer.with_name(root)
    else:
        return None
    return next((file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()), None)


def _modules_named_in(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and [alias.name for alias in node.names] != [_FIXED]:
            yield from (node.module or "", *(f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and "." in node.value:
            # Registries and lazy packages name their modules in strings.
            yield node.value.partition(":")[0]


@cache
def _sources_named_in(file: Path) -> frozenset[Path]:
    return frozenset(filter(None, (_source_of(module, file) for module in _modules_named_in(file))))


def reachable_sources(script: Path, modules: Iterable[str] = ()) -> set[Path]:
    """The script, further `modules` that it picks as it runs, and all that they import, directly or not."""
    found = {script, *filter(None, (_source_of(module, script) for module in modules))}
    waiting = list(found)
    while waiting:
        new = _sources_named_in(waiting.pop()) - found
        found |= new
        waiting += new
    return found
