"""How much the winner of a comparison owes to the choice of data sets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from datascape._utils.streams import stream
from datascape.stats.ranking import Ranking

_BATCH = 500


@dataclass(frozen=True, eq=False)
class Fragility:
    """The winner is the learner of best mean rank, as in `compare`.

    comparison: the ranks and tests on all the data sets.
    winners: the winner, or all those that share the best mean rank.
    change_rate: the share of bootstrap resamples of the data sets, by whole families, in which another
        learner is ahead.
    tie_rate: the share in which none is ahead, but one is level.
    learners: by learner, its `rank`, the `share` of resamples that it wins (ties split), and the fewest
        data sets that must be dropped to put it ahead of the winner: `drops`, null if none will do, and
        such a choice, `dropped`.
    """

    comparison: Ranking
    winners: list[str]
    resamples: int
    change_rate: float
    tie_rate: float
    learners: pd.DataFrame

    @property
    def fewest_drops(self) -> int | None:
        """How few data sets must go for another learner to lead; None if no choice of them does it."""
        drops = self.learners["drops"].dropna()
        return int(drops.min()) if len(drops) else None


def best_ranked(ranks: pd.DataFrame) -> list[str]:
    # Ranks are multiples of a half, so their sums are exact.
    totals = ranks.sum()
    return list(totals.index[totals == totals.min()])


def overturning_drops(lead: np.ndarray) -> np.ndarray | None:
    """The fewest positions without which the sum of `lead` is negative, or None.

    A data set's ranks do not depend on the other data sets. So of all ways to drop k of them, dropping the
    k largest leads leaves the smallest sum, and the first k at which that is negative is the exact minimum.
    """
    order = np.argsort(-lead, kind="stable")
    remaining = np.cumsum(lead[order][::-1])[::-1]
    return order[: np.argmax(remaining < 0)] if remaining[-1] < 0 else None


def _resampled_totals(ranks: np.ndarray, resamples: int, random_state: int) -> np.ndarray:
    random, n = stream(random_state, "resamples"), len(ranks)
    sizes = [min(_BATCH, resamples - start) for start in range(0, resamples, _BATCH)]
    return np.vstack([random.multinomial(n, np.full(n, 1 / n), size) @ ranks for size in sizes])


def fragility(
    comparison: Ranking, resamples: int, random_state: int, family_codes: np.ndarray | None = None
) -> Fragility:
    """Of learners that share the lead, the first is the winner. Families default to the comparison's."""
    families = comparison.family_codes if family_codes is None else family_codes
    ranks = comparison.ranks_by_dataset
    totals = _resampled_totals(ranks.groupby(families).sum().to_numpy(), resamples, random_state)
    first = totals == totals.min(axis=1, keepdims=True)
    drops = [overturning_drops((ranks[name] - ranks.iloc[:, 0]).to_numpy()) for name in ranks]
    learners = pd.DataFrame(
        {
            "rank": comparison.ranks,
            "share": (first / first.sum(axis=1, keepdims=True)).mean(axis=0),
            "drops": pd.array([None if rows is None else len(rows) for rows in drops], "Int64"),
            "dropped": [[] if rows is None else list(ranks.index[rows]) for rows in drops],
        }
    )
    return Fragility(
        comparison=comparison,
        winners=best_ranked(ranks),
        resamples=resamples,
        change_rate=float((~first[:, 0]).mean()),
        tie_rate=float((first[:, 0] & first[:, 1:].any(axis=1)).mean()),
        learners=learners.rename_axis("learner"),
    )
