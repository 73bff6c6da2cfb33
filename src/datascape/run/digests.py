"""Which of the library's files a rule's script depends on."""

import ast
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def _source_of(module: str) -> Path | None:
    root, *parts = module.split(".")
    if root != PACKAGE.name or not parts or not all(part.isidentifier() for part in parts):
        return None
    stem = PACKAGE.joinpath(*parts)
    return next((file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()), None)


@cache
def _sources_named_in(file: Path) -> frozenset[Path]:
    modules: list[str] = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [node.module or "", *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            # Registries and lazy packages name their modules in strings.
            modules.append(node.value.partition(":")[0])
    return frozenset(source for source in map(_source_of, modules) if source)


def reachable_sources(script: Path) -> set[Path]:
    """The library's files that a script imports, directly or not."""
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        new = _sources_named_in(waiting.pop()) - found
        found |= new
        waiting += new
    return found
