"""The three winners, the domains of competence, and the claims."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from datascape.competence.leaders import BEST_LEARNER
from datascape.plots import accuracies, domains
from datascape.plots.critical_difference import critical_difference
from datascape.reports.latex import latex_text
from datascape.thesis.typesetting import GAP, floats, header_line

_TOO_FEW = "This run has too few problems for this table."
_SYMBOLS = {"²": "$^2$", "×": r"$\times$"}


def _bold(text: str, wanted: bool = True) -> str:
    return rf"\textbf{{{text}}}" if wanted else text


def _percent(share: float, places: int = 1) -> str:
    return GAP if pd.isna(share) else f"{100 * share:.{places}f}"


def _p(value: float) -> str:
    return f"{value:.4f}" if value >= 1e-4 else "$<$0.0001"


def _collection(name: str, table: pd.DataFrame) -> str:
    if table.empty:
        return floats(name, _TOO_FEW, "l", [], [])
    learners = table.drop_duplicates("learner")
    rows = []
    for dataset, own in table.groupby("dataset", sort=False):
        best = own["accuracy"].max()
        rows.append(
            [latex_text(dataset), *(_bold(_percent(value, 2), value == best) for value in own["accuracy"])]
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
    return floats(
        name, caption, "lrrr", [header_line("Data set", *map(latex_text, learners["learner"]))], rows
    )


def _three_winners(table: pd.DataFrame) -> str:
    if table.empty:
        return floats("table-2-6", _TOO_FEW, "l", [], [])
    rows = []
    for panel, own in table.groupby("panel", sort=False):
        ranks = (_bold(f"{row.rank:.3f}", row.significant) for row in own.itertuples())
        favourite = own[own["picked_for"]].iloc[0]
        outcome = (
            "significant" if favourite["significant"] else "not significant" if favourite["first"] else "none"
        )
        rows.append([latex_text(panel), *ranks, _p(favourite["friedman_p"]), outcome])
    chances = (rf"{_percent(share)}\%" for share in own["first_at_random"])
    rows += [[], [f"First on {favourite['random_sets']} sets drawn at random", *chances]]
    caption = (
        f"Mean ranks on three collections of {favourite['sets']} problems, each picked so that one learner "
        "would come first. Bold marks a learner that the Friedman and Bonferroni--Dunn tests set apart from "
        "both others "
        rf"($\alpha = {favourite['alpha']:g}$), as a reader unaware of the picking would conclude."
    )
    header = header_line("", *map(latex_text, own["learner"]), "Friedman's $p$", "Its win")
    return floats("table-2-6", caption, "lrrrrl", [header], rows)


def _domains(table: pd.DataFrame) -> str:
    if table.empty:
        return floats("table-4-1", _TOO_FEW, "l", [], [])
    rows: list[list[str]] = []
    for panel, own in table.groupby("panel", sort=False):
        rows += [[]] if rows else []
        for number, row in enumerate(own.itertuples()):
            which = row.learner == BEST_LEARNER
            shares = (row.training, row.held_out, row.held_out_without_error_rates, row.baseline)
            rows.append(
                [
                    "" if number else panel,
                    "Which is best?" if which else f"Is {latex_text(row.learner)} best?",
                    *(str(row.problems), GAP if which else str(row.best_on), str(row.leaves)),
                    *map(_percent, shares),
                ]
            )
    header = [
        r"& & & & & & \multicolumn{3}{c}{Held out} \\",
        r"\cmidrule{7-9}",
        header_line(
            "",
            "Question",
            "Problems",
            "Yes",
            "Leaves",
            "Training",
            "All measures",
            "No error rates",
            "Baseline",
        ),
    ]
    caption = (
        r"Accuracy (\%) of C4.5 trees that learn domains of competence from the measures. Each family of "
        "UCI, or seed of the landscape's S1, is held out in turn. The error rates are N1--N4, L2 and L3. The "
        "baseline gives the commonest answer of the training part; in the last question, which leaves ties "
        "out, that is the best single learner."
    )
    return floats("table-4-1", caption, "ll" + "r" * 7, header, rows)


def _prose(text: str) -> str:
    return "".join(_SYMBOLS.get(character, character) for character in latex_text(text))


def _claims(table: pd.DataFrame) -> str:
    scopes = table.dropna(subset="collection_size").drop_duplicates("on")
    sizes = " ".join(
        f"{row.on}: {row.sets:,} sets, collections of {row.collection_size:.0f}."
        for row in scopes.itertuples()
    )
    claims = list(table.groupby(["claim", "thesis", "rule"], sort=False))
    half = (len(claims) + 1) // 2
    pages = []
    for name, part, caption in (
        ("table-claims", claims[:half], f"The thesis's claims beside our results. {sizes}"),
        ("table-claims-continued", claims[half:], "The thesis's claims, continued."),
    ):
        rows: list[list[str]] = []
        for (claim, thesis, rule), own in part:
            heading = f"{_bold(_prose(claim))}. Thesis: {_prose(thesis)}. Rule: {_prose(rule)}"
            rows += [
                [],
                [],
                [rf"\multicolumn{{3}}{{@{{}}p{{\linewidth}}@{{}}}}{{\raggedright {heading}}}"],
                [],
            ]
            rows += [
                [row.on, rf"\raggedright {_prose(row.ours)}", _bold(row.verdict)] for row in own.itertuples()
            ]
        pages.append(
            floats(
                name,
                caption,
                r"l@{\quad}p{0.62\linewidth}r",
                [header_line("On", "Ours", "Verdict")],
                rows[2:],
            )
        )
    return "".join(pages)


PLOTS: dict[str, Callable[[pd.DataFrame], Figure]] = {
    "fig-2-3": accuracies.collection_sizes,
    "fig-2-4": accuracies.accuracy_by_problem,
    "fig-2-5": critical_difference,
    "fig-2-6": accuracies.pair_differences,
    "fig-4-1": domains.rank_differences,
    "fig-4-1-landscape": domains.rank_differences,
    "fig-4-2": domains.rank_differences,
    "fig-4-2-landscape": domains.rank_differences,
    "fig-4-3": domains.best_learners,
    "fig-4-3-landscape": domains.best_learners,
    "fig-4-4": domains.domain_trees,
    "fig-4-5": domains.domain_trees,
    "fig-4-6": accuracies.accuracy_by_problem,
}
TABLES: dict[str, Callable[[pd.DataFrame], str]] = {
    **{name: partial(_collection, name) for name in ("table-2-3", "table-2-4", "table-2-5")},
    "table-2-6": _three_winners,
    "table-4-1": _domains,
    "table-claims": _claims,
}
