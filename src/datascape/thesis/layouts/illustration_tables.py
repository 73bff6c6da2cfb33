"""The LaTeX of the tables that explain the measures and describe the collections."""

from collections.abc import Callable, Sequence
from math import ceil, isinf

import pandas as pd

from datascape.reports.latex import latex_text
from datascape.thesis.typesetting import ROWS_PER_PAGE, five_wide, floats, header_line, measure_rows


def _nothing(columns: int, reason: str) -> list[list[str]]:
    return [[rf"\multicolumn{{{columns}}}{{@{{}}l}}{{{reason}}}"]]


def _spaced(rows: Sequence[list[str]], groups: pd.Series) -> list[list[str]]:
    """The rows, with a little space wherever the group changes."""
    starts = groups.ne(groups.shift()) & groups.shift().notna()
    return [line for row, start in zip(rows, starts, strict=True) for line in ([[], row] if start else [row])]


def _summary(table: pd.DataFrame) -> str:
    rows = [
        [
            "" if repeated else family.capitalize(),
            name,
            latex_text(meaning),
            rf"$[{least:g}, \infty)$" if isinf(greatest) else f"$[{least:g}, {greatest:g}]$",
            harder,
        ]
        for (name, family, meaning, least, greatest, harder), repeated in zip(
            table.itertuples(index=False), table["family"].duplicated(), strict=True
        )
    ]
    header = [header_line("Family", "", "Meaning", "Range", "Hard if")]
    return floats("table-3-1", "The 14 complexity measures.", "lllll", header, _spaced(rows, table["family"]))


def _costs(table: pd.DataFrame) -> str:
    def signed(value: float) -> str:
        return f"${round(value, 1) + 0.0:.1f}$"

    rows = [
        [
            row["measure"],
            f"$O({row['bound']})$".replace("log", r"\log"),
            f"{row['milliseconds']:.3f}",
            signed(row["rows_exponent"]),
            signed(row["attributes_exponent"]),
        ]
        for row in table.to_dict("records")
    ]
    header = [
        header_line("", "", "", r"\multicolumn{2}{c}{Measured exponent}"),
        r"\cmidrule{4-5}",
        header_line("Measure", "Worst case", "CPU time (ms)", "of $n$", "of $m$"),
    ]
    first = table.iloc[0]
    caption = (
        "The cost of each measure in datascape, once the data are scaled, for $n$ instances, $m$ attributes "
        r"and $c$ classes; $k = \min(n, m)$, and $S$ is the cost of fitting one linear SVM. Times are for "
        f"two normal classes with $n$ = {first['rows']:,} and $m$ = {first['attributes']:,}, on one thread. "
        f"The exponents are fitted over $n$ = {first['rows_tried']} and $m$ = {first['attributes_tried']}."
    )
    return floats("table-3-2", caption, "llrrr", header, _spaced(rows, table["measure"].str[0]))


def _boards(table: pd.DataFrame) -> str:
    rows = [
        [name, str(squares), f"{size:,}", str(attributes), f"{density:.1f}", f"{most:.2f}", f"{least:.2f}"]
        for name, squares, size, attributes, density, most, least in table.itertuples(index=False)
    ]
    header = [
        header_line("Data set", "Squares", r"\#Inst", r"\#Att", r"\#Inst per square", r"\%Maj", r"\%Min")
    ]
    caption = (
        r"The Checkerboard collection: instances (\#Inst), attributes (\#Att), and the shares of the larger "
        r"(\%Maj) and the smaller class (\%Min). Every board has two classes, real attributes and no gaps."
    )
    return floats("table-5-4", caption, "l" + "r" * 6, header, _spaced(rows, table["squares"]))


def _board_measures(table: pd.DataFrame) -> str:
    alignment, header, rows = measure_rows(table)
    caption = (
        "Complexity measures of the Checkerboard collection. A name gives the squares and the instances."
    )
    spaced = _spaced(rows, table["dataset"].str.partition("-")[0])
    return floats("table-a-4", caption, alignment, header, spaced)


