"""Every score of a comparison as a LaTeX table that fits a page's width and runs over several pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from math import ceil
from typing import NamedTuple

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.plots.panels import wrapped
from datascape.reports.comparison import left_out, record, subject
from datascape.reports.latex import latex_text, tolerant
from datascape.stats.findings import Findings

# In points: the width of the article class's text, and the least space beside a column.
_PAGE = 345
_PADDING = 1.5
# Upper bounds in ems on the letters of Computer Modern at 7 points, where it is widest.
_EMS = {"MWm@%&#": 1.15, "ABCDEFGHKNOPQRTUVXYZLw+<>=±": 0.9, "il.,:;!'| ": 0.38, "fjtrsI()[]-": 0.46}


class _Style(NamedTuple):
    points: int
    dataset_letters: int  # on one line of a name
    learner_letters: int
    stacked: bool = False  # a spread stands below its mean
    tight: bool = False  # a spread drops its leading zero, and wins, ties and losses have a line each


# From the best to the narrowest.
_STYLES = (
    _Style(9, 26, 14),
    _Style(8, 22, 12),
    _Style(7, 18, 10),
    _Style(8, 18, 8, stacked=True),
    _Style(7, 14, 8, stacked=True),
    _Style(7, 14, 8, stacked=True, tight=True),
    _Style(6, 14, 8, stacked=True, tight=True),
)


@dataclass(frozen=True)
class _Cell:
    lines: Sequence[str]
    bold: bool = False

    @cached_property
    def ems(self) -> float:
        def width(letter: str) -> float:
            other = 0.57 if letter in "0123456789/aceoz" else 0.64 if letter.isascii() else 1.0
            return next((ems for letters, ems in _EMS.items() if letter in letters), other)

        bolder = 0.08 * len(self.lines[0].partition("±")[0]) if self.bold else 0
        return max(sum(map(width, line)) for line in self.lines) + bolder

    def latex(self, placing: str) -> str:
        """`placing` aligns several lines, as "[t]{@{}l@{}}". Only a mean is bold, not its spread."""
        lines = [latex_text(line) for line in self.lines]
        if self.bold:
            mean, sign, spread = lines[0].partition("±")
            lines[0] = rf"\textbf{{{mean}}}{sign}{spread}"
        text = r"\\".join(lines).replace("±", r"\ensuremath{\pm}").replace("−", r"\ensuremath{-}")
        return text if len(lines) == 1 else rf"\begin{{tabular}}{placing}{text}\end{{tabular}}"


def _name(name: str, letters: int) -> _Cell:
    return _Cell(wrapped(name, letters).splitlines())


def _number_format(scores: pd.DataFrame) -> str:
    largest = scores.abs().max(axis=1)
    if largest.median() < 0.01 or largest.max() >= 1e5:
        return ".3g"
    return ".3f" if largest.median() < 10 else ".2f"


def _columns(comparison: Findings, style: _Style) -> list[list[_Cell]]:
    """The column of names, then one for each learner: its header, its scores, its rank and its record."""
    scores, ranks, spec = comparison.scores, comparison.ranks, _number_format(comparison.scores)
    best = scores.eq(scores.min(axis=1) if comparison.lower_is_better else scores.max(axis=1), axis=0)
    records = {row.other: record(row) for row in comparison.against_control().itertuples()}

    def score(mean: float, sd: float, bold: bool) -> _Cell:
        parts = [format(mean + 0.0, spec).replace("-", "−")]
        if pd.notna(sd):
            parts.append(f"±{sd:{spec}}".replace("±0.", "±." if style.tight else "±0."))
        return _Cell(parts if style.stacked else ["".join(parts)], bold)

    def tally(text: str) -> _Cell:
        return _Cell(text.split("/") if style.tight else [text])

    names = [_name(name, style.dataset_letters) for name in ("Data set", *scores.index, "Mean rank")]
    return [[*names, tally("W/T/L")]] + [
        [
            _name(learner, style.learner_letters),
            *map(score, scores[learner], comparison.spreads[learner], best[learner]),
            _Cell([f"{rank:.2f}"], rank == ranks.min()),
            tally(records.get(learner, "")),
        ]
        for learner, rank in ranks.items()
    ]


def _padding(columns: Sequence[Sequence[_Cell]], style: _Style) -> float:
    """The space that the page leaves beside each column. At 6 points, letters are wider for their size."""
    width = max(style.points, 6.5) * sum(max(cell.ems for cell in column) for column in columns)
    return (_PAGE - width) / (2 * len(columns) - 2)


def _longtable(columns: Sequence[Sequence[_Cell]], style: _Style, caption: str) -> list[str]:
    def line(cells: Sequence[_Cell], place: str) -> str:
        sides = "l" + "r" * (len(cells) - 1)
        texts = (
            cell.latex(f"[{place}]{{@{{}}{side}@{{}}}}") for cell, side in zip(cells, sides, strict=True)
        )
        return " & ".join(texts) + r" \\"

    header, *body, rank, records = zip(*columns, strict=True)
    head = [r"\toprule", line(header, "b"), r"\midrule"]
    space = r" \addlinespace[2pt]" if any(len(cell.lines) > 1 for cells in body for cell in cells) else ""
    padding = min(6, _padding(columns, style) - 0.05)
    return [
        rf"\fontsize{{{style.points}}}{{{style.points + 1.5}}}\selectfont",
        rf"\setlength{{\tabcolsep}}{{{padding:.1f}pt}}",
        rf"\begin{{longtable}}{{@{{}}l{'r' * (len(columns) - 1)}@{{}}}}",
        *(rf"{caption} \\", *head, r"\endfirsthead"),
        *(r"\caption[]{Continued.} \\", *head, r"\endhead"),
        *(r"\bottomrule", r"\endfoot"),
        *(line(cells, "t") + space for cells in body),
        *(r"\midrule", line(rank, "t") + "*", line(records, "t")),
        r"\end{longtable}",
    ]


def _fitted(comparison: Findings) -> tuple[_Style, list[list[list[_Cell]]]]:
    """The fewest tables among which the learners' columns fit the page, in the best style that does it."""
    k, columns = len(comparison.ranks), cache(lambda style: _columns(comparison, style))
    for count, style in product(range(1, k + 1), _STYLES):
        (names, *learners), size = columns(style), ceil(k / count)
        tables = [[names, *learners[start : start + size]] for start in range(0, k, size)]
        if all(_padding(table, style) >= _PADDING for table in tables):
            break
    return style, tables


def _caption(comparison: Findings, label: str | None) -> str:
    if label and not re.fullmatch(r"[\w:.-]+", label, re.ASCII):
        raise DatascapeError(f"a LaTeX label may hold letters, digits and : . - _, unlike {label!r}")
    folds = (
        r" Mean $\pm$ standard deviation over the folds." if comparison.spreads.notna().any(axis=None) else ""
    )
    said = (
        f"Scores of {latex_text(subject(comparison))}.{folds} "
        "The best on each data set, before rounding, is in bold. "
        f"W/T/L: the wins, ties and losses of {latex_text(comparison.control)} against each other learner."
    )
    return rf"\caption{{{said}{left_out(comparison)}}}" + (rf"\label{{{label}}}" if label else "")


def score_table(comparison: Findings, label: str | None = None) -> str:
    style, (first, *more) = _fitted(comparison)
    lines = [r"% Needs \usepackage{booktabs,longtable}.", r"\begingroup\setlength{\LTcapwidth}{\linewidth}"]
    lines += _longtable(first, style, _caption(comparison, label))
    for table in more:
        lines += [r"\addtocounter{table}{-1}", *_longtable(table, style, r"\caption[]{More learners.}")]
    return tolerant("\n".join([*lines, r"\endgroup", ""]))
