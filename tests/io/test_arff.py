import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, DatascapeWarning, read

pytestmark = pytest.mark.filterwarnings("error::datascape.DatascapeWarning")

HEADER = "@relation r\n@attribute n numeric\n@attribute c {b,a}\n@data\n"


@pytest.fixture
def arff(saved):
    return lambda text, **options: read(saved(text, "data.arff"), **options)


def test_keel_outputs_pick_the_class(saved):
    text = "@relation r\n@attribute Kind {x,y}\n@attribute a real\n@attribute b real\n"
    for roles in ("@inputs a, b\n@outputs Kind", "@input a,b\n@output kind", "@inputs a, b"):
        dataset = read(saved(f"{text}{roles}\n@data\nx, 1, 2\ny, <null>, 4\n", "keel.dat"))
        assert (dataset.name, dataset.y.tolist()) == ("keel", ["x", "y"])
        np.testing.assert_array_equal(dataset.X, [[1, 2], [np.nan, 4]])


def test_what_keel_leaves_out_of_inputs_is_no_attribute(arff):
    text = "@attribute a real\n@attribute b real\n@attribute c {x,y}\n@inputs a\n@outputs c\n@data\n1,2,x\n"
    with pytest.warns(DatascapeWarning, match="'b' is not among the @inputs"):
        assert list(arff(text).X) == ["a"]


def test_ranges_spaces_case_and_comments(arff):
    dataset = arff(
        "% it's a comment\n@RELATION 'r 1'\n\n@attribute n INTEGER [0,9] % 50% of it\n"
        "  @Attribute\tr\treal[0.0, 1.0]\n@attribute 'the class'{ b ,\n a, 5% }\n@DATA\n"
        "% a row\n1, .5 , a % isn't data\n\n2\t1e-1\tb\n3,1,5%,\n"
    )
    assert dataset.X.to_numpy().tolist() == [[1, 0.5], [2, 0.1], [3, 1]]
    assert (dataset.y.name, dataset.y.tolist()) == ("the class", ["a", "b", "5%"])
    assert dataset.y.cat.categories.tolist() == ["b", "a", "5%"]


def test_quotes_are_removed_alike_in_header_and_rows(arff):
    quoted = ["'up'", "'down '", "'big, cat'", r"'it\'s'", '"say \\"hi\\""', "'?'", "'a % b'", "'{x}'", "''"]
    values = ["up", "down ", "big, cat", "it's", 'say "hi"', "?", "a % b", "{x}", ""]
    rows = "".join(f"{value} ,x\n" for value in [*quoted, "up", "down", "?"])
    column = arff(f"@attribute v {{{','.join(quoted)}}}\n@attribute c {{x}}\n@data\n{rows}").X["v"]
    assert column.cat.categories.tolist() == values
    assert column.cat.codes.tolist() == [*range(len(values)), 0, 1, -1]


def test_sparse_rows_omit_zeros_and_first_values(arff):
    header = "@attribute m real\n@attribute n real\n@attribute v {z,'a, b'}\n@attribute c {b,a}\n@data\n"
    dataset = arff(header + "{1 5}\n{}\n{0 ?, 2 'a, b', 3 a}\n7,8,z,a\n")
    np.testing.assert_array_equal(dataset.X[["m", "n"]], [[0, 5], [0, 0], [np.nan, 0], [7, 8]])
    assert dataset.X["v"].tolist() == ["z", "z", "a, b", "z"]
    assert dataset.y.tolist() == ["b", "b", "a", "a"]


def test_weights_strings_and_dates(arff):
    header = '@attribute s string\n@attribute d date "yyyy-MM-dd"\n@attribute c {1,2}\n@data\n'
    with pytest.warns(DatascapeWarning) as caught:
        dataset = arff(header + "'z z',2001-04-03,1.0,{2}\nb,2001-04-04,2\n")
    assert ["weights" in str(caught[0].message), "dates" in str(caught[1].message)] == [True, True]
    assert dataset.X["s"].cat.categories.tolist() == ["b", "z z"]
    assert dataset.y.tolist() == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@relation r\n@attribute y unknown\n@data\n", "line 2: attribute 'y' has the type 'unknown'"),
        ("@relation r\n@attribute y\n", "line 2: @attribute needs"),
        ("@attribute y {a,b\n@data\n", "line 1: .* no closing brace"),
        ("@attribute y real\n1\n", "line 2: expected @attribute or @data"),
        ("@attribute y real\n", "no @data"),
        (HEADER, "no rows"),
        (HEADER + "1,a\n\n2,z\n", "line 7: 'z' in attribute 'c' is not among"),
        (HEADER + "1,a\n2\n", "line 6: 1 values, but 2"),
        (HEADER + "1,a,3\n", "line 5: 3 values, but 2"),
        (HEADER + "1,a\nx,b\n", "line 6: 'x' in attribute 'n' is not a number"),
        (HEADER + "1,a\n1e999,b\n", "line 6: column 'n' has an infinite value"),
        (HEADER + "1,a\n2,?\n", "line 6: the class 'c' is missing"),
        (HEADER + "1,'a\n", "line 5: a quote is not closed"),
        (HEADER + "{2 1}\n", "line 5: index 2 is past"),
        (HEADER + "{0 1, 0 2}\n", "line 5: index 0 comes twice"),
        (HEADER + "{0 1\n", "line 5: .* no closing brace"),
        (HEADER + "{a}\n", "line 5: expected an index"),
        (HEADER.replace("@data", "@outputs z\n@data") + "1,a\n", "line 4: @outputs .*'z'.*--label"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(arff, text, cause):
    with pytest.raises(DatascapeError, match=f"data.arff: .*{cause}"):
        arff(text)


def test_the_dcol_sets_match_their_published_description(shared):
    published = pd.read_csv(shared / "data/uci-extrinsic.csv", index_col="dataset")
    files, differing = sorted((shared / "data/uci").glob("*.dat")), {}
    for file in files:
        dataset = read(file, screen=False)
        gaps, shares = dataset.X.isna(), dataset.y.value_counts(normalize=True)
        ours = {
            "instances": len(dataset),
            "attributes": dataset.X.shape[1],
            "nominal": dataset.nominal.sum(),
            "pct_missing_attributes": 100 * gaps.any().mean(),
            "pct_missing_instances": 100 * gaps.any(axis=1).mean(),
            "pct_missing_values": 100 * gaps.to_numpy().mean(),
            "pct_majority": 100 * shares.max(),
            "pct_minority": 100 * shares.min(),
        }
        if wrong := [
            key for key, value in ours.items() if abs(value - published[key][dataset.name]) > 0.0051
        ]:
            differing[dataset.name] = wrong
    assert len(files) == 68
    # The published figures of crx count one gap more than its file holds.
    assert differing == {"crx": ["pct_missing_attributes", "pct_missing_instances", "pct_missing_values"]}
    crx = shared / "data/uci/crx.dat"
    assert read(crx).X.isna().to_numpy().sum() == crx.read_text().count("?") == 67
