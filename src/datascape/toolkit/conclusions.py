"""What a comparison found, in sentences."""

from collections.abc import Sequence
from math import comb, floor, inf, isfinite, log2, log10

import pandas as pd

from datascape._utils.messages import listing
from datascape.reports.blocks import Paragraph
from datascape.reports.text import and_list
from datascape.stats.ranking import FEW_DATASETS, Ranking
from datascape.stats.wording import TITLES, p_statement

SURE = 0.95
FAILURE_RULE = (
    "A failure ranks last. In a mean it takes the worst score that any learner or the majority rule has "
    "there, and in a pair it is a loss larger than any other between the two."
)
_MOST_NAMED = 12  # the default rivals must all fit


def _is(names: Sequence[str]) -> str:
    return f"{and_list(names)} {'is' if len(names) == 1 else 'are'}"


def sentences(comparison: Ranking) -> list[str]:
    n, k = comparison.scores.shape
    if (comparison.ranks_by_dataset.nunique(axis=1) == 1).all():
        said = [f"There is no difference: the {k} learners tie on all {n} data sets."]
    else:
        said = _paired(comparison) if comparison.paired else _by_ranks(comparison)
    if comparison.bayesian is not None:
        said.append(_bayesian(comparison.bayesian, comparison.rope))
    return said


def difference_format(comparison: Ranking) -> str:
    """Enough decimals for about two figures of a usual difference, and at least three for shares."""
    sizes = comparison.effects["difference"].abs().loc[lambda size: size > 0]
    decimals = 1 - floor(log10(3 * sizes.median())) if len(sizes) else 3
    least = 3 if comparison.scores.abs().max(axis=None) <= 1 else 0
    return f".{max(least, decimals)}f" if -6 < decimals < 7 else ".2g"


def interval(low: float, high: float, spec: str) -> str:
    return f"{low:{spec}} to {high:{spec}}" if isfinite(low) else "unbounded"


def _units(comparison: Ranking) -> tuple[int, str]:
    """How many independent observations there are, and of what."""
    count = comparison.n_families
    return count, "data sets" if count == len(comparison.scores) else "families"


def method(comparison: Ranking) -> str:
    pairs, (count, units), n = len(comparison.effects), _units(comparison), len(comparison.scores)
    over = f"the {pairs} rivals of {comparison.control}" if comparison.named_control else f"all {pairs} pairs"
    return Paragraph(
        f"Each verdict rests on the pair's own scores on {n} data sets, by Wilcoxon's signed-ranks test at "
        f"alpha = {comparison.alpha:g}" + (f", with Holm's adjustment for {over}." if pairs > 1 else "."),
        f"Data sets of one family count once, with their mean difference, which leaves {count}."
        * (count < n),
        f"A difference is the Hodges-Lehmann estimate over the {units} on which the two do not tie, and its "
        f"interval holds the values that the same{' adjusted' * (pairs > 1)} test does not reject.",
    ).text


def _sizes(comparison: Ranking, duels: pd.DataFrame, sign: int, form: str, spec: str) -> str:
    """Such as "CART by 0.045 (95% interval 0.020 to 0.071; p = 0.001) and kNN by ...", in this `form`."""
    parts: list[str] = []
    for duel in duels.head(_MOST_NAMED).itertuples():
        low, high = sorted([sign * duel.low, sign * duel.high])
        ends = f"{100 - 100 * comparison.alpha:g}% interval " * (not parts) + interval(low, high, spec)
        size = format(sign * duel.difference, spec)
        if pd.isna(duel.difference):
            size, ends = "an unknown amount", "they share no score"
        untied = duel.wins + duel.losses
        where = f" on the {untied} data sets where they differ" * (0 < untied < 4 * duel.ties)
        p = p_statement(duel.p_adjusted, comparison.alpha)
        parts.append(f"{form.format(other=duel.other, size=size)}{where} ({ends}; {p})")
    return and_list(parts + [f"{len(duels) - _MOST_NAMED} more"] * (len(duels) > _MOST_NAMED))


def _power(comparison: Ranking, undecided: pd.DataFrame) -> str:
    (count, units), spec = _units(comparison), difference_format(comparison)
    bounded = undecided["detectable"] < inf
    said = []
    if bounded.any():
        sizes = undecided.loc[bounded, "detectable"]
        least, most = (f"{size:{spec}}" for size in (sizes.min(), sizes.max()))
        size = least if least == most else f"{least} to {most}, depending on the rival"
        said.append(f"Four times in five, {count} {units} would show a true difference of about {size}.")
    if not bounded.all():
        needed = floor(log2(2 / undecided["level"].min())) + 1
        rivals = listing(undecided.loc[~bounded, "other"], _MOST_NAMED)
        said.append(
            f"No difference from {rivals} could have been significant: "
            f"that takes {needed} {units} on which the two do not tie."
        )
    return " ".join(said)


