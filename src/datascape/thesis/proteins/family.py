"""What describes a set of the family. Like all that the Snakefile imports, this loads no pandas."""

from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
UNKNOWN = "X"


class Variant(NamedTuple):
    representation: str  # AA, PSSM or BLOSUM
    window: int  # residues on each side
    classes: int
    discretisation: str  # UF, UL, or empty where an original file does not say

    @property
    def name(self) -> str:
        return f"{self.representation}-w{self.window}-{self.classes}{self.discretisation}"


class Member(NamedTuple):
    """A set: the files that together hold its rows, and any published pairs of training and test files."""

    variant: Variant
    files: tuple[str, ...]
    folds: tuple[tuple[str, ...], ...] = ()

    @property
    def all_files(self) -> list[str]:
        return sorted({*self.files, *(path for pair in self.folds for path in pair)})


def variants(settings: Mapping[str, Any]) -> list[Variant]:
    """The sets that the config's `psp` section asks for."""
    profile = "PSSM" if settings["profiles"] or settings["originals"] else "BLOSUM"
    grid = product(["AA"], settings["windows"], settings["classes"], settings["discretisations"])
    profiles = product([profile], settings["profile_windows"], [2], ["UF"])
    return sorted(Variant(*values) for values in (*grid, *profiles))
