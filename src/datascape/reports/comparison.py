"""A comparison as text, JSON, HTML and LaTeX."""

import re
from collections.abc import Sequence
from math import isfinite
from typing import Any

import pandas as pd

from datascape._utils.messages import listing
from datascape.reports.latex import latex_table, latex_text, tolerant
from datascape.reports.notebook import notebook_html
from datascape.reports.text import aligned, json_records, text_table
from datascape.stats.conclusions import sentences
from datascape.stats.findings import Findings
from datascape.stats.score_tables import describe_left_out
from datascape.stats.wording import TITLES, p_statement, p_text

# Letters in a name from which LaTeX must break it to keep the table on the page.
LONG_NAME = 24


def _score_format(comparison: Findings) -> str:
    largest = comparison.scores.mean().abs().max()
    return ".4f" if 0.01 <= largest < 10 else ".2f" if 10 <= largest < 1e6 else ".3g"


def subject(comparison: Findings) -> str:
    n, k = comparison.scores.shape
    protocol = f" ({comparison.protocol})" if comparison.protocol else ""
    direction = "lower" if comparison.lower_is_better else "higher"
    return f"{k} learners on {n} data sets by {comparison.metric or 'score'}{protocol}; {direction} is better"


def record(duel: Any) -> str:
    return f"{duel.wins}/{duel.ties}/{duel.losses}"


def _marked(row: Any, p: float, alpha: float) -> str:
    return p_text(p, alpha) + (" *" if row.significant else "  ")


def _pair_section(comparison: Findings, tests: Sequence[str]) -> str:
    tests = [test for test in comparison.pairs["test"].unique() if test in tests]
    rows: dict[tuple[str, str], list[str]] = {}
    for row in pd.concat(map(comparison.duels, tests)).itertuples():
        start = [row.learner, row.other, record(row)]
        rows.setdefault((row.learner, row.other), start).append(
            _marked(row, row.p_adjusted, comparison.alpha)
        )
    header = ["Learner", "Against", "W/T/L", *(f"{TITLES[test]}  " for test in tests)]
    return aligned([header, *rows.values()], right=range(2, len(header)), indent=2)


def _taken(comparison: Findings) -> list[list[str]]:
    taken = comparison.taken
    return [
        ["Data sets:", f"{listing(comparison.scores.index, 4)} (from {taken['datasets']})"],
        ["Learners:", f"{listing(comparison.scores.columns, 4)} (from {taken['learners']})"],
        ["Metric:", taken["metric"]],
        ["Direction:", taken["direction"]],
    ]


def _group_test(comparison: Findings) -> str:
    if comparison.pair_test == "nemenyi":
        return f"Nemenyi, critical difference {comparison.critical_difference:.3f}"
    return "Wilcoxon" if len(comparison.ranks) == 2 else "Wilcoxon-Holm"


def as_text(comparison: Findings) -> str:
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
        f"{subject(comparison)}\n{aligned(_taken(comparison), indent=2)}",
        "\n".join(sentences(comparison)),
        "Ranks (1 is the best; learners that share a letter do not differ significantly: "
        f"{_group_test(comparison)})\n{aligned(ranks, right=range(1, 5), indent=2)}",
        f"All learners at once (* is significant at alpha = {alpha:g})\n"
        + aligned(omnibus, right=range(1, 4), indent=2),
    ]
    if comparison.control_difference is None:
        sections.append(f"The pair (p-values)\n{paired}")
    else:
        control = _pair_section(comparison, ["bonferroni_dunn", "holm", "hommel"])
        sections += [
            f"Against the control (adjusted p-values; Bonferroni-Dunn's critical difference is "
            f"{comparison.control_difference:.3f})\n{control}",
            f"Every pair (p-values adjusted for the number of pairs; all but Nemenyi's by Holm)\n{paired}",
        ]
    if comparison.bayesian is not None:
        columns = {"learner": ("Learner", ""), "other": ("Against", "")}
        columns |= {name: (name.capitalize(), ".3f") for name in ("better", "equivalent", "worse")}
        table = text_table(comparison.bayesian, columns)
        sections.append(
            f"Bayesian signed-rank test (probabilities, with a rope of {comparison.rope:g})\n{table}"
        )
    return "\n\n".join(sections)


def as_dict(comparison: Findings) -> dict[str, Any]:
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
        "post_hoc": comparison.post_hoc,
        "better_than": comparison.better_than,
        "worse_than": comparison.worse_than,
        "rope": comparison.rope,
        "bayesian": None if comparison.bayesian is None else json_records(comparison.bayesian),
        "taken": comparison.taken,
        "omnibus": json_records(comparison.omnibus),
        "pairs": json_records(comparison.pairs),
        "left_out": json_records(comparison.left_out),
    }


def _overview(comparison: Findings) -> pd.DataFrame:
    """A row per learner, with the control's record and p-value against it."""
    table = comparison.summary().drop(columns="median")
    table.columns = ["Learner", "Mean rank", "Mean score", "Groups"]
    against = list(comparison.against_control().itertuples())
    table["W/T/L"] = table["Learner"].map({row.other: record(row) for row in against})
    p_values = {row.other: p_text(row.p_adjusted, comparison.alpha) for row in against}
    return table.assign(**{f"{TITLES[comparison.control_test]} p": table["Learner"].map(p_values)})


def _last_columns(comparison: Findings) -> str:
    return f"The last two columns are for {comparison.control} against each other learner."


def as_html(comparison: Findings) -> str:
    parts = [
        f"{subject(comparison)}.",
        comparison.conclusion,
        _overview(comparison),
        _last_columns(comparison),
    ]
    return notebook_html(*parts, comparison.bayesian)


def left_out(comparison: Findings) -> str:
    gaps = comparison.left_out
    return " " + latex_text(f"Left out: {describe_left_out(gaps, reasons=False)}.") if len(gaps) else ""


def as_latex(comparison: Findings) -> str:
    table = _overview(comparison)
    best = [(row, "Mean rank") for row in table.index[table["Mean rank"] == table["Mean rank"].min()]]
    tabular = latex_table(table, {"Mean rank": ".2f", "Mean score": _score_format(comparison)}, best)
    if max(map(len, table["Learner"])) > LONG_NAME:
        head, body = tabular.replace("{l", r"{p{0.38\linewidth}", 1).split("\\midrule\n")
        tabular = head + "\\midrule\n" + re.sub(r"(?m)^(?=.* & )", r"\\raggedright ", body)

    test = "Wilcoxon signed-ranks" if comparison.friedman_p is None else "Friedman"
    caption = (
        latex_text(f"Ranks of {subject(comparison)}.")
        + f" {test} test: ${p_statement(comparison.p, comparison.alpha)}$."
        + " Learners that share a letter do not differ significantly"
        + rf" at $\alpha = {comparison.alpha:g}$ ({_group_test(comparison)})."
        + f" {latex_text(_last_columns(comparison))}{left_out(comparison)}"
    )
    lines = [r"% Needs \usepackage{booktabs}.", r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"]
    lines += [r"\smallskip\footnotesize\setlength{\tabcolsep}{3.5pt}", tabular + r"\end{table}", ""]
    return tolerant("\n".join(lines))
