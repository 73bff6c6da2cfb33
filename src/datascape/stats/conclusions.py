"""What a comparison found, in sentences."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from datascape.stats.score_tables import describe_left_out
from datascape.stats.wording import p_statement

if TYPE_CHECKING:
    from datascape.stats.comparison import Comparison

# Demšar (2006) gives more than ten data sets as the rule of thumb for Friedman's χ².
FEW_DATASETS = 10


def _and(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _from_down(losers: Sequence[str]) -> str:
    """Whoever beats a learner beats all ranked below it too, so a long list needs only its first name."""
    return _and(losers) if len(losers) <= 5 else f"{losers[0]} and the {len(losers) - 1} ranked after it"


def sentences(comparison: "Comparison") -> list[str]:
    n, k = comparison.scores.shape
    if (comparison.scores.nunique(axis=1) == 1).all():
        said = [f"There is no difference: the {k} learners tie on all {n} data sets."]
    else:
        said = _two_learners(comparison) if k == 2 else _many_learners(comparison)
        if n <= FEW_DATASETS and not comparison.different:
            said.append(f"With only {n} data sets, a real difference is easily missed.")
    if len(comparison.left_out):
        said.append(f"Left out: {describe_left_out(comparison.left_out)}.")
    return said


def _evidence(comparison: "Comparison", test: str) -> str:
    return f"({test}, {p_statement(comparison.p, comparison.alpha)}, alpha = {comparison.alpha:g})"


def _two_learners(comparison: "Comparison") -> list[str]:
    evidence = _evidence(comparison, "Wilcoxon signed-ranks test")
    duel = comparison.pairs.iloc[0]
    over = f"over {len(comparison.scores)} data sets"
    if comparison.significant:
        better, worse = comparison.different[0]
        verdict = f"{better} is significantly better than {worse} {over} {evidence}."
    else:
        verdict = (
            f"There is no significant difference between {duel.learner} and {duel.other} {over} {evidence}."
        )
    return [verdict, f"{duel.learner} wins on {duel.wins}, ties on {duel.ties} and loses on {duel.losses}."]


def _many_learners(comparison: "Comparison") -> list[str]:
    n, k = comparison.scores.shape
    ranks, alpha = comparison.ranks, comparison.alpha
    leaders = list(ranks.index[ranks == ranks.iloc[0]])
    lead = (
        f"{_and(leaders)} {'has' if len(leaders) == 1 else 'share'} the best mean rank, {ranks.iloc[0]:.2f}"
    )
    evidence = _evidence(comparison, "Friedman test")
    if not comparison.significant:
        said = [
            f"There is no significant difference among the {k} learners over {n} data sets {evidence}.",
            f"{lead}, which may be chance.",
        ]
        second = comparison.omnibus.set_index("test").loc["iman_davenport"]
        if second["significant"]:
            p = p_statement(second["p"], alpha)
            said.append(f"The less conservative Iman-Davenport test does find one ({p}).")
        return said

    said = [f"The {k} learners differ significantly over {n} data sets {evidence}.", f"{lead}."]
    nemenyi = f"Nemenyi's test (critical difference {comparison.critical_difference:.3f})"
    beaten: dict[str, list[str]] = {}
    for better, worse in comparison.different:
        beaten.setdefault(better, []).append(worse)
    if not beaten:
        return [*said, f"Yet {nemenyi} cannot tell which pairs differ."]
    winners: dict[tuple[str, ...], list[str]] = {}
    for better, losers in beaten.items():
        winners.setdefault(tuple(losers), []).append(better)
    claims = [
        f"{_and(names)} {'is' if len(names) == 1 else 'are'} significantly better than {_from_down(losers)}"
        for losers, names in winners.items()
    ]
    said.append(f"By {nemenyi}, {'; '.join(claims)}.")
    said.append("No other pair differs significantly." if comparison.groups else "So every pair differs.")
    return said
