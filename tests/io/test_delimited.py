import gzip
import re

import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, DatascapeWarning, read
from datascape.io.reading import read_table

pytestmark = pytest.mark.filterwarnings("error::datascape.DatascapeWarning")

HEADER = "length,income,colour,kind\n"
ROWS = """\
1.5,1200.25,red,yes
-0.25,34000,blé,no
,950.5,red,no
4,2100,,yes
2.125,1000000,blé,yes
7.5,15.75,red,no
"""
CLEAN = HEADER + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FILLED = CLEAN.replace("\n,", "\n?,").replace(",,", ",?,")


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


def with_column(name, values, text=CLEAN):
    return "".join(f"{cell},{line}\n" for cell, line in zip([name, *values], text.splitlines(), strict=True))


def assert_clean(dataset):
    np.testing.assert_array_equal(
        dataset.X.iloc[:, :2].T,
        [[1.5, -0.25, np.nan, 4, 2.125, 7.5], [1200.25, 34000, 950.5, 2100, 1e6, 15.75]],
    )
    assert dataset.X.shape == (6, 3)
    assert dataset.X.iloc[:, 2].cat.categories.tolist() == ["blé", "red"]
    assert dataset.X.iloc[:, 2].cat.codes.tolist() == [1, 0, 1, -1, 0, 1]
    assert dataset.y.tolist() == ["yes", "no", "no", "yes", "yes", "no"]


QUIET = {
    "clean": CLEAN,
    "no last newline": CLEAN.rstrip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": FILLED.replace(",", "   "),
    "aligned columns": each_line(lambda line: "".join(f"{cell:>9}" for cell in line.split(",")), FILLED),
    "spaces and decimal commas": FILLED.replace(",", " ").replace(".", ","),
    "spaces and a title": "Table of the six things we saw\n" + FILLED.replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas in quotes": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "all quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"', FILLED),
    "title": "Our survey\n\n" + CLEAN,
    "titles with separators": "Survey, wave 2\nYear,2024\n" + CLEAN,
    "padded title": "Our survey,,,\n,,,\n" + CLEAN,
    "title as wide as the table": "Paris, Rome, Oslo, and Bern\n\n" + CLEAN,
    "comments": "# made by hand\n# twice, even\n" + CLEAN.replace("4,2100", "# aside\n4,2100"),
    "numpy header": "# " + CLEAN,
    "blank rows": each_line(lambda line: line + "\n,,,\n  "),
    "empty columns": each_line(lambda line: f",{line},,"),
    "trailing separators in rows only": HEADER + each_line(lambda line: line + ",", ROWS),
    "repeated header": CLEAN.replace("4,2100", HEADER + "4,2100"),
    "a name missing": CLEAN.replace("income", ""),
    "a name twice": CLEAN.replace("income", "length"),
    "numeric names": "0,1,2,class\n" + ROWS,
    "each row in one cell": each_line(lambda line: f'"{line}"'),
    "markdown": each_line(lambda line: f"|{line.replace(',', '|')}|", HEADER + "---,---,:---,---\n" + ROWS),
    "spaces in names and between cells": FILLED.replace(",", "  ").replace("length", "body length"),
    "no header": ROWS,
    "no header, a title": "Our survey\n" + ROWS,
    "no header, decimal commas": EUROPEAN.partition("\n")[2],
    "thousands": CLEAN.replace("1200.25", '"1,200.25"').replace("34000", '"34,000"'),
    "european thousands": EUROPEAN.replace("34000", "34.000").replace("1000000", "1.000.000"),
    "spaced thousands": EUROPEAN.replace("34000", "34\u202f000").replace("1200", "1 200"),
    "dressed numbers": CLEAN.replace("-0.25", "(0.25)").replace("950.5", "$950.50").replace("1.5", "150%"),
    "typographic minus": CLEAN.replace("-", "−"),
    **{f"gap {gap}": FILLED.replace("?", gap) for gap in ("?", "NA", "N/A", "#N/A", "NaN", "null")},
    **{
        f"numeric gap {gap}": CLEAN.replace("\n,", f"\n{gap},")
        for gap in ("-", ".", "None", "n.a.", "#DIV/0!")
    },
}
REPORTED = {
    "totals": (CLEAN + "Total,1038266.5,,\n", "line 8 .'Total'. is left out"),
    "totals in the class": (CLEAN + "14.875,1038266.5,,Total\n", "line 8"),
    "footer": (CLEAN + "\nSource: our survey, 2024\nSix rows\n", "lines 9 .* to 10"),
    "footer as wide as the table": (CLEAN + "\nBy Ann, Bo, Cy, and Di\n", "line 9"),
    "header of a bare DataFrame": ("0,1,2,3\n" + ROWS, "line 1 is taken as the header"),
    "units": (HEADER + "cm,EUR,,\n" + ROWS, "line 2 is left out"),
    "notes beside the table": (
        each_line(lambda line: line + ",,").replace("no,,", "no,,7", 1),
        "line 3, is left out",
    ),
    "dashes for units": (HEADER + "-,-,,\n" + ROWS, "line 2 is left out"),
    "row numbers": (with_column("", range(6)), "identifies the rows and is left out"),
    "saved twice by pandas": (with_column("Unnamed: 0", range(6)), "'Unnamed: 0' identifies"),
    "row names of R": (HEADER + with_column("", range(1, 7)).partition("\n")[2], "identifies"),
    "id": (with_column("PatientID", [17, 3, 99, 4, 12, 8]), "'PatientID' identifies"),
    "text id": (with_column("sample id", "abcdef"), "'sample id' identifies"),
    "dates": (with_column("seen", ["2024-01-02", "3/1/2024"] * 3), "'seen' holds dates"),
    "notes": (
        each_line(lambda line: line + ",").replace("kind,", "kind,Notes").replace("no,", "no,odd", 1),
        "notes",
    ),
}


