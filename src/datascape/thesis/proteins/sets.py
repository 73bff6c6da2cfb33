"""Cutting the residues into data sets, and reading those back."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.io.dataset import Dataset
from datascape.io.reading import read
from datascape.io.writing import write
from datascape.thesis.proteins._profiles import blosum_scores, profile_scores
from datascape.thesis.proteins.family import AMINO_ACIDS, UNKNOWN, Member, Variant

END = "end"
_SYMBOLS = pd.Index([*AMINO_ACIDS, END, UNKNOWN])


def cut_points(values: np.ndarray, classes: int, discretisation: str) -> np.ndarray:
    """The bounds between classes of uniform frequency (UF) or length (UL). A bound is in the lower class."""
    shares = np.arange(1, classes) / classes
    return np.quantile(values, shares) if discretisation == "UF" else values.min() + shares * np.ptp(values)


def window_rows(residues: pd.DataFrame, window: int) -> np.ndarray:
    """For each residue, the rows of those from `window` before it to `window` after; -1 where none is."""
    places = residues["position"].to_numpy()
    # Chains go on one line, too far apart for a window to span two.
    places = places + pd.factorize(residues["chain"])[0] * (places.max() + window + 1)
    wanted = places[:, None] + np.arange(-window, window + 1)
    return pd.Index(places).get_indexer(wanted.ravel()).reshape(wanted.shape)


def build_set(residues: pd.DataFrame, variant: Variant, scores: np.ndarray | None = None) -> Dataset:
    """A row for each residue. A profile set needs `scores`, and has zeros beyond a chain's ends."""
    rows = window_rows(residues, variant.window)
    places = [f"r{offset:+d}" if offset else "r0" for offset in range(-variant.window, variant.window + 1)]
    if variant.representation == "AA":
        codes = np.append(_SYMBOLS.get_indexer(residues["residue"]), _SYMBOLS.get_loc(END))[rows]
        X = pd.DataFrame(
            {place: pd.Categorical.from_codes(codes[:, at], _SYMBOLS) for at, place in enumerate(places)}
        )
    else:
        assert scores is not None
        padded = np.vstack([scores, np.zeros(len(AMINO_ACIDS))])
        names = [f"{place}_{letter}" for place in places for letter in AMINO_ACIDS]
        X = pd.DataFrame(padded[rows].reshape(len(rows), -1), columns=names)
    values = residues["coordination"].to_numpy()
    classes = np.searchsorted(cut_points(values, variant.classes, variant.discretisation), values)
    labels = pd.Categorical.from_codes(classes, [f"c{number}" for number in range(variant.classes)])
    return Dataset(X, pd.Series(labels, name="class"), variant.name)


def write_sets(residues: pd.DataFrame, family: Sequence[Member], profiles: Sequence[str]) -> dict[str, Any]:
    """Write each set to its file, and return what provenance records of them."""
    kinds = {member.variant.representation for member in family} - {"AA"}
    record: dict[str, Any] = {"profiles": min(kinds, default=None)}
    scores = None
    if kinds:
        scores = profile_scores(residues, profiles) if "PSSM" in kinds else blosum_scores(residues)
        record["profiles_checksum"] = hashlib.sha256(scores.astype("<f8").tobytes()).hexdigest()
    record["cut_points"] = {}
    for variant, files, _ in family:
        write(build_set(residues, variant, scores), files[0])
        cuts = cut_points(residues["coordination"].to_numpy(), variant.classes, variant.discretisation)
        record["cut_points"][f"{variant.classes}{variant.discretisation}"] = cuts.round(5).tolist()
    return record


def read_joined(files: Sequence[str | Path], name: str) -> tuple[Dataset, int]:
    """The rows of the files as one set, and how many of them the first file has."""
    first, *others = parts = [read(path, screen=False) for path in files]
    for path, part in zip(files[1:], others, strict=True):
        if not (part.X.dtypes.equals(first.X.dtypes) and part.y.dtype == first.y.dtype):
            raise DatascapeError(f"{path}: its attributes or classes are not those of {files[0]}")
    X = pd.concat([part.X for part in parts], ignore_index=True)
    return Dataset(X, pd.concat([part.y for part in parts], ignore_index=True), name), len(first)
