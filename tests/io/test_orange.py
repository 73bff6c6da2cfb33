import numpy as np
import pytest

from datascape import DatascapeError, DatascapeWarning, read

pytestmark = pytest.mark.filterwarnings("error::datascape.DatascapeWarning")

NAMES = "kind\tsize\tgrade\n"
ROWS = "x\t1.5\t10\ny\t~\t2\nx\t4\t2\ny\t0.5\t10\n"


@pytest.mark.parametrize(
    "text",
    [
        NAMES + "discrete\tcontinuous\tdiscrete\nclass\t\t\n" + ROWS,
        NAMES + "d\tc\td\nc\n" + ROWS,
        NAMES + "x y\tc\t2 10\nclass\tunit=cm\n" + ROWS,
        NAMES + "\t\td\nclass\t\t\n" + ROWS,
        "A title\n" + (NAMES + "d\tc\td\nclass\t\t\n" + ROWS).replace("\t", ","),
        "cD#kind\tsize\tD#grade\n" + ROWS.replace("~", "?"),
    ],
)
def test_types_and_the_class_as_declared(saved, text):
    dataset = read(saved(text))
    assert (dataset.y.name, dataset.y.tolist()) == ("kind", list("xyxy"))
    np.testing.assert_array_equal(dataset.X["size"], [1.5, np.nan, 4, 0.5])
    assert dataset.X["grade"].cat.categories.tolist() == ["2", "10"]


@pytest.mark.parametrize("flags", ["\t\t\n", ""])
def test_without_flags_the_class_is_last(saved, flags):
    dataset = read(saved(NAMES + "d\tc\td\n" + flags + ROWS))
    assert (dataset.y.name, len(dataset)) == ("grade", 4)


@pytest.mark.parametrize(
    "column", ["c\nclass\t\tmeta", "c\nclass\t\ti", "c\nclass\t\tweight", "string\nclass"]
)
def test_flagged_columns_are_left_out_unless_kept(saved, column):
    path = saved(f"{NAMES}d\tc\t{column}\n{ROWS}")
    with pytest.warns(DatascapeWarning, match="'grade' .* is left out"):
        assert list(read(path).X) == ["size"]
    assert list(read(path, keep="grade").X) == ["size", "grade"]


def test_listed_values_keep_their_order(saved):
    dataset = read(saved("a\tb\nlow very\\ high none\td\n\tclass\nvery high\tx\nlow\ty\n"))
    assert dataset.X["a"].cat.categories.tolist() == ["low", "very high", "none"]


def test_two_classes_need_a_choice(saved):
    with pytest.raises(DatascapeError, match="'kind', 'grade'.*--label"):
        read(saved(NAMES + "d\tc\td\nclass\t\tclass\n" + ROWS))


def test_letters_that_are_data_stay_data(saved):
    assert len(read(saved("cap,stem,kind\nc,s,d\nc,m,i\nx,s,d\nx,m,i\nc,s,i\n"))) == 5
    assert list(read(saved("D#4,E4,kind\n1,5,x\n7,2,y\n")).X) == ["D#4", "E4"]


def test_read_as_settles_whether_letters_are_types(saved):
    rows = "x,e\nx,p\ny,e\ny,p\n"
    assert len(read(saved("cap,class\ns,d\n" + rows), read_as="csv")) == 5
    assert len(read(saved("cap,class\nd,d\nd,e\n" + rows), read_as="orange")) == 5