@pytest.mark.parametrize("form", QUIET)
def test_ordinary_forms_give_the_clean_result(saved, form):
    assert_clean(read(saved(QUIET[form])))


@pytest.mark.parametrize("form", REPORTED)
def test_what_is_left_out_is_reported(saved, form):
    text, note = REPORTED[form]
    with pytest.warns(DatascapeWarning, match=f"data.csv: .*{note}"):
        assert_clean(read(saved(text)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        ("a\n1\n2\n", "one column"),
        (CLEAN.replace("2100", "oops"), "line 5: 'oops' in column 'income' is not a number.*--na"),
        (ROWS.replace("1.5", "oops"), "line 1: 'oops'"),
        ("oops,2,0\n1,3,0\n2,1,1\n4,4,1\n", "line 1: 'oops'"),
        (CLEAN.replace("7.5", "oops"), "line 7: 'oops'"),
        (CLEAN.replace("2100", "-inf"), "line 5: column 'income' has an infinite value"),
        (CLEAN.replace("4,2100,", "4,"), "line 5: 3 values, but the table has 4"),
        (CLEAN + "3.5,12", "line 8: 2 values"),
        ("1,2\n" + ROWS, "line 1: 2 values"),
        (CLEAN.replace("34000", "34,000"), "line 3: a value lies beyond"),
        (CLEAN.replace("red,no", '"red,no', 1), "line 4: a quote is not closed"),
        (CLEAN + "14.875,1038266.5,,\n", "line 8: the class 'kind' is missing.*--skip-unlabelled"),
        (CLEAN.replace("yes", "?").replace("no", "?"), "'kind' is empty"),
        (EUROPEAN.replace("7,5", "7.5"), "line 2: '1,5' .* decimal mark"),
        ("a\tc\n1,234\tx\n2,500\ty\n", "line 2: '1,234' .*--decimal"),
        ("a,c\n1,0.1\n2,0.7\n3,0.4\n", "'c' is continuous.*--label"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(saved, text, cause):
    with pytest.raises(DatascapeError, match=f"data.csv: .*{cause}"):
        read(saved(text))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN.replace("\n,", "\noops,"), {"na": "oops"}),
        (CLEAN.replace("\n,", "\n-999.0,"), {"na": [-999]}),
        (with_column("junk", [1, 2, "oops", 4, 5, 6]), {"ignore": "junk"}),
        (with_column("a", "uvwxyz", with_column("b", range(6))), {"ignore": "a,2"}),
        (CLEAN.replace(",", ":"), {"separator": ":"}),
        (CLEAN + "1,2,red,no\n\nanother;table\n", {"lines": "1-7"}),
        ('a "title\n' + HEADER + "1,2,,\n" + ROWS, {"lines": "2,4-"}),
        (CLEAN.replace("length", "[[length]]"), {"read_as": "csv"}),
        (CLEAN.encode("mac-roman"), {"encoding": "mac-roman"}),
        ("1,2,3,4\n" + ROWS, {"header": True}),
    ],
)
def test_options_settle_what_is_unclear(saved, text, options):
    assert_clean(read(saved(text), **options))


