"""Drawing S1, S2 and S3 evenly from the grid."""

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape._utils.streams import stream

DRAWN = ("S1", "S2", "S3")
# Their sets have a part that is reserved for the contest. S1 is labelled throughout.
RESERVED_COLLECTIONS = ("S2", "S3", "S4")


def draw_collections(landscape: pd.DataFrame, size: int, random_state: int) -> pd.DataFrame:
    """Three disjoint collections of `size` sets. In a round, each takes a set from every occupied cell.

    They draw side by side, so that the first does not empty the rare cells before the others.
    """
    if len(landscape) < size * len(DRAWN):
        raise DatascapeError(
            f"the landscape has {len(landscape):,} sets, too few for three collections of {size}"
        )
    rng = stream(random_state, "collections")
    stock = {cell: list(rng.permutation(sorted(ids))) for cell, ids in landscape.groupby("cell")["id"]}
    drawn: dict[str, list[tuple[str, int]]] = {name: [] for name in DRAWN}
    while any(len(sets) < size for sets in drawn.values()):
        for cell in rng.permutation([cell for cell in stock if stock[cell]]):
            for name in sorted(DRAWN, key=lambda name: len(drawn[name])):
                if stock[cell] and len(drawn[name]) < size:
                    drawn[name].append((str(stock[cell].pop()), cell))
    rows = [(name, *entry) for name in DRAWN for entry in drawn[name]]
    return pd.DataFrame(rows, columns=["collection", "id", "cell"]).sort_values(["collection", "cell", "id"])


def describe_draws(collections: pd.DataFrame, per_cell: int) -> pd.DataFrame:
    """How each collection spreads over the cells, with a warning if it had to go past `per_cell`."""
    counts = collections.groupby(["collection", "cell"]).size().groupby("collection")
    draws = counts.agg(sets="sum", cells="size", most_per_cell="max")
    draws["past_limit"] = counts.agg(lambda sizes: np.maximum(sizes - per_cell, 0).sum())
    for name, count in draws["past_limit"][draws["past_limit"] > 0].items():
        warn(f"{name} could be filled only by taking {count} sets past {per_cell} a cell")
    return draws.reset_index()


def in_random_order(ids: list[str], random_state: int) -> list[str]:
    """The order in which sets beyond S1-S4 are scored, so that a larger share starts with the same ones."""
    return [str(name) for name in stream(random_state, "further").permutation(sorted(ids))]


def with_s4(drawn: pd.DataFrame, s4: pd.DataFrame) -> pd.DataFrame:
    columns = ["collection", "id", "cell", "learner"]
    return pd.concat([drawn, s4] if len(s4) else [drawn], ignore_index=True).reindex(columns=columns)
