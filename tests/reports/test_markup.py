import numpy as np
import pandas as pd
import pytest

from datascape.io.spreadsheet import csv_table
from datascape.reports.latex import latex_table, latex_text


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("50% of a_b & #1", r"50\% of a\_b \& \#1"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[a]\n\n*b", "{[}a] {*}b"),
    ],
)
def test_text_stays_text_in_latex(text, escaped):
    assert latex_text(text) == escaped


def test_latex_table():
    table = pd.DataFrame({"set_name": ["a-b", "c"], "rows": [1200, 3], "score": [-0.5, np.nan]})
    assert latex_table(table).splitlines() == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"set\_name & rows & score \\",
        r"\midrule",
        r"a-b & 1200 & $-$0.500 \\",
        r"c & 3 & -- \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_csv_keeps_every_digit_and_runs_no_formula():
    table = pd.DataFrame({"@name": ["=1+1", "a,b", "-1"], "value": [-1 / 3, np.nan, 2.0]})
    assert csv_table(table) == f"'@name,value\n'=1+1,{-1 / 3!r}\n\"a,b\",\n-1,2.0\n"
