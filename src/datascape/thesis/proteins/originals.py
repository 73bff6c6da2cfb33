"""Finding the Nottingham benchmarks' ARFF files in a folder. A set's header says what it is."""

import gzip
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datascape._utils.checksums import file_checksum
from datascape._utils.errors import DatascapeError
from datascape.io.source import naming
from datascape.thesis.proteins.family import AMINO_ACIDS, Member, Variant, variants

_HEADER_BYTES = 200_000
_FOLD = re.compile(r"(train|test)[-_.]?fold[-_.]?(\d+)", re.IGNORECASE)
_DISCRETISATION = re.compile(r"(?<![a-z])u(?:([fl])(?![a-z])|niform.?([fl]))", re.IGNORECASE)


def files_under(folder: str | Path) -> list[Path]:
    """The files at any depth, but for hidden ones."""
    root = Path(folder).expanduser()
    return sorted(
        path
        for path in root.rglob("*")
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(root).parts)
    )


def chosen_originals(settings: Mapping[str, Any]) -> tuple[list[Member], list[str]]:
    """The sets in the folder that the config asks for, and the names of the others."""
    found, wanted = find_originals(settings["originals"]), variants(settings)
    wanted += [variant._replace(discretisation="") for variant in wanted]
    others = [member.variant.name for member in found if member.variant not in wanted]
    if len(others) == len(found):
        raise DatascapeError(
            f"psp.originals: {settings['originals']} holds {', '.join(others[:5])}, but no set that "
            "psp.windows, classes, discretisations and profile_windows ask for"
        )
    return [member for member in found if member.variant in wanted], others


def originals_record(settings: Mapping[str, Any]) -> dict[str, Any]:
    chosen, others = chosen_originals(settings)
    root = Path(settings["originals"]).expanduser()
    files = {
        member.variant.name: {
            Path(path).relative_to(root).as_posix(): file_checksum(path) for path in member.all_files
        }
        for member in chosen
    }
    return {"source": "originals", "sets": files, "not_asked_for": others}


def find_originals(folder: str | Path) -> list[Member]:
    """A set is one file, or pairs whose names differ by TrainFoldNN and TestFoldNN."""
    root = Path(folder).expanduser()
    found: dict[Variant, Member] = {}
    for files, folds in _grouped(files_under(root)):
        first = Path(files[0])
        with naming(first):
            variant = _describe(first, f"{root.resolve().name}/{first.relative_to(root)}")
        if variant in found:
            raise DatascapeError(
                f"psp.originals: {found[variant].files[0]} and {first} are both {variant.name}; "
                "keep one, or put UF or UL in their paths"
            )
        if variant:
            found[variant] = Member(variant, files, folds)
    if not found:
        raise DatascapeError(
            f"psp.originals: {folder} holds no ARFF file with a nominal class; unpack any archives first"
        )
    return sorted(found.values())


def _grouped(paths: list[Path]) -> list[tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]]:
    parts: dict[Path, dict[int, dict[str, str]]] = {}
    whole = []
    for path in paths:
        if match := _FOLD.search(path.name):
            folds = parts.setdefault(path.with_name(_FOLD.sub("*", path.name)), {})
            folds.setdefault(int(match[2]), {})[match[1].lower()] = str(path)
        else:
            whole.append(str(path))
    paired = []
    for folds in parts.values():
        lone = [path for fold in folds.values() if len(fold) == 1 for path in fold.values()]
        if lone and len(folds) > 1:
            raise DatascapeError(f"{lone[0]}: the other file of this fold, training or test, is missing")
        whole += lone
        if not lone:
            paired.append(tuple((fold["train"], fold["test"]) for _, fold in sorted(folds.items())))
    return [*(((path,), ()) for path in whole), *((pairs[0], pairs) for pairs in paired)]


def _header(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            text = file.read(_HEADER_BYTES).decode("utf-8-sig", "replace")
    except (OSError, EOFError, zlib.error) as error:
        raise DatascapeError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    return re.sub(r"(?m)^[ \t]*%.*", "", text).strip()


def _describe(path: Path, place: str) -> Variant | None:
    """None for what is no classification problem: a README, or a set for regression."""
    header = _header(path)
    if not header.lower().startswith("@relation"):
        if ".arff" in path.name.lower() or _FOLD.search(path.name):
            raise DatascapeError("is not an ARFF file: it does not start with @relation")
        return None
    declared = re.findall(r"(?im)^[ \t]*@attribute\b[^{\n]*(\{.*\})?", header)
    if not declared:
        raise DatascapeError("declares no attribute")
    *attributes, classes = declared
    if not classes:
        return None
    residues, rest = (len(attributes), 0) if any(attributes) else divmod(len(attributes), len(AMINO_ACIDS))
    if rest or residues % 2 == 0 or any(attributes) != all(attributes):
        raise DatascapeError(
            f"its {len(attributes)} attributes are no window: that is an odd number of residues, "
            "each one nominal attribute or 20 numeric ones"
        )
    # The mention nearest the file counts.
    letters = _DISCRETISATION.findall(f"{place} {header.splitlines()[0]}")
    discretisation = "U" + "".join(letters[-1]).upper() if letters else ""
    return Variant("AA" if any(attributes) else "PSSM", residues // 2, classes.count(",") + 1, discretisation)