def _customary(table: pd.DataFrame) -> str:
    rows = [
        [problem, str(papers), latex_text(name), f"{attributes:,}", f"{size:,}"]
        for problem, papers, name, attributes, size in table.itertuples(index=False)
    ]
    caption = (
        "The classical experimental framework: those of the thirty most used problems that this run holds, "
        r"with the number of papers that use each in the survey of Maci\`a (2011, Figure 2.1), and the "
        r"attributes (\#Attr) and instances (\#Inst) of the run's file."
    )
    header = [header_line("Problem", "Papers", "Data set", r"\#Attr", r"\#Inst")]
    return floats("table-6-2", caption, "lrlrr", header, rows or _nothing(5, "This run holds none of them."))


def _characteristics(table: pd.DataFrame) -> str:
    rows = [
        [latex_text(name), *(f"{count:,}" for count in values[:6]), *(f"{share:.2f}" for share in values[6:])]
        for name, *values in table.itertuples(index=False)
    ]
    counts = (rf"\#{name}" for name in ("Cl", "Inst", "Att", "Real", "Int", "Nom"))
    header = [
        header_line(*[""] * 7, r"\multicolumn{3}{c}{Missing (\%)}", "", ""),
        r"\cmidrule{8-10}",
        header_line("Data set", *counts, "Inst", "Att", "Val", r"\%Maj", r"\%Min"),
    ]
    caption = (
        r"Extrinsic characteristics of the UCI collection: classes (\#Cl), instances (\#Inst) and attributes "
        r"(\#Att), which are real, integer or nominal; the shares of instances and of attributes with a "
        r"missing value, and of values that are missing; and the shares of the larger (\%Maj) and the "
        r"smaller class (\%Min). An attribute counts as integer if all its known values are whole."
    )
    return floats("table-a-1", caption, "l" + "r" * 11, header, rows)


def _published(table: pd.DataFrame) -> str:
    name, caption = "table-a-2-published", "Our measures above those in the DCoL manual "
    caption += r"(Orriols-Puig, Maci\`a and Ho, 2010; in italics, under its name for the problem)"
    if table.empty:
        reason = "Nothing was published for this run's data under its settings."
        return floats(name, caption + ".", "l", [header_line("Data set")], _nothing(1, reason))
    rows = []
    for dataset, own in table.groupby("dataset", sort=False):
        ours = zip(map(five_wide, own["ours"]), own["agrees"], strict=True)
        theirs = ("$-$1" if value == -1 else five_wide(value) for value in own["published"])
        rows += [
            [latex_text(dataset), *(text if agrees else rf"\underline{{{text}}}" for text, agrees in ours)],
            [rf"\textit{{{text}}}" for text in (rf"\ {latex_text(own['published_as'].iloc[0])}", *theirs)],
        ]
    agreeing = table.groupby("measure", sort=False)["agrees"]
    rows += [[r"\midrule Agreeing", *map(str, agreeing.sum())], ["Compared", *map(str, agreeing.size())]]
    # An even number of rows on each page keeps a problem's two together.
    rows += [[]] * (-len(rows) % (2 * ceil(len(rows) / ROWS_PER_PAGE)))
    caption += (
        f", both with scaling ``{table['scaling'].iloc[0]}'' and the nominal metric "
        f"``{table['nominal'].iloc[0]}''. Only problems with the same rows are compared, though their order "
        r"may differ and so break ties otherwise. Ours is underlined if it is off by more than both 0.0015 "
        r"and 0.2\%, and for the random L3 and N4 also by three standard errors. The manual's F1v is known "
        "to be wrong on scaled attributes."
    )
    header = [header_line("Data set", *agreeing.sum().index)]
    return floats(name, caption, "l" + "r" * agreeing.ngroups, header, rows, points=6)


TABLES: dict[str, Callable[[pd.DataFrame], str]] = {
    "table-3-1": _summary,
    "table-3-2": _costs,
    "table-5-4": _boards,
    "table-6-2": _customary,
    "table-a-1": _characteristics,
    "table-a-2-published": _published,
    "table-a-4": _board_measures,
}
