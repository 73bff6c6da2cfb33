"""A comparison in words: its conclusion, and its text, JSON and LaTeX forms."""

import re
from collections.abc import Sequence
from itertools import chain, count
from math import isfinite
from string import ascii_letters
from typing import TYPE_CHECKING, Any

import pandas as pd

from datascape.reports.latex import latex_table, latex_text
from datascape.reports.text import aligned, json_records
from datascape.stats.score_tables import describe_left_out

if TYPE_CHECKING:
    from datascape.stats.comparison import Comparison

TITLES = {
    "friedman": "Friedman",
    "iman_davenport": "Iman-Davenport",
    "anova": "Repeated-measures ANOVA",
    "anova_greenhouse_geisser": "ANOVA, Greenhouse-Geisser",
    "paired_t": "Paired t",
    "wilcoxon": "Wilcoxon",
    "sign": "Sign",
    "nemenyi": "Nemenyi",
    "bonferroni_dunn": "Bonferroni-Dunn",
    "holm": "Holm",
    "hommel": "Hommel",
}
SMALLEST_SHOWN_P = 1e-4
# Demšar (2006) gives more than ten data sets as the rule of thumb for Friedman's χ².
FEW_DATASETS = 10
# Letters in a name from which LaTeX must break it to keep the table on the page.
LONG_NAME = 24


def p_text(p: float, alpha: float) -> str:
    """A p-value with enough digits to show on which side of alpha it lies, and never as 0."""
    floor = min(SMALLEST_SHOWN_P, alpha)
    if p < floor:
        return f"< {floor:g}"
    for digits in range(2, 17):
        text = f"{p:.{digits}g}"
        if float(text) != alpha and (float(text) < alpha) == (p < alpha):
            return text
    return f"{p:g}"


def p_statement(p: float, alpha: float) -> str:
    text = p_text(p, alpha)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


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


def summary(comparison: "Comparison") -> pd.DataFrame:
    """A row per learner: learner, rank, mean, median, and a letter for each group that it is in."""
    marks = chain(ascii_letters, (f"({number})" for number in count(len(ascii_letters) + 1)))
    groups = list(zip(marks, comparison.groups, strict=False))
    return pd.DataFrame(
        {
            "learner": comparison.ranks.index,
            "rank": comparison.ranks.to_numpy(),
            "mean": comparison.scores.mean().to_numpy(),
            "median": comparison.scores.median().to_numpy(),
            "groups": [
                "".join(mark for mark, group in groups if learner in group)
                for learner in comparison.ranks.index
            ],
        }
    )


def _score_format(comparison: "Comparison") -> str:
    largest = comparison.scores.mean().abs().max()
    return ".4f" if 0.01 <= largest < 10 else ".2f" if 10 <= largest < 1e6 else ".3g"


def _subject(comparison: "Comparison") -> str:
    n, k = comparison.scores.shape
    protocol = f" ({comparison.protocol})" if comparison.protocol else ""
    direction = "lower" if comparison.lower_is_better else "higher"
    return f"{k} learners on {n} data sets by {comparison.metric or 'score'}{protocol}; {direction} is better"


def _marked(row: Any, p: float, alpha: float) -> str:
    return p_text(p, alpha) + (" *" if row.significant else "  ")


def _pair_section(comparison: "Comparison", tests: Sequence[str]) -> str:
    pairs = comparison.pairs[comparison.pairs["test"].isin(tests)]
    rows: dict[tuple[str, str], list[str]] = {}
    for row in pairs.itertuples():
        start = [row.learner, row.other, f"{row.wins}/{row.ties}/{row.losses}"]
        rows.setdefault((row.learner, row.other), start).append(
            _marked(row, row.p_adjusted, comparison.alpha)
        )
    header = ["Learner", "Against", "W/T/L", *(f"{TITLES[test]}  " for test in pairs["test"].unique())]
    return aligned([header, *rows.values()], right=range(2, len(header)), indent=2)


