"""Tests and leaves in words, for printed and drawn models."""

import numpy as np

from datascape.learners.base import most_probable
from datascape.learners.table import Schema


def outcome(schema: Schema, attribute: int, threshold: float, branch: int, for_figure: bool = False) -> str:
    """What a branch asks of its attribute, such as "<= 2.5" or "= red"."""
    categories = schema.categories[attribute]
    if categories is not None:
        return f"= {categories[branch]}"
    exact = repr(float(threshold)).removesuffix(".0")
    if not for_figure:
        return f"{'>' if branch else '<='} {exact}"
    # Four digits, but never fewer than the whole part has.
    short = f"{threshold:.4g}" if abs(threshold) < 1000 else f"{threshold:.0f}"
    return f"{'>' if branch else '≤'} {min(exact, short, key=len)}"


def coverage(counts: np.ndarray) -> str:
    """The training weight at a leaf, then any that it misclassifies: "(12)" or "(12/1.5)"."""
    total, errors = (
        f"{weight:.2f}".rstrip("0").rstrip(".") for weight in (counts.sum(), counts.sum() - counts.max())
    )
    return f"({total})" if errors == "0" else f"({total}/{errors})"


def majority(counts: np.ndarray) -> int:
    """The class that a leaf with these counts predicts."""
    return int(most_probable(counts[None] / counts.sum())[0])
