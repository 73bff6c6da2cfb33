"""Tables 3.1 and 3.2: what each measure means, and how its cost grows."""

import time
from collections.abc import Sequence

import numpy as np
import pandas as pd

from datascape._utils.streams import stream
from datascape.measures.dispatch import compute
from datascape.measures.inputs import check_settings
from datascape.measures.problem import Problem
from datascape.measures.registry import MEASURES, THESIS_MEASURES
from datascape.measures.threads import one_blas_thread
from datascape.reports.latex import latex_text
from datascape.thesis.typesetting import Float, cells, header_line, spaced

# The worst case for n prepared rows, m attributes and c classes; k = min(n, m), and S is one SVM's cost.
BOUNDS = {
    **dict.fromkeys(["F1", "F2", "F3"], "c n m"),
    **dict.fromkeys(["F1v", "F4"], "c n m k"),
    **dict.fromkeys(["L1", "L2", "L3"], "c (S + n m)"),
    "N1": "n^2 m log n",  # Borůvka's algorithm may search in each of its log n rounds
    **dict.fromkeys(["N2", "N3", "N4", "T1"], "n^2 m"),
    "T2": "1",
}
# Each series runs at the other's second size.
ROWS = (1000, 2000, 4000, 8000)
ATTRIBUTES = (8, 16, 32, 64)
_LEAST_SECONDS, _LEAST_CALLS = 0.005, 2


def summary_table() -> pd.DataFrame:
    abouts = {name: MEASURES[name] for name in THESIS_MEASURES}
    rows = [(name, about.group, about.meaning, *about.bounds, about.harder) for name, about in abouts.items()]
    return pd.DataFrame(rows, columns=["measure", "family", "meaning", "least", "greatest", "harder"])


def summary_latex(table: pd.DataFrame) -> Float:
    ends = table[["least", "greatest"]].to_numpy()
    ranges = [rf"$[{low:g}, \infty)$" if np.isinf(high) else f"$[{low:g}, {high:g}]$" for low, high in ends]
    shown = table.assign(family=table["family"].mask(table["family"].duplicated(), ""), range=ranges)
    rows = cells(
        shown[["family", "measure", "meaning", "range", "harder"]], str.capitalize, "", latex_text, ""
    )
    header = [header_line("Family", "", "Meaning", "Range", "Hard if")]
    return Float("The 14 complexity measures.", "lllll", header, spaced(rows, table["family"]))


def exponent(sizes: Sequence[int], seconds: Sequence[float]) -> float:
    """The power of the size that the times follow best: the slope of a line through both logarithms."""
    return float(np.polyfit(np.log(sizes), np.log(seconds), 1)[0])


def _seconds(problem: Problem, name: str) -> float:
    """The mean CPU time of a call."""
    calls, spent, start = 0, 0.0, time.process_time()
    while calls < _LEAST_CALLS or spent < _LEAST_SECONDS:
        compute(problem, [name])
        calls, spent = calls + 1, time.process_time() - start
    return spent / calls


def _gaussian_problem(rows: int, attributes: int, random_state: int) -> Problem:
    """Two normal classes whose means are two standard deviations apart, whatever the size."""
    labels = np.arange(rows) % 2
    table = stream(random_state, "costs").normal(size=(attributes, rows)) + labels * 2 / np.sqrt(attributes)
    settings = check_settings("range", "overlap", "class", C=0.05, random_state=0)
    return Problem(table, np.zeros(attributes, bool), labels, settings)


def cost_table(
    random_state: int = 0, rows: Sequence[int] = ROWS, attributes: Sequence[int] = ATTRIBUTES
) -> pd.DataFrame:
    """A timing table: its numbers differ from run to run."""
    by_rows, by_attributes = [(n, attributes[1]) for n in rows], [(rows[1], m) for m in attributes]
    seconds = {}
    with one_blas_thread(True):
        compute(_gaussian_problem(*by_rows[0], random_state), THESIS_MEASURES)  # loads the kernels
        for size in dict.fromkeys(by_rows + by_attributes):
            problem = _gaussian_problem(*size, random_state)
            seconds[size] = {name: _seconds(problem, name) for name in THESIS_MEASURES}
    table = [
        {
            "measure": name,
            "bound": BOUNDS[name],
            "rows": rows[1],
            "attributes": attributes[1],
            "milliseconds": 1000 * seconds[by_rows[1]][name],
            "rows_exponent": exponent(rows, [seconds[size][name] for size in by_rows]),
            "attributes_exponent": exponent(attributes, [seconds[size][name] for size in by_attributes]),
            "rows_tried": f"{rows[0]:,} to {rows[-1]:,}",
            "attributes_tried": f"{attributes[0]:,} to {attributes[-1]:,}",
        }
        for name in THESIS_MEASURES
    ]
    return pd.DataFrame(table).round(4)


def cost_latex(table: pd.DataFrame) -> Float:
    shown = table[["measure", "bound", "milliseconds", "rows_exponent", "attributes_exponent"]]
    shown = shown.assign(bound="$O(" + shown["bound"].str.replace("log", r"\log") + ")$")
    rows = cells(shown, "", "", ".3f", lambda power: f"${power:z.1f}$")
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
    return Float(caption, "llrrr", header, spaced(rows, table["measure"].str[0]))
