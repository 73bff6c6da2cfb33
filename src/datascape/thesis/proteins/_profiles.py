"""Twenty scores for each residue, in the order of `AMINO_ACIDS`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing
from datascape.io.source import load, naming
from datascape.thesis.proteins.family import AMINO_ACIDS, UNKNOWN

_COUNT = len(AMINO_ACIDS)
_ROW = re.compile(r"\s*(\d+)\s+([A-Za-z*])(.*)")
# Scores of three characters can run together: "-10-11".
_SCORE = re.compile(r"-?\d+(?:\.\d+)?")


class Profile(NamedTuple):
    sequence: str
    scores: np.ndarray


def blosum_scores(residues: pd.DataFrame) -> np.ndarray:
    from biotite.sequence.align import SubstitutionMatrix

    matrix = SubstitutionMatrix.dict_from_db("BLOSUM62")
    rows = {own: [matrix[own, other] for other in AMINO_ACIDS] for own in AMINO_ACIDS + UNKNOWN}
    return np.array([rows[letter] for letter in residues["residue"]], dtype=float)


def read_profile(path: Path) -> Profile | None:
    """A PSI-BLAST ASCII matrix, or None if the file is something else."""
    with naming(path):
        lines = enumerate(load(path).decode("utf-8-sig", "replace").splitlines(), 1)
        headers = (line.split()[:_COUNT] for _, line in lines)
        order = next((words for words in headers if sorted(words) == list(AMINO_ACIDS)), None)
        if order is None:
            return None
        letters, rows = "", []
        for number, line in lines:
            if not (row := _ROW.match(line)):
                continue
            scores = _SCORE.findall(row[3])[:_COUNT]
            if len(scores) < _COUNT or int(row[1]) != len(letters) + 1:
                raise DatascapeError(f"line {number}: expected position {len(letters) + 1} and 20 scores")
            letters += row[2].upper()
            rows.append(scores)
        if not rows:
            raise DatascapeError("the profile has no rows")
    return Profile(letters, np.array(rows, dtype=float)[:, [order.index(letter) for letter in AMINO_ACIDS]])


def profile_scores(residues: pd.DataFrame, files: Iterable[str | Path]) -> np.ndarray:
    """Each chain takes the shortest profile whose sequence holds it, whatever the file is called."""
    profiles = sorted(filter(None, map(read_profile, map(Path, files))), key=lambda own: len(own.sequence))
    if not profiles:
        raise DatascapeError("psp.profiles: the folder holds no matrix written by psiblast -out_ascii_pssm")
    parts, lacking = [], []
    for name, chain in residues.groupby("chain", sort=False):
        breaks = np.flatnonzero(np.diff(chain["position"]) > 1) + 1
        pieces = [
            re.compile("".join("." if letter == UNKNOWN else f"[{letter}{UNKNOWN}]" for letter in piece))
            for piece in np.split(chain["residue"].to_numpy(), breaks)
        ]
        matches = (_matching_rows(pieces, profile) for profile in profiles)
        if (scores := next((rows for rows in matches if rows is not None), None)) is None:
            lacking.append(str(name))
        else:
            parts.append(scores)
    if lacking:
        raise DatascapeError(
            f"psp.profiles: no profile has the sequence of {listing(lacking, 5)}; run PSI-BLAST on those of "
            "the run's data/psp/chains.fasta, or set psp.profiles to null to use BLOSUM62 for all"
        )
    return np.concatenate(parts)


def _matching_rows(pieces: list[re.Pattern[str]], profile: Profile) -> np.ndarray | None:
    """A profile may also have the residues that the structure lacks, at the ends and in breaks."""
    rows, start = [], 0
    for piece in pieces:
        if not (match := piece.search(profile.sequence, start)):
            return None
        rows.append(profile.scores[match.start() : match.end()])
        start = match.end()
    return np.concatenate(rows)
