"""Digests for a rule's parameters: Snakemake watches no imported code, and judges files by their dates."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from datascape._utils.checksums import file_checksum

PACKAGE = Path(__file__).parents[1]
# A checksum fixes what this returns, so the readers behind it decide no result.
_FIXED = "packaged_pima"
# Another version of these may give other numbers. By the name under which they are imported.
DECISIVE = {name: name for name in ("numpy", "scipy", "pymoo", "statsmodels", "biotite")}
DECISIVE["sklearn"] = "scikit-learn"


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
def _named_in(file: Path) -> tuple[set[Path], set[str]]:
    """The source files, and the packages of `DECISIVE`."""
    modules = set(_modules_named_in(file))
    packages = {DECISIVE[root] for module in modules if (root := module.partition(".")[0]) in DECISIVE}
    return set(filter(None, (_source_of(module, file) for module in modules))), packages


def reachable_sources(script: Path, modules: Iterable[str] = ()) -> set[Path]:
    """The script, further `modules` that it picks as it runs, and all that they import, directly or not."""
    found = {script, *filter(None, (_source_of(module, script) for module in modules))}
    waiting = list(found)
    while waiting:
        new = _named_in(waiting.pop())[0] - found
        found |= new
        waiting += new
    return found


@cache
def installed_version(package: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=package)), None)


def code_digest(files: set[Path]) -> str:
    """Changes with the text of the files, and with the version of each decisive package that they import."""
    packages = sorted(set().union(*(_named_in(file)[1] for file in files)))
    # Not in the order of their paths, which depends on where the library is installed.
    text = hashlib.sha256("".join(sorted(map(file_checksum, files))).encode()).hexdigest()[:16]
    return " ".join([text, *(f"{name}={installed_version(name)}" for name in packages)])


def _checksum(file: Path, *_state: int) -> str:
    return file_checksum(file)


def content_digest(files: Iterable[str | Path], memory: Path) -> str:
    """Changes with the files' content. They may be large, so the folder `memory` keeps their checksums."""
    import joblib

    remembered = joblib.Memory(memory, verbose=0).cache(_checksum)
    # Unlike the date of a file's content, that of its inode cannot be set back.
    states = {Path(file): Path(file).stat() for file in files}
    return joblib.hash([remembered(file, s.st_ino, s.st_size, s.st_ctime_ns) for file, s in states.items()])
