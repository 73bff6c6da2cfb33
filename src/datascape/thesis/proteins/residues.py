"""The table of residues, with their coordination numbers, from which every set is cut."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import expit

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.thesis.proteins._structures import Chain

CUTOFF = 10.0  # Å
STEEPNESS = 3.0
NEAR_IN_CHAIN = 2
SHORTEST_CHAIN = 10
# A chain is a copy if an earlier one has this share of its words of five residues.
COPY_SHARE = 0.8
_WORD = 5


def coordination_numbers(centres: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """For each residue, Σ 1 / (1 + exp(3(r − 10))) over those more than two positions from it."""
    contacts = expit(STEEPNESS * (CUTOFF - cdist(centres, centres)))
    return contacts.sum(axis=1, where=np.abs(positions[:, None] - positions) > NEAR_IN_CHAIN)


def residue_table(structures: Mapping[str, Sequence[Chain]]) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """Rows of chain, position, residue and coordination; and the chains left out, by the reason."""
    parts = []
    left_out: dict[str, list[str]] = {"short_chains": [], "copies": [], "entries_without_protein": []}
    known: list[set[str]] = []
    for entry, chains in structures.items():
        if not chains:
            left_out["entries_without_protein"].append(entry)
        uses: Counter[str] = Counter()
        for chain in chains:
            name = f"{entry}_{chain.name}" if chain.name else entry
            uses[name] += 1
            name += f".{uses[name]}" if uses[name] > 1 else ""
            words = {chain.sequence[at : at + _WORD] for at in range(len(chain.sequence) - _WORD + 1)}
            if len(chain.sequence) < SHORTEST_CHAIN:
                left_out["short_chains"].append(name)
            elif any(len(words & other) >= COPY_SHARE * len(words) for other in known):
                left_out["copies"].append(name)
            else:
                known.append(words)
                # Rounded, so that the last bit of a machine's exp moves no class and no checksum.
                numbers = coordination_numbers(chain.centres, chain.positions).round(4)
                columns = {"position": chain.positions, "residue": list(chain.sequence)}
                parts.append(pd.DataFrame({"chain": name, **columns, "coordination": numbers}))
    if len(parts) < 2:
        raise DatascapeError(
            f"psp.entries: at least two different protein chains of {SHORTEST_CHAIN} residues or more "
            f"are needed, and the entries hold {len(parts)}"
        )
    if empty := left_out["entries_without_protein"]:
        warn(f"skipped {', '.join(empty)}: no protein chain")
    return pd.concat(parts, ignore_index=True), left_out


def residue_record(residues: pd.DataFrame) -> dict[str, Any]:
    """Counts, and a checksum that does not depend on what the chains are called."""
    text = residues.drop(columns="chain").to_csv(index=False, lineterminator="\n", float_format="%.4f")
    return {
        "checksum": hashlib.sha256(text.encode()).hexdigest(),
        "chains": residues["chain"].nunique(),
        "residues": len(residues),
        "median_coordination": round(float(residues["coordination"].median()), 4),
    }


def fasta(residues: pd.DataFrame) -> str:
    chains = residues.groupby("chain", sort=False)["residue"]
    return "".join(f">{name}\n{''.join(letters)}\n" for name, letters in chains)
