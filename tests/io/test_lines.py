from dataclasses import replace

import pandas as pd
import pytest

import datascape
from datascape.io.reading import read_as_written

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


@pytest.mark.parametrize(
    ("text", "options", "lines"),
    [
        ("1,2,a\n3,4,b\n5,6,a\n", {}, [1, 2, 3]),
        ("Survey of 2020\r\n\r\nx,z,class\r\n1,2,a\r\n# checked\r\n\r\n3,4,b\r\n5,6,a\r\n", {}, [4, 7, 8]),
        ('sep=;\nx;kind;class\n1;"two\nlines";a\n3;u;b\n5;u;a\n', {}, [3, 5, 6]),
        ("x,z,class\n1,2,a\n7,8,\nx,z,class\n3,4,b\n5,6,a\n", {"skip_unlabelled": True}, [2, 5, 6]),
        ("x,z,class\n1,2,a\n7,8,b\n3,4,b\n5,6,a\n", {"lines": "1-2,4-"}, [2, 4, 5]),
        ("x\tclass\nc\td\n\tclass\n1\ta\n3\tb\n5\ta\n", {}, [4, 5, 6]),
        (
            "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n1,a\n% b\n\n3,b\n{0 5}\n",
            {},
            [5, 8, 9],
        ),
    ],
)
def test_a_row_knows_its_line(tmp_path, text, options, lines):
    (tmp_path / "set.txt").write_bytes(text.encode())
    dataset = datascape.read(tmp_path / "set.txt", **options)
    assert dataset.X.iloc[:, 0].tolist() == [1, 3, 5] and dataset.lines.tolist() == lines


def test_parquet_counts_rows_and_lines_follow_them(tmp_path):
    pd.DataFrame({"x": [1, 7, 3, 5], "class": ["a", None, "b", "a"]}).to_parquet(tmp_path / "set.parquet")
    dataset = datascape.read(tmp_path / "set.parquet", skip_unlabelled=True)
    assert dataset.lines.tolist() == [1, 3, 4] and dataset.take([2, 0]).lines.tolist() == [4, 1]
    assert replace(dataset, X=dataset.X[:2], y=dataset.y[:2]).lines is None


def test_rows_as_written_stand_at_their_lines(saved):
    path = saved("Survey\n\nid;share;class\n007;12,5%;a\n\n8;NA;b\n")
    written = read_as_written(path, label="class", separator=";")
    assert written.loc[datascape.read(path).lines].to_numpy().tolist() == [
        ["007", "12,5%", "a"],
        ["8", "NA", "b"],
    ]
