"""A domain of competence as a few rules over meta-features, and how they carry over to unseen problems."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, inf

import numpy as np
import pandas as pd
from scipy.stats import hypergeom
from sklearn.tree import DecisionTreeClassifier

from datascape.measures.registry import THESIS_MEASURES

_DEPTH, _LEAVES = 3, 5
_LEAST_SETS, _LEAST_SHARE = 5, 0.05
FEWEST_TO_SPLIT = 2 * _LEAST_SETS
# Strict, since rules learnt from overlapping folds, or from the sets of one seed, make the test generous.
ALPHA = 0.01
# It stands for an infinite measure, which a tree does not take.
FAR = 1e12
# These are a classifier's error rates, or nearly so: that they foretell a score proves little.
_ERROR_RATES = ("N1", "N2", "N3", "N4", "L2", "L3")
WITHOUT_ERROR_RATES = tuple(name for name in THESIS_MEASURES if name not in _ERROR_RATES)
Bounds = dict[str, tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Region:
    """Each measure lies above its first bound, and at or below its second."""

    bounds: Bounds

    def covers(self, measures: pd.DataFrame) -> np.ndarray:
        inside = [measures[name].between(*ends, inclusive="right") for name, ends in self.bounds.items()]
        return np.all([np.ones(len(measures), bool), *inside], axis=0)

    def __str__(self) -> str:
        def condition(name: str, low: float, high: float) -> str:
            if high == inf:
                return f"{name} > {low:.15g}"
            return f"{name} <= {high:.15g}" if low == -inf else f"{low:.15g} < {name} <= {high:.15g}"

        return " and ".join(condition(name, *ends) for name, ends in self.bounds.items())


def learn_rules(measures: pd.DataFrame, competent: np.ndarray) -> list[Region]:
    """The leaves of a small tree in which the learner is competent on most sets, and more than overall.

    Thresholds are shortened here, so that the rules that are scored are the rules that are printed.
    """
    if competent.all() or not competent.any():
        return []
    least = max(_LEAST_SETS, ceil(_LEAST_SHARE * len(measures)))
    model = DecisionTreeClassifier(
        max_depth=_DEPTH, max_leaf_nodes=_LEAVES, min_samples_leaf=least, random_state=0
    )
    tree = model.fit(measures.to_numpy(), competent).tree_
    # The nudge keeps a leaf that equals the base rate from passing it by rounding.
    bar = max(0.5, competent.mean()) + 1e-9

    def regions(node: int, bounds: Bounds) -> list[Bounds]:
        if tree.children_left[node] < 0:
            return [bounds] if tree.value[node, 0, 1] > bar else []
        name = measures.columns[tree.feature[node]]
        threshold = _shortened(tree.threshold[node], measures.loc[Region(bounds).covers(measures), name])
        low, high = bounds.get(name, (-inf, inf))
        below, above = bounds | {name: (low, threshold)}, bounds | {name: (threshold, high)}
        found = regions(tree.children_left[node], below) + regions(tree.children_right[node], above)
        return [bounds] if found == [below, above] else found

    return [Region(bounds) for bounds in regions(0, {}) if bounds]


def _shortened(threshold: float, values: pd.Series) -> float:
    """The threshold in the fewest digits, from two, that split the values as it does."""
    roundings = (float(f"{threshold:.{digits}g}") for digits in range(2, 16))
    return next((short for short in roundings if (values <= short).equals(values <= threshold)), threshold)


def describe_rules(sets: pd.DataFrame) -> pd.DataFrame:
    """The rules learnt from all `sets`, with the sets, seeds and wins that each covers, and its precision."""
    rows = []
    for rule in learn_rules(sets[list(THESIS_MEASURES)], sets["competent"].to_numpy()):
        covered = sets[rule.covers(sets)]
        wins = int((covered["outcome"] == "win").sum())
        rows.append((str(rule), len(covered), covered["seed"].nunique(), wins, covered["competent"].mean()))
    table = pd.DataFrame(rows, columns=["rule", "sets", "seeds", "wins", "fitted_precision"])
    return table.sort_values("sets", ascending=False, kind="stable", ignore_index=True)


def covered_when_held_out(
    meta_features: pd.DataFrame, competent: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """For each problem, whether the rules learnt from the other folds cover it."""
    covered = np.zeros(len(folds), bool)
    for held in (folds == fold for fold in np.unique(folds)):
        for rule in learn_rules(meta_features[~held], competent[~held]):
            covered |= held & rule.covers(meta_features)
    return covered


def chance_of_hits(hits: int, strata: Iterable[tuple[int, int, int]]) -> float:
    """The chance of so many by picking at random in each stratum: its problems, competent ones and picks."""
    chances = np.ones(1)
    for problems, competent, picks in strata:
        chances = np.convolve(chances, hypergeom.pmf(range(picks + 1), problems, competent, picks))
    return min(1.0, float(chances[hits:].sum()))


def held_out_precision(sets: pd.DataFrame, measures: Sequence[str] = THESIS_MEASURES) -> pd.DataFrame:
    """A row per held-out seed and one for "all": sets, covered, precision, base_rate, rival_precision.

    The base rate of "all" weighs each seed by its covered sets. Rules that only tell an easy seed from
    a hard one then gain nothing over it.
    """
    covered = covered_when_held_out(
        sets[list(measures)], sets["competent"].to_numpy(), sets["seed"].to_numpy()
    )
    rates = sets.groupby("seed")["competent"].transform("mean")

    def row(seed: str, members: pd.Series) -> dict[str, object]:
        picked = members & covered
        return {
            "seed": seed,
            "sets": int(members.sum()),
            "covered": int(picked.sum()),
            "precision": sets.loc[picked, "competent"].mean(),
            "base_rate": rates[picked if picked.any() else members].mean(),
            "rival_precision": sets.loc[picked, "rival_competent"].mean(),
        }

    rows = [row(seed, sets["seed"] == seed) for seed in sorted(sets["seed"].unique())]
    return pd.DataFrame([*rows, row("all", sets["seed"].notna())])


def can_be_held_out(sets: pd.DataFrame) -> bool:
    """Whether enough sets lie outside every seed to learn a rule from."""
    return bool(len(sets) - sets["seed"].value_counts().max() >= FEWEST_TO_SPLIT)


def seeds_above_base_rate(held_out: pd.DataFrame) -> int:
    seeds = held_out.iloc[:-1]
    return int((seeds["precision"] > seeds["base_rate"] + 1e-9).sum())


def rules_carry_over(held_out: pd.DataFrame) -> bool:
    """Whether precision beats the base rate in most seeds, and overall by more than chance would give."""
    seeds = held_out.iloc[:-1]
    strata = [(seed.sets, round(seed.sets * seed.base_rate), seed.covered) for seed in seeds.itertuples()]
    hits = round((seeds["covered"] * seeds["precision"]).sum())
    return 2 * seeds_above_base_rate(held_out) > len(seeds) and chance_of_hits(hits, strata) < ALPHA