@pytest.mark.parametrize("label", ["kind", "KIND", "1", "first", 0, -4])
def test_the_class_by_name_or_position(saved, label):
    assert_clean(read(saved(each_line(lambda line: ",".join(line.rsplit(",", 1)[::-1]))), label))


@pytest.mark.parametrize(
    ("label", "cause"), [("sort", "columns are 'length'"), ("0", "from 1 to 4"), (4, "index 4")]
)
def test_a_wrong_label_says_what_there_is(saved, label, cause):
    with pytest.raises(DatascapeError, match=cause):
        read(saved(CLEAN), label)


def test_a_column_named_class_is_not_passed_over_in_silence(saved):
    assert read(saved("class,a,b\nx,1,0.5\ny,7,0.7\nx,2,0.1\n")).y.name == "class"
    with pytest.warns(DatascapeWarning, match="another is named 'class'"):
        assert read(saved("class,a,b\nx,1,u\ny,7,v\nx,2,v\n")).y.name == "b"


def test_keep_categorical_and_skip_unlabelled(saved):
    assert "id" in read(saved(with_column("id", range(6))), keep="id").X
    assert read(saved(with_column("v", [10, 2] * 3)), categorical="v").X["v"].cat.categories.tolist() == [
        "2",
        "10",
    ]
    assert (
        read(saved(with_column("v", ["NA", "EU"] * 3)), categorical="v").X["v"].tolist() == ["NA", "EU"] * 3
    )
    with pytest.warns(DatascapeWarning, match="line 8: .* left out"):
        assert_clean(read(saved(CLEAN + "1,2,red,?\n"), skip_unlabelled=True))


def test_numbers_among_words_are_nominal_and_reported(saved):
    with pytest.warns(DatascapeWarning, match="'doors' is nominal.*'more'"):
        assert read(saved(with_column("doors", [2, 4, "more"] * 2))).nominal[0]


@pytest.mark.parametrize(("text", "value"), [('a,c\n"1,234",x\n5,y\n', 1234), ("a;c\n1,234;x\n5;y\n", 1.234)])
def test_an_unclear_comma_follows_the_separator_with_a_warning(saved, text, value):
    with pytest.warns(DatascapeWarning, match="'1,234'.*--decimal"):
        assert read(saved(text)).X["a"][0] == value
    assert [read(saved(text), decimal=mark).X["a"][0] for mark in ".,"] == [1234, 1.234]


