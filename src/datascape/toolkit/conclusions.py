"""What a comparison found, in sentences."""

from collections.abc import Sequence
from math import comb

import pandas as pd

from datascape._utils.messages import listing
from datascape.stats.ranking import FEW_DATASETS, Ranking
from datascape.stats.wording import TITLES, p_statement

SURE = 0.95
_WILCOXON_HOLM = "Wilcoxon's test, with Holm's adjustment for all pairs"


def _and(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _is(names: Sequence[str]) -> str:
    return f"{_and(names)} {'is' if len(names) == 1 else 'are'}"


def sentences(comparison: Ranking) -> list[str]:
    n, k = comparison.scores.shape
    if (comparison.scores.nunique(axis=1) == 1).all():
        said = [f"There is no difference: the {k} learners tie on all {n} data sets."]
    else:
        said = _two_learners(comparison) if k == 2 else _many_learners(comparison)
        found = (
            comparison.better_than + comparison.worse_than
            if _on_control(comparison)
            else comparison.different
        )
        if comparison.pair_test == "wilcoxon" and k > 2 and k * (k - 1) * 0.5**n >= comparison.alpha:
            said.append(f"With only {n} data sets, that test cannot tell any of so many pairs apart.")
        elif n <= FEW_DATASETS and not found:
            said.append(f"With only {n} data sets, a real difference is easily missed.")
    if comparison.bayesian is not None:
        said.append(_bayesian(comparison.bayesian, comparison.rope))
    return said


def _on_control(comparison: Ranking) -> bool:
    return (
        comparison.named_control if comparison.pair_test == "wilcoxon" else comparison.post_hoc != "nemenyi"
    )


def _evidence(comparison: Ranking, test: str) -> str:
    return f"({test}, {p_statement(comparison.p, comparison.alpha)}, alpha = {comparison.alpha:g})"


def _two_learners(comparison: Ranking) -> list[str]:
    evidence = _evidence(comparison, "Wilcoxon signed-ranks test")
    duel = comparison.against_control().iloc[0]
    over = f"over {len(comparison.scores)} data sets"
    if comparison.significant:
        better, worse = comparison.different[0]
        verdict = f"{better} is significantly better than {worse} {over} {evidence}."
    else:
        verdict = (
            f"There is no significant difference between {duel.learner} and {duel.other} {over} {evidence}."
        )
    return [verdict, f"{duel.learner} wins on {duel.wins}, ties on {duel.ties} and loses on {duel.losses}."]


def _many_learners(comparison: Ranking) -> list[str]:
    n, k = comparison.scores.shape
    ranks, evidence = comparison.ranks, _evidence(comparison, "Friedman test")
    leaders = list(ranks.index[ranks == ranks.iloc[0]])
    lead = (
        f"{_and(leaders)} {'has' if len(leaders) == 1 else 'share'} the best mean rank, {ranks.iloc[0]:.2f}"
    )
    pairs = _against_control(comparison) if _on_control(comparison) else _all_pairs(comparison)
    if comparison.significant:
        return [f"The {k} learners differ significantly over {n} data sets {evidence}.", f"{lead}.", *pairs]
    # Only Wilcoxon's test does not wait for Friedman's.
    if comparison.different:
        return [
            f"The ranks of the {k} learners over {n} data sets may be chance {evidence}.",
            f"{lead}.",
            *pairs,
        ]
    said = [
        f"There is no significant difference among the {k} learners over {n} data sets {evidence}.",
        f"{lead}, which may be chance.",
    ]
    second = comparison.omnibus.set_index("test").loc["iman_davenport"]
    if second["significant"]:
        p = p_statement(second["p"], comparison.alpha)
        said.append(f"The less conservative Iman-Davenport test does find one ({p}).")
    return said


def _against_control(comparison: Ranking) -> list[str]:
    control, better, worse = comparison.control, comparison.better_than, comparison.worse_than
    test = f"{TITLES[comparison.control_test]}'s test against the control"
    test = _WILCOXON_HOLM if comparison.control_test == "wilcoxon" else test
    claims = [
        f"significantly {how} than {_and(names)}"
        for how, names in (("better", better), ("worse", worse))
        if names
    ]
    if not claims:
        return [f"By {test}, {control} does not differ significantly from any other learner."]
    rest = [name for name in comparison.ranks.index if name not in (control, *better, *worse)]
    said = [f"By {test}, {control} is {', and '.join(claims)}."]
    return [*said, f"It does not differ significantly from {_and(rest)}."] if rest else said


def _all_pairs(comparison: Ranking) -> list[str]:
    test, ranking = _WILCOXON_HOLM, list(comparison.ranks.index)
    if comparison.pair_test == "nemenyi":
        test = f"Nemenyi's test (critical difference {comparison.critical_difference:.3f})"
    if not comparison.different:
        return [f"Yet {test} cannot tell which pairs differ."]
    beaten: dict[str, list[str]] = {}
    for better, worse in comparison.different:
        beaten.setdefault(better, []).append(worse)
    winners: dict[str, list[str]] = {}
    for better, losers in beaten.items():
        to_the_end = len(losers) > 5 and losers == ranking[-len(losers) :]
        whom = f"{losers[0]} and the {len(losers) - 1} ranked after it" if to_the_end else _and(losers)
        winners.setdefault(whom, []).append(better)
    claims = "; ".join(f"{_is(names)} significantly better than {whom}" for whom, names in winners.items())
    everyone = len(comparison.different) == comb(len(ranking), 2)
    return [
        f"By {test}, {claims}.",
        "So every pair differs." if everyone else "No other pair differs significantly.",
    ]


def _bayesian(table: pd.DataFrame, rope: float | None) -> str:
    verdicts = {"better": "better than", "equivalent": "practically equivalent to", "worse": "worse than"}
    sure = table.set_index("other")[list(verdicts)] >= SURE
    claims = [
        f"{verdict} {_and(list(sure.index[sure[key]]))}"
        for key, verdict in verdicts.items()
        if sure[key].any()
    ]
    test, control = f"the Bayesian signed-rank test with a rope of {rope:g}", table.at[0, "learner"]
    if not claims:
        return f"By {test}, no verdict on {control} reaches a probability of {SURE}."
    undecided = list(sure.index[~sure.any(axis=1)])
    rest = f"; against {_and(undecided)} it is undecided" if undecided else ""
    return f"By {test}, {control} is {', and '.join(claims)}, with a probability of at least {SURE}{rest}."


def describe_left_out(left_out: pd.DataFrame, reasons: bool = True) -> str:
    """In one line, which learners and data sets are left out, and why."""
    parts = []
    for learner, own in left_out.groupby("learner", sort=False):
        datasets, reason = own["dataset"].dropna(), " ".join(str(own["reason"].iloc[0]).split())
        what = f"{listing(datasets)}, with no score for" if len(datasets) else "the unscored learner"
        parts.append(f"{what} {learner}" + f" ({reason[:100]})" * (reasons and reason != "no score"))
    return "; ".join(parts)
