"""Groups and time as the user gives them, and new rows in the form of the training rows."""

import io

import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, DatascapeWarning, read
from datascape.io.dataset import as_dataset
from datascape.io.reading import read_like

pytestmark = pytest.mark.filterwarnings("error::datascape.DatascapeWarning")

TEXT = """\
size,who,class,seen
1.5,007,x,13/01/1970
2.5,7,y,02/01/1970
0.5,007,x,03/01/1970
4,12,y,04/01/1970
"""
DAYS = [12, 1, 2, 3]
FRAME = pd.read_csv(io.StringIO(TEXT), dtype={"who": str})


def test_groups_and_time_are_no_attributes_and_follow_their_rows(saved):
    X, y = FRAME.drop(columns="class"), FRAME["class"]
    for dataset in (
        read(saved(TEXT), group="who", time="last"),
        as_dataset(X, y, groups="who", time="seen"),
        as_dataset(read(saved(TEXT), ignore=["who", "seen"]), groups="who", time=X["seen"]),
    ):
        assert (list(dataset.X), dataset.y.name, list(dataset.given)) == (["size"], "class", list(X))
        assert (dataset.groups.tolist(), (dataset.time / 86400).tolist()) == ([0, 1, 0, 2], DAYS)
        assert [finding.kind for finding in dataset.findings] == ["groups", "time"]
        part = dataset.take(np.array([3, 0]))
        assert (part.groups.tolist(), part.time[1], part.spare["who"].tolist()) == (
            [2, 0],
            12 * 86400,
            ["12", "007"],
        )
    stated = as_dataset(dataset, independent=True)
    assert stated.independent and (stated.groups, stated.time, stated.findings) == (None, None, ())


def test_groups_and_time_may_be_arrays():
    dataset = as_dataset(FRAME[["size"]], FRAME["class"], groups=list("baba"), time=np.array(DAYS))
    assert (dataset.groups.tolist(), dataset.time.tolist()) == ([0, 1, 0, 1], DAYS)
    with pytest.raises(DatascapeError, match="groups must .* each of the 4 rows"):
        as_dataset(FRAME[["size"]], FRAME["class"], groups=[1, 2])


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (TEXT.replace(",12,", ",,"), {"group": "who"}, "line 5: 'who' is missing .* its group"),
        (TEXT.replace("02/01/1970", "?"), {"time": "seen"}, "line 3: 'seen' is missing .* its time"),
        (TEXT.replace("02/01/1970", "soon"), {"time": "seen"}, "line 3: 'soon' in column 'seen' is no date"),
        (TEXT.replace("13/", "11/"), {"time": "seen"}, "day or the month first.*--date-format"),
        (TEXT, {"group": "patient"}, "no column 'patient'"),
        (TEXT, {"group": "class", "label": "class"}, "both the class and the groups"),
        (TEXT, {"group": "who", "independent": True}, "both be independent and have groups"),
    ],
)
def test_groups_and_time_that_cannot_serve(saved, text, options, cause):
    with pytest.raises(DatascapeError, match=cause):
        read(saved(text), **options)


TRAINING = "id,share,age,doors,town,seen,class\n" + "".join(
    f"{row},{row % 7}%,{-9999 if row == 3 else 20 + row % 9},{['2', '4', 'more'][row % 3]},"
    f"{['Oslo', 'Rome'][row % 2]},{row + 1:02}/01/1970,{'xy'[row % 5 < 2]}\n"
    for row in range(24)
)


def test_new_rows_are_read_as_the_training_rows_were(saved):
    with pytest.warns(DatascapeWarning):
        like = read(saved(TRAINING), keep="seen")
    for rows in (saved(TRAINING), pd.read_csv(saved(TRAINING)), like.X):
        pd.testing.assert_frame_equal(read_like(rows, like), like.X)
    pd.testing.assert_frame_equal(read_like(saved(TRAINING.partition("\n")[2]), like, header=False), like.X)
    one = "town,seen,doors,age,share,class\n OSLO,02/01/1970,4,-9999,-,\n"
    for rows in (saved(one), pd.read_csv(saved(one))):
        new = read_like(rows, like)
        assert new.dtypes.equals(like.X.dtypes)
        assert new.fillna({"share": -1, "age": -1}).iloc[0].tolist() == [-1, -1, "4", "Oslo", 86400]
    assert read_like(saved(one.replace("OSLO", "Bern")), like)["town"].tolist() == ["Bern"]
    with pytest.raises(DatascapeError, match="lack the columns 'age'"):
        read_like(saved(one.replace("age", "years")), like)
    with pytest.raises(DatascapeError, match="line 2: 'old' in column 'age' is not a number"):
        read_like(saved(one.replace("-9999", "old")), like)


def test_new_rows_with_no_header_may_have_the_class_where_it_was(saved):
    like = read(path := saved("x,1.5,7\ny,2,3\nx,4,1\n"), label=0)
    pd.testing.assert_frame_equal(read_like(path, like), like.X)
    pd.testing.assert_frame_equal(read_like(saved("1.5,7\n"), like), like.X[:1])