def _paired(comparison: Ranking) -> list[str]:
    control, duels, said = comparison.control, comparison.against_control(), []
    spec = difference_format(comparison)
    for how, sign, names in (("better", 1, comparison.better_than), ("worse", -1, comparison.worse_than)):
        if names:
            sizes = _sizes(comparison, duels[duels["other"].isin(names)], sign, "{other} by {size}", spec)
            said.append(f"{control} is significantly {how} than {sizes}.")
    if len(undecided := duels[~duels["significant"]]):
        sizes = _sizes(comparison, undecided, 1, "{size} over {other}", f"+{spec}")
        power = _power(comparison, undecided)
        said.append(f"{control}'s lead is {sizes}. The test finds no significant difference there. {power}")
    if len(duels) == 1:
        duel = duels.iloc[0]
        said.append(f"{control} wins on {duel.wins}, ties on {duel.ties} and loses on {duel.losses}.")
    else:
        said.append(f"{_leaders(comparison)}.")
        if not comparison.named_control:
            others = [pair for pair in comparison.different if control not in pair]
            said[-1] += f" Besides, {_claims(comparison, others)}." * bool(others)
            said[-1] += " No other pair differs significantly." * (
                not comparison.effects["significant"].all()
            )
    return [*said, method(comparison)]


def _leaders(comparison: Ranking) -> str:
    ranks = comparison.ranks
    leaders = list(ranks.index[ranks == ranks.iloc[0]])
    verb = "has" if len(leaders) == 1 else "share"
    return f"{and_list(leaders)} {verb} the best mean rank, {ranks.iloc[0]:.2f}"


def _by_ranks(comparison: Ranking) -> list[str]:
    n, said = len(comparison.scores), _friedman(comparison)
    found = (
        comparison.different
        if comparison.post_hoc == "nemenyi"
        else comparison.better_than + comparison.worse_than
    )
    if n <= FEW_DATASETS and not found:
        said.append(f"With only {n} data sets, a real difference is easily missed.")
    if comparison.n_families < n:
        said.append(
            f"Unlike the default test, these count the members of {comparison.n_families} families apart."
        )
    return said


def _friedman(comparison: Ranking) -> list[str]:
    (n, k), lead = comparison.scores.shape, _leaders(comparison)
    evidence = f"(Friedman test, {p_statement(comparison.p, comparison.alpha)}, alpha = {comparison.alpha:g})"
    if comparison.significant:
        pairs = _all_pairs(comparison) if comparison.post_hoc == "nemenyi" else _against_control(comparison)
        return [f"The {k} learners differ significantly over {n} data sets {evidence}.", f"{lead}.", *pairs]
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
    claims = [
        f"significantly {how} than {and_list(names)}"
        for how, names in (("better", better), ("worse", worse))
        if names
    ]
    if not claims:
        return [f"By {test}, {control} does not differ significantly from any other learner."]
    rest = [name for name in comparison.ranks.index if name not in (control, *better, *worse)]
    said = [f"By {test}, {control} is {', and '.join(claims)}."]
    return [*said, f"It does not differ significantly from {and_list(rest)}."] if rest else said


def _claims(comparison: Ranking, different: list[tuple[str, str]]) -> str:
    ranking = list(comparison.ranks.index)
    beaten: dict[str, list[str]] = {}
    for better, worse in different:
        beaten.setdefault(better, []).append(worse)
    winners: dict[str, list[str]] = {}
    for better, losers in beaten.items():
        to_the_end = len(losers) > 5 and losers == ranking[-len(losers) :]
        whom = f"{losers[0]} and the {len(losers) - 1} ranked after it" if to_the_end else and_list(losers)
        winners.setdefault(whom, []).append(better)
    return "; ".join(f"{_is(names)} significantly better than {whom}" for whom, names in winners.items())


def _all_pairs(comparison: Ranking) -> list[str]:
    test = f"Nemenyi's test (critical difference {comparison.critical_difference:.3f})"
    if not comparison.different:
        return [f"Yet {test} cannot tell which pairs differ."]
    everyone = len(comparison.different) == comb(len(comparison.ranks), 2)
    return [
        f"By {test}, {_claims(comparison, comparison.different)}.",
        "So every pair differs." if everyone else "No other pair differs significantly.",
    ]


def _bayesian(table: pd.DataFrame, rope: float | None) -> str:
    verdicts = {"better": "better than", "equivalent": "practically equivalent to", "worse": "worse than"}
    sure = table.set_index("other")[list(verdicts)] >= SURE
    claims = [
        f"{verdict} {and_list(list(sure.index[sure[key]]))}"
        for key, verdict in verdicts.items()
        if sure[key].any()
    ]
    test, control = f"the Bayesian signed-rank test with a rope of {rope:g}", table.at[0, "learner"]
    if not claims:
        return f"By {test}, no verdict on {control} reaches a probability of {SURE}."
    undecided = list(sure.index[~sure.any(axis=1)])
    rest = f"; against {and_list(undecided)} it is undecided" if undecided else ""
    return f"By {test}, {control} is {', and '.join(claims)}, with a probability of at least {SURE}{rest}."


def _why(reason: str, reasons: bool) -> str:
    return f" ({' '.join(str(reason).split())[:100]})" if reasons and reason != "no score" else ""


def describe_failures(failures: pd.DataFrame, reasons: bool = True) -> str:
    return "; ".join(
        f"{learner} failed on {listing(own['dataset'])}{_why(own['reason'].iloc[0], reasons)}"
        for learner, own in failures.groupby("learner", sort=False)
    )


def describe_left_out(left_out: pd.DataFrame, reasons: bool = True) -> str:
    """In one line, which learners and data sets are left out, and why."""
    alike: dict[str, list[str]] = {}
    for learner, own in left_out.groupby("learner", sort=False):
        datasets = own["dataset"].dropna()
        what = f"{listing(datasets)}, with no score for" if len(datasets) else "the unscored learner"
        alike.setdefault(what, []).append(f"{learner}{_why(own['reason'].iloc[0], reasons)}")
    return "; ".join(f"{what} {listing(learners)}" for what, learners in alike.items())