def as_text(comparison: "Comparison") -> str:
    alpha, spec = comparison.alpha, _score_format(comparison)
    ranks = [["Learner", "Mean rank", "Mean", "Median", "Groups"]] + [
        [row.learner, f"{row.rank:.3f}", format(row.mean, spec), format(row.median, spec), row.groups]
        for row in summary(comparison).itertuples()
    ]
    omnibus = [["Test", "Statistic", "df", "p  "]] + [
        [
            TITLES[row.test],
            f"{row.statistic:.3f}",
            ", ".join(f"{round(df, 1):g}" for df in (row.df1, row.df2) if isfinite(df)),
            _marked(row, row.p, alpha),
        ]
        for row in comparison.omnibus.itertuples()
    ]
    paired = _pair_section(comparison, ["nemenyi", "wilcoxon", "sign", "paired_t"])
    sections = [
        _subject(comparison),
        "\n".join(sentences(comparison)),
        "Ranks (1 is the best; learners that share a letter do not differ significantly)\n"
        + aligned(ranks, right=range(1, 5), indent=2),
        f"All learners at once (* is significant at alpha = {alpha:g})\n"
        + aligned(omnibus, right=range(1, 4), indent=2),
    ]
    if comparison.control_difference is None:
        return "\n\n".join([*sections, f"The pair (p-values)\n{paired}"])
    control = _pair_section(comparison, ["bonferroni_dunn", "holm", "hommel"])
    return "\n\n".join(
        [
            *sections,
            f"Against the control (adjusted p-values; Bonferroni-Dunn's critical difference is "
            f"{comparison.control_difference:.3f})\n{control}",
            f"Every pair (p-values adjusted for the number of pairs; all but Nemenyi's by Holm)\n{paired}",
        ]
    )


def as_dict(comparison: "Comparison") -> dict[str, Any]:
    return {
        "conclusion": comparison.conclusion,
        "metric": comparison.metric,
        "protocol": comparison.protocol,
        "lower_is_better": comparison.lower_is_better,
        "alpha": comparison.alpha,
        "datasets": len(comparison.scores),
        "ranks": comparison.ranks.to_dict(),
        "means": comparison.scores.mean().to_dict(),
        "test": "wilcoxon" if comparison.friedman_p is None else "friedman",
        "p": comparison.p,
        "significant": comparison.significant,
        "friedman_p": comparison.friedman_p,
        "critical_difference": comparison.critical_difference,
        "groups": comparison.groups,
        "different": [list(pair) for pair in comparison.different],
        "control": comparison.control,
        "control_difference": comparison.control_difference,
        "omnibus": json_records(comparison.omnibus),
        "pairs": json_records(comparison.pairs),
        "left_out": json_records(comparison.left_out),
    }


def as_latex(comparison: "Comparison") -> str:
    many = comparison.friedman_p is not None
    table = summary(comparison).drop(columns="median")
    table.columns = ["Learner", "Mean rank", "Mean score", "Groups"]
    against = comparison.pairs[comparison.pairs["test"] == ("holm" if many else "wilcoxon")]
    records = {row.other: f"{row.losses}/{row.ties}/{row.wins}" for row in against.itertuples()}
    p_values = {row.other: p_text(row.p_adjusted, comparison.alpha) for row in against.itertuples()}
    table["W/T/L"] = table["Learner"].map(records)
    table["Holm p" if many else "Wilcoxon p"] = table["Learner"].map(p_values)
    best = [(row, "Mean rank") for row in table.index[table["Mean rank"] == table["Mean rank"].min()]]
    tabular = latex_table(table, {"Mean rank": ".2f", "Mean score": _score_format(comparison)}, best)
    if max(map(len, table["Learner"])) > LONG_NAME:
        head, body = tabular.replace("{l", r"{p{0.38\linewidth}", 1).split("\\midrule\n")
        tabular = head + "\\midrule\n" + re.sub(r"(?m)^(?=.* & )", r"\\raggedright ", body)

    test = "Friedman" if many else "Wilcoxon signed-ranks"
    nemenyi = f" (Nemenyi, critical difference {comparison.critical_difference:.3f})" if many else ""
    caption = (
        latex_text(f"Ranks of {_subject(comparison)}.")
        + f" {test} test: ${p_statement(comparison.p, comparison.alpha)}$."
        + " Learners that share a letter do not differ significantly"
        + rf" at $\alpha = {comparison.alpha:g}${nemenyi}."
        + f" The last two columns are against {latex_text(against['learner'].iloc[0])}."
    )
    if len(comparison.left_out):
        caption += " " + latex_text(f"Left out: {describe_left_out(comparison.left_out, reasons=False)}.")
    lines = [r"% Needs \usepackage{booktabs}.", r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"]
    return "\n".join(
        [*lines, r"\smallskip\footnotesize\setlength{\tabcolsep}{3.5pt}", tabular + r"\end{table}", ""]
    )