@pytest.mark.parametrize(
    "rows",
    [
        "a,u,x\nb,v,y\na,v,x\nb,u,y\na,u,y\nb,u,x\n",
        "a,u,x\na,u,x\nb,v,y\nb,v,y\nb,v,y\nb,v,y\n",
        "q,r,x\nb,v,y\na,v,x\nb,u,y\na,u,y\nb,u,x\n",
        "?,?,x\n1,5,y\n7,3,x\n2,2,y\n9,1,y\n4,4,x\n",
        ",3,x\n1,,y\n7,3,x\n2,2,y\n9,1,y\n4,4,x\n",
        "0,1,0\n1,5,1\n7,3,0\n2,2,1\n9,1,1\n4,4,0\n",
        "3,1,rest\n1,5,1\n7,3,1\n2,2,1\n9,1,1\n4,4,rest\n",
        "low,1,x\nlow,5,y\nhigh,3,x\nlow,2,y\nhigh,1,y\naverage,4,x\n",
    ],
)
def test_no_row_is_lost_as_a_header_or_a_total(saved, rows):
    assert len(read(saved(rows))) == 6
    named = read(saved("one,two,three\n" + rows))
    assert (len(named), list(named.X)) == (6, ["one", "two"])


def test_windows_text_is_read_and_other_code_pages_are_never_garbled(saved):
    with pytest.warns(DatascapeWarning, match="Windows-1252, as in 'blé'; --encoding"):
        assert_clean(read(saved(CLEAN.encode("cp1252"))))
    for encoding, labels in (("cp1251", ["да", "нет"]), ("cp932", ["犬", "猫"]), ("cp932", ["陽性", "陰性"])):
        path = saved("size,kind\n1.5,{0}\n2,{1}\n7,{0}\n".format(*labels).encode(encoding))
        with pytest.raises(DatascapeError, match="--encoding"):
            read(path)
        assert read(path, encoding=encoding).y[:2].tolist() == labels


def test_a_row_of_sums_with_no_word_is_left_out(saved):
    with pytest.warns(DatascapeWarning, match="line 6 holds the sums"):
        assert len(read(saved("a,c\n1.5,1\n7,0\n2,1\n4,0\n14.5,2\n"))) == 4


def test_read_table_has_no_class_or_id_logic(saved):
    with pytest.warns(DatascapeWarning, match="Average"):
        table = read_table(saved("Scores\n\nid;A;B\nzoo;0,5;NA\n7;0,25;80%\niris;;\nAverage;0,4;0,8\n"))
    expected = pd.DataFrame(
        {"id": ["zoo", "7", "iris"], "A": [0.5, 0.25, np.nan], "B": [np.nan, 0.8, np.nan]}
    )
    pd.testing.assert_frame_equal(table, expected)


@pytest.mark.parametrize("name", ["red", "Doe, J"])
def test_decimal_commas_do_not_pass_for_the_separator_among_text(saved, name):
    rows = "".join(f"{number},5;{name};big;old;{number % 2}\n" for number in range(8))
    assert read(saved("a;b;c;d;e\n" + rows)).X["a"].tolist() == [number + 0.5 for number in range(8)]


def test_the_lines_that_a_warning_offers_keep_the_row(saved):
    path = saved("Survey\nsize,level,kind\ncm,,\n1.5,low,x\n7,high,y\n2,low,x\n4,Total,y\n")
    with pytest.warns(DatascapeWarning) as caught:
        assert len(read(path)) == 3
    assert [re.search(r"--lines (\S+)", str(warning.message))[1] for warning in caught] == ["2-", "2,4-"]
    assert read(path, lines="2,4-").X["level"].tolist() == ["low", "high", "low", "Total"]


@pytest.mark.parametrize("lines", ["", "0-", "5-3", "top"])
def test_wrong_lines_are_refused(saved, lines):
    with pytest.raises(DatascapeError, match="--lines takes numbers"):
        read(saved(CLEAN), lines=lines)


def test_lines_past_the_end_hold_no_rows(saved):
    with pytest.raises(DatascapeError, match="has no rows"):
        read(saved(HEADER.strip()), lines="2-")
