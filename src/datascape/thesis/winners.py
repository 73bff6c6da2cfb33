"""Chapter 2: three collections of real problems, each picked so that another learner wins."""

from collections.abc import Callable, Mapping
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from datascape.reports.latex import latex_text
from datascape.stats.ranking import Ranking
from datascape.thesis.competence.problems import Problems
from datascape.thesis.competence.winners import chance_of_winning, pick_collections
from datascape.thesis.typesetting import TOO_FEW, Float, bold, header_line, percent

# The mean number of UCI problems in the papers that the thesis surveys (its section 2.2).
USUAL_TEST_BED = 8
real = Problems.real  # by the name under which the tables take it


class Collection(NamedTuple):
    favourite: str
    accuracy: pd.DataFrame
    comparison: Ranking

    def long(self) -> pd.DataFrame:
        return self.accuracy.reset_index().melt("dataset", var_name="learner", value_name="accuracy")

    def ranks(self) -> pd.DataFrame:
        ranks = self.comparison.ranks[self.accuracy.columns].rename_axis("learner").reset_index()
        return ranks.assign(picked_for=ranks["learner"] == self.favourite, friedman_p=self.comparison.p)


def picked(real: Problems, collection_size: int, alpha: float) -> dict[int, Collection]:
    """The collections by their number; none, if the problems are too few."""
    members = pick_collections(real.accuracy, real.groups, collection_size)
    if min(map(len, members.values())) < 2:
        return {}
    collections = {}
    for number, (favourite, names) in enumerate(members.items(), 1):
        accuracy = real.accuracy.loc[sorted(names, key=str.lower)]
        comparison = Ranking(accuracy, alpha, post_hoc="nemenyi")
        collections[number] = Collection(favourite, accuracy, comparison)
    return collections


def _panels(picked: Mapping[int, Collection], part: Callable[[Collection], pd.DataFrame]) -> pd.DataFrame:
    panels = [
        part(own).assign(panel=f"Collection {n}, picked for {own.favourite}") for n, own in picked.items()
    ]
    return pd.concat(panels, ignore_index=True) if panels else pd.DataFrame(columns=["panel"])


def sizes(picked: Mapping[int, Collection], real: Problems) -> pd.DataFrame:
    counts = real.meta_features[["rows", "attributes"]].astype(int)
    return _panels(picked, lambda own: counts.loc[own.accuracy.index].reset_index())


def accuracies(picked: Mapping[int, Collection]) -> pd.DataFrame:
    return _panels(picked, lambda own: own.long().round(6))


def diagrams(picked: Mapping[int, Collection]) -> pd.DataFrame:
    return _panels(picked, lambda own: own.comparison.diagram(control=True))


def differences(picked: Mapping[int, Collection]) -> pd.DataFrame:
    def of_pairs(own: Collection) -> pd.DataFrame:
        apart = {frozenset(pair) for pair in own.comparison.different}
        return pd.concat(
            (own.accuracy[learner] - own.accuracy[other])
            .round(6)
            .reset_index(name="difference")
            .assign(learner=learner, other=other, significant={learner, other} in apart)
            for learner, other in combinations(own.accuracy, 2)
        )

    return _panels(picked, of_pairs)


def one(picked: Mapping[int, Collection], number: int) -> pd.DataFrame:
    return _panels({number: picked[number]} if picked else {}, lambda own: own.long().merge(own.ranks()))


def _p(value: float) -> str:
    return f"{value:.4f}" if value >= 1e-4 else "$<$0.0001"


def one_latex(table: pd.DataFrame) -> Float:
    if table.empty:
        return TOO_FEW
    learners = table.drop_duplicates("learner")
    rows = []
    for dataset, own in table.groupby("dataset", sort=False):
        best = own["accuracy"].max()
        rows.append(
            [latex_text(dataset), *(bold(percent(value, 2), value == best) for value in own["accuracy"])]
        )
    rows += [
        [],
        ["Rank", *(f"{rank:.3f}" for rank in learners["rank"])],
        ["Friedman's $p$", _p(table["friedman_p"].iloc[0])],
    ]
    caption = (
        f"{latex_text(table['panel'].iloc[0])}: test accuracy (\\%), with the best in bold, and mean rank. "
        "The sets were picked for their results, so the $p$-value is no evidence about the learners."
    )
    return Float(caption, "lrrr", [header_line("Data set", *map(latex_text, learners["learner"]))], rows)


def _significant_winner(comparison: Ranking) -> str | None:
    """The best ranked, if Friedman's test and then Bonferroni-Dunn's set it apart from all the rest."""
    against_rest = comparison.pairs[comparison.pairs["test"] == "bonferroni_dunn"]
    return comparison.control if against_rest["significant"].all() else None


def summary(
    picked: Mapping[int, Collection], real: Problems, alpha: float, random_state: int
) -> pd.DataFrame:
    chance = chance_of_winning(real.accuracy, USUAL_TEST_BED, random_state).to_numpy() if picked else None

    def judged(own: Collection) -> pd.DataFrame:
        ranks = own.ranks()
        return ranks.assign(
            sets=len(own.accuracy),
            first=(ranks["rank"] == ranks["rank"].min()) & ~ranks["rank"].duplicated(keep=False),
            significant=ranks["learner"] == _significant_winner(own.comparison),
            alpha=alpha,
            first_at_random=chance,
            random_sets=min(USUAL_TEST_BED, len(real)),
        )

    return _panels(picked, judged)


def summary_latex(table: pd.DataFrame) -> Float:
    if table.empty:
        return TOO_FEW
    rows = []
    for panel, own in table.groupby("panel", sort=False):
        ranks = (bold(f"{row.rank:.3f}", row.significant) for row in own.itertuples())
        favourite = own[own["picked_for"]].iloc[0]
        outcome = (
            "significant" if favourite["significant"] else "not significant" if favourite["first"] else "none"
        )
        rows.append([latex_text(panel), *ranks, _p(favourite["friedman_p"]), outcome])
    chances = (rf"{percent(share)}\%" for share in own["first_at_random"])
    rows += [[], [f"First on {favourite['random_sets']} sets drawn at random", *chances]]
    caption = (
        f"Mean ranks on three collections of {favourite['sets']} problems, each picked so that one learner "
        "would come first. Bold marks a learner that the Friedman and Bonferroni--Dunn tests set apart from "
        "both others "
        rf"($\alpha = {favourite['alpha']:g}$), as a reader unaware of the picking would conclude."
    )
    header = header_line("", *map(latex_text, own["learner"]), "Friedman's $p$", "Its win")
    return Float(caption, "lrrrrl", [header], rows)
