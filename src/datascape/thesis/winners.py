"""Chapter 2: three collections of real problems, each picked so that another learner wins."""

from itertools import combinations

import pandas as pd

from datascape.competence.problems import Problems
from datascape.competence.winners import chance_of_winning, pick_collections
from datascape.stats.comparison import Comparison, compare

# The mean number of UCI problems in the papers that the thesis surveys (its section 2.2).
USUAL_TEST_BED = 8
_PER_COLLECTION = ("table-2-3", "table-2-4", "table-2-5")
_NAMES = ("fig-2-3", "fig-2-4", "fig-2-5", "fig-2-6", *_PER_COLLECTION, "table-2-6")


def _significant_winner(comparison: Comparison) -> str | None:
    """The best ranked, if Friedman's test and then Bonferroni-Dunn's set it apart from all the rest."""
    against_rest = comparison.pairs[comparison.pairs["test"] == "bonferroni_dunn"]
    return comparison.control if against_rest["significant"].all() else None


def _pair_differences(comparison: Comparison, accuracy: pd.DataFrame) -> pd.DataFrame:
    apart = {frozenset(pair) for pair in comparison.different}
    return pd.concat(
        (accuracy[learner] - accuracy[other])
        .round(6)
        .reset_index(name="difference")
        .assign(learner=learner, other=other, significant={learner, other} in apart)
        for learner, other in combinations(accuracy, 2)
    )


def winner_tables(problems: Problems, size: int, alpha: float, random_state: int) -> dict[str, pd.DataFrame]:
    picked = pick_collections(problems.accuracy, problems.groups, size)
    if min(map(len, picked.values())) < 2:
        return dict.fromkeys(_NAMES, pd.DataFrame(columns=["panel"]))
    chance = chance_of_winning(problems.accuracy, USUAL_TEST_BED, random_state)
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in _NAMES}
    for number, (favourite, names) in enumerate(picked.items(), 1):
        accuracy = problems.accuracy.loc[sorted(names, key=str.lower)]
        comparison = compare(accuracy.reset_index(), alpha, lower_is_better=False)
        long = accuracy.reset_index().melt("dataset", var_name="learner", value_name="accuracy")
        ranks = comparison.ranks[accuracy.columns].rename_axis("learner").reset_index()
        ranks = ranks.assign(picked_for=ranks["learner"] == favourite, friedman_p=comparison.p)
        summary = ranks.assign(
            sets=len(names),
            first=(ranks["rank"] == ranks["rank"].min()) & ~ranks["rank"].duplicated(keep=False),
            significant=ranks["learner"] == _significant_winner(comparison),
            alpha=alpha,
            first_at_random=chance.to_numpy(),
            random_sets=min(USUAL_TEST_BED, len(problems)),
        )
        own = {
            "fig-2-3": problems.traits.loc[accuracy.index, ["rows", "attributes"]].astype(int).reset_index(),
            "fig-2-4": long.round(6),
            "fig-2-5": comparison.diagram(control=True),
            "fig-2-6": _pair_differences(comparison, accuracy),
            _PER_COLLECTION[number - 1]: long.merge(ranks),
            "table-2-6": summary,
        }
        for name, table in own.items():
            parts[name].append(table.assign(panel=f"Collection {number}, picked for {favourite}"))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
