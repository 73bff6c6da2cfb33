import pytest

from datascape.thesis.contest._predictions import read_predictions

CLASSES = [2, 1, 1, 2, 2]


def lines(pattern, header="", start=0):
    return header + "".join(pattern.format(at + start, label) + "\n" for at, label in enumerate(CLASSES))


def read(tmp_path, content, count=5):
    path = tmp_path / "S2-001.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_predictions(path, count, 2)


SAVED = {
    "bare": lines("{1}"),
    "header": lines("{1}", "my guess\n") + "\n\n",
    "windows": lines("{1}\r", "\ufeffclass\r\n"),
    "utf-16": lines("{1}", "class\n").encode("utf-16"),
    "floats": lines("{1}.0"),
    "decimal commas": lines("{1},0", "class\n"),
    "numpy": lines("{1}.000000000000000000e+00", "# predicted\n"),
    "scipy": lines("b'{1}'"),
    "pandas": lines("{},{}", ",0\n"),
    "pandas without index": lines("{1}", "0\n"),
    "pandas without header": lines("{},{}"),
    "pandas saved twice": lines("{0},{0},{1}", ",Unnamed: 0,y\n"),
    "R": lines('"{}","{}"', '"","x"\n', 1),
    "R, semicolons": lines('"{}";{},0', '"";"x"\n', 1),
    "R, table": lines('"{}" "{}"', '"x"\n', 1),
    "weka": lines("{0},1:?,{1}:{1},,1", "inst#,actual,predicted,error,prediction\n", 1),
    "test file filled in": lines("0.{}5,v1,{}", "x1,x2,class\n"),
    "test file with a new column": lines("0.{}5,?,{}", "x1,class,mine\n"),
    "with probabilities": lines("{1}\t1.0", "label\tp\n"),
    "sorted by class": "row,class\n2,1\n3,1\n1,2\n5,2\n4,2\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_files_as_people_save_them(tmp_path, how):
    classes, faults = read(tmp_path, SAVED[how])
    assert not faults
    assert classes.tolist() == CLASSES


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", [(None, "is empty")]),
        ("class\n", [(None, "no prediction")]),
        ("class\n1\n2\n1\n2\n", [(None, "has 4 predictions, but the test file has 5")]),
        (lines("{1}") + "1\n", [(None, "has 6 predictions")]),
        ("0\n1\n0\n1\n1\n", [(1, "'0' is not a class (1 to 2)"), (3, "'0'")]),
        ("class\nyes\n1.5\n1\nNA\n2\n", [(2, "'yes'"), (3, "'1.5'"), (5, "'NA'")]),
        ("id,class\n1,1\n2,\n3,1\n4,1\n5,2\n", [(3, "is missing")]),
        ("id,class\n1,1\n2,2\n3,1,2\n4,1\n5,2\n", [(4, "has 3 cells")]),
        ("id,class\n1,1\n2,1\n2,1\n4,1\n5,2\n", [(4, "row number 2 comes twice")]),
        (lines("{1},{1}", "a,b\n"), [(None, "columns 1 and 2 each hold classes")]),
        ('1\n"2\n1\n1\n2\n', [(2, "quote is not closed")]),
        (b"PK\x03\x04", [(None, "workbook")]),
        pytest.param("1\n" * 5000, [(None, "5,000 predictions")], id="endless"),
    ],
)
def test_faults_are_named_with_their_lines(tmp_path, content, expected):
    classes, faults = read(tmp_path, content)
    assert classes is None
    for fault, (line, cause) in zip(faults, expected, strict=True):
        assert fault.line == line
        assert cause in fault.cause


def test_many_bad_lines_are_all_named_in_few_words(tmp_path):
    _, faults = read(tmp_path, "0.5\n" * 9 + "1\n0.5\n", count=11)
    assert [fault.line for fault in faults] == [1, 2, 3, 4, 5, None]
    assert faults[-1].cause.endswith(": 6, 7, 8, 9, 11")
