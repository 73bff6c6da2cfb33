"""A comparison as text, JSON and LaTeX."""

import re
from collections.abc import Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any

from datascape.reports.latex import latex_table, latex_text
from datascape.reports.text import aligned, json_records
from datascape.stats.conclusions import sentences
from datascape.stats.score_tables import describe_left_out
from datascape.stats.wording import TITLES, p_statement, p_text

if TYPE_CHECKING:
    from datascape.stats.comparison import Comparison

# Letters in a name from which LaTeX must break it to keep the table on the page.
LONG_NAME = 24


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
        for row in comparison.summary().itertuples()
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
    table = comparison.summary().drop(columns="median")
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
