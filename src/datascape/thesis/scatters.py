"""Figure 7.9's table: generated sets point by point, kept small and with no row of Pima.

A row with a `learner` is a set: two packed masks over the points of its `source`, for the rows that it
holds and those whose class is `changed`. The other rows are the points of each source, in order. Pima
has none: `unpacked` takes them from its package.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from datascape.datasets.retrieval import packaged_pima
from datascape.generation.store import unpack
from datascape.io.dataset import Dataset
from datascape.learners.table import Schema, unit_range
from datascape.plots.names import seed_title
from datascape.run.folder import Run
from datascape.thesis.landscape import stacked

MOST_POINTS = 2000
_SET_COLUMNS = ["source", "learner", "status", "seed", "across", "up", "mask", "changed"]


def _packed(bits: np.ndarray) -> str:
    # The prefix keeps a mask of digits alone from being read as a number.
    return "x" + np.packbits(bits).tobytes().hex() if bits.any() else "x"


def _bits(text: str, count: int) -> np.ndarray:
    return unpack(bytes.fromhex(text[1:]).ljust(count // 8 + 1, b"\0"), count)


def _classes(seed: Dataset) -> np.ndarray:
    return seed.y.cat.remove_unused_categories().cat.codes.to_numpy()


def _scaled(seed: Dataset) -> pd.DataFrame:
    """The attributes, numbered from 1, each from 0 to 1. A nominal one counts its categories."""
    columns = Schema.of(seed.X).encode(seed.X)
    low, span = unit_range(columns)
    return pd.DataFrame(((columns - low) / span).T, columns=range(1, len(columns) + 1))


def _telling_pair(seed: Dataset) -> tuple[int, int]:
    """The two attributes of whose variance the class explains most."""
    values = _scaled(seed)
    explained = values.groupby(_classes(seed)).transform("mean").var() / values.var()
    best = explained.fillna(-1).nlargest(2).index
    return best.min(), best.max()


def _points(seed: Dataset, across: int, up: int) -> pd.DataFrame:
    values = _scaled(seed).round(3)
    return pd.DataFrame({"x": values[across], "y": values[up], "class": _classes(seed)})


def scatter_table(run: Run, sets: pd.DataFrame, kinds: Mapping[str, str]) -> pd.DataFrame:
    """`sets` has the `learner`, `status`, `id` and `seed` of each panel."""
    rows, points = {}, []
    for source, (name, members) in enumerate(sets.groupby("seed"), start=1):
        is_pima = kinds[name] == "pima"
        seed = packaged_pima() if is_pima else run.seed(name)
        # A shape lies in its first two attributes; any others are added noise.
        across, up = _telling_pair(seed) if kinds[name] in ("pima", "file") else (1, 2)
        kept = np.arange(len(seed))
        if not is_pima:
            kept = np.sort(np.random.default_rng(0).permutation(kept)[:MOST_POINTS])
            points.append(_points(seed, across, up).iloc[kept].assign(source=source))
        for member in members.itertuples():
            mask, changed = run.mask(member.id), np.zeros(len(seed), dtype=bool)
            changed[mask] = run.dataset(member.id).y.astype(str).to_numpy() != seed.y.astype(str)[mask]
            about = (source, member.learner, member.status, seed_title(name), across, up)
            rows[member.Index] = (*about, _packed(mask[kept]), _packed(changed[kept]))
    described = pd.DataFrame([rows[index] for index in sets.index], columns=_SET_COLUMNS)
    return stacked([described, *points]).reindex(columns=[*_SET_COLUMNS, "x", "y", "class"])


def unpacked(table: pd.DataFrame) -> pd.DataFrame:
    """A row a point of each set: `learner`, `status`, `seed`, the names `across` and `up`, x, y and class."""
    is_set, parts = table["learner"].notna(), []
    stored = dict(list(table[~is_set].groupby("source")))
    pima = None
    for row in table[is_set].itertuples():
        across, up = int(row.across), int(row.up)
        if row.source in stored:
            points, names = (
                stored[row.source][["x", "y", "class"]],
                (f"Attribute {across}", f"Attribute {up}"),
            )
        else:
            pima = packaged_pima() if pima is None else pima
            points, names = _points(pima, across, up), pima.X.columns[[across - 1, up - 1]]
        classes = points["class"].to_numpy(dtype=float).astype(int)
        # Only the labels of two classes are ever changed.
        points = points.assign(**{"class": classes ^ _bits(row.changed, len(points))})
        about = {"learner": row.learner, "status": row.status, "seed": row.seed}
        parts.append(points[_bits(row.mask, len(points))].assign(**about, across=names[0], up=names[1]))
    return pd.concat(parts, ignore_index=True)
