"""Which fold each row falls in, when rows come in groups or in time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

_MOST_WEIGHED = 1000
# The share of the rows that lie unused between a period and its past, so that no neighbours meet.
_GAP = 0.03


def stratified_groups(
    groups: np.ndarray, classes: np.ndarray, folds: int, random: np.random.Generator
) -> np.ndarray:
    """Each row's fold. The groups, large ones first, join the fold that has least of their classes.

    StratifiedGroupKFold takes minutes on the many groups that copies make, and refuses small classes.
    """
    sizes, totals = np.bincount(groups), np.bincount(classes)
    order = random.permutation(len(sizes))
    order = order[np.argsort(-np.log2(sizes[order]).astype(int), kind="stable")]
    large, small = order[:_MOST_WEIGHED], order[_MOST_WEIGHED:]
    counts = np.zeros((len(large) + 1, len(totals)))
    np.add.at(counts, (np.minimum(np.argsort(order), len(large))[groups], classes), 1)
    fold_of, held = np.empty(len(sizes), dtype=np.int64), np.zeros((folds, len(totals)))
    for group, count in zip(large, counts, strict=False):
        crowding = held @ (count / totals) + held.sum(axis=1) * count.sum() / len(classes) / 2
        fold_of[group] = crowding.argmin()
        held[fold_of[group]] += count
    # The rest are too many and too small to need weighing, and are dealt like cards.
    class_of = classes[np.unique(groups, return_index=True)[1]]
    fold_of[small[np.argsort(class_of[small], kind="stable")]] = np.arange(len(small)) % folds
    return fold_of[groups]


def even_groups(groups: np.ndarray, folds: int, random: np.random.Generator) -> np.ndarray:
    """As in the thesis's runs: the groups, in random order, each join the fold with the fewest rows."""
    sizes = np.bincount(groups)
    fold_of, rows = np.empty(len(sizes), dtype=np.int64), np.zeros(folds, dtype=np.int64)
    for group in random.permutation(len(sizes)):
        fold_of[group] = rows.argmin()
        rows[fold_of[group]] += sizes[group]
    return fold_of[groups]


def periods(time: np.ndarray, count: int, share: float) -> np.ndarray:
    """Each row's period, of at most `count` that cover the last `share` of the rows. Earlier ones get -1."""
    times, sizes = np.unique(time, return_counts=True)
    before = np.cumsum(sizes) - sizes
    # Equal times stay together, so a period starts at the nearest change of time.
    wanted = len(time) * (1 - share + share * np.arange(count) / count)
    starts = np.rint(np.interp(wanted, before, np.arange(len(times)))).astype(int)
    return np.searchsorted(times[np.unique(np.maximum(starts, int(share < 1)))], time, side="right") - 1


def group_times(time: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row its group's place in time, which no other group shares."""
    return pd.Series(time).groupby(groups).mean().rank(method="first").to_numpy()[groups]


def forward(
    time: np.ndarray, period: np.ndarray, groups: np.ndarray | None, random: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each period after its past, less the rows just before it and those of the groups that are tested."""
    # For each row, how many are earlier.
    earlier = np.searchsorted(np.sort(time), time)
    turn = None if groups is None else random.permutation(groups.max() + 1)[groups]
    for number in range(period.max() + 1):
        test = period == number
        start = earlier[test].min()
        past = earlier < max(start - min(_GAP * len(time), start / 4), 1)
        if turn is not None:
            if np.isin(turn[past], turn[test]).mean() > 0.5:
                # The same units are seen throughout, so a third of them are tested at a time.
                present = np.unique(turn[test])
                test &= np.isin(turn, present[number % min(3, len(present)) :: 3])
            past &= ~np.isin(turn, turn[test])
        if past.any():
            yield np.flatnonzero(past), np.flatnonzero(test)
