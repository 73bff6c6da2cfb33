import numpy as np
import pandas as pd
import pytest

from datascape import read
from datascape.datasets.catalogue import load_catalogue
from datascape.datasets.retrieval import retrieve
from datascape.io.dataset import as_dataset
from datascape.measures.collection import measure_collection
from datascape.measures.registry import THESIS_MEASURES
from datascape.thesis.extrinsic import CUSTOMARY, characteristics, published_latex, published_table
from datascape.thesis.extrinsic import published as load_published
from datascape.thesis.typesetting import latex

DEFAULTS = {"scaling": "range", "nominal": "overlap", "missing": "class", "C": 0.05}


@pytest.fixture(scope="module")
def catalogue(request):
    rows = load_catalogue(request.config.rootpath / "config" / "datasets.tsv")
    return {entry.name: entry for entry in rows if entry.collection in ("packaged", "dcol")}


@pytest.fixture(scope="module")
def published(request):
    return load_published(request.config.rootpath / "config" / "published-measures.csv")


def test_characteristics_by_hand():
    X = pd.DataFrame({"real": [0.5, 1, 2, 3], "whole": [1, None, None, 4], "word": ["a", None, "b", "a"]})
    row = characteristics([as_dataset(X, list("pppq"), "tiny")]).iloc[0]
    assert row.tolist() == ["tiny", 2, 4, 3, 1, 1, 1, 50, 66.6667, 25, 75, 25]


def test_characteristics_match_the_dcol_manual(shared):
    files = sorted((shared / "data" / "uci").glob("*.dat"))
    ours = characteristics(read(file, screen=False) for file in files).set_index("dataset")
    theirs = pd.read_csv(shared / "data" / "uci-extrinsic.csv", index_col="dataset").loc[ours.index]
    theirs = theirs.rename(columns=lambda name: name.replace("instances", "rows"))
    theirs = theirs.rename(columns=lambda name: f"{name[4:]}_percent" if name.startswith("pct_") else name)
    # The manual does not tell integers from reals by their values.
    ours, theirs = (
        table.assign(real=table["real"] + table["integer"], integer=0) for table in (ours, theirs)
    )
    different = ((ours[theirs.columns] - theirs).abs() > 0.0051).stack()
    # The file has 67 gaps, in 37 rows and 7 attributes; the manual counts one more of each.
    assert set(different[different].index) == {
        ("crx", f"missing_{what}_percent") for what in ("rows", "attributes", "values")
    }


def test_every_name_is_in_the_catalogue(catalogue, published):
    assert {name for _, names in CUSTOMARY.values() for name in names} <= set(catalogue)
    assert set(published["dataset"]) - set(catalogue) == {"adl", "tis"}


def test_the_published_values_are_copied_faithfully(shared, published):
    source = pd.read_csv(shared / "data" / "uci-measures.csv")
    pd.testing.assert_frame_equal(published[source.columns], source)


def test_packaged_twins_hold_the_same_rows(shared, catalogue, published, tmp_path):
    def contents(dataset):
        columns = [column.cat.codes if hasattr(column, "cat") else column for _, column in dataset.X.items()]
        return sorted(zip(*columns, dataset.y == dataset.y.mode()[0], strict=True))

    twins = published[["dataset", "packaged"]].dropna().drop_duplicates()
    assert len(twins) == 9
    for name, packaged in twins.itertuples(index=False):
        ours, theirs = retrieve(catalogue[packaged], tmp_path), read(shared / "data" / "uci" / f"{name}.dat")
        assert contents(ours) == contents(theirs)
        assert np.array_equal(ours.nominal, theirs.nominal)


@pytest.mark.parametrize(("scaling", "different"), [("range", ["F1v"]), ("none", [])])
def test_pima_is_compared_under_the_runs_settings(catalogue, published, scaling, different, tmp_path):
    datasets, settings = (
        [retrieve(catalogue[name], tmp_path) for name in ("pima", "iris")],
        {"scaling": scaling},
    )
    uci = measure_collection(datasets, **settings)
    table = published_table(uci, characteristics(datasets), published, DEFAULTS | settings)
    assert list(table["measure"]) == list(THESIS_MEASURES)
    assert set(table["published_as"]) == {"pim"}
    assert list(table.loc[~table["agrees"], "measure"]) == different
    assert latex("", published_latex(table)).count(r"\underline{1.911}") == len(different)


def test_what_is_not_alike_is_not_compared(published):
    sizes = {"dataset": ["hep", "pim", "wdbc"], "rows": [155, 768, 100], "attributes": [19, 8, 30]}
    uci = pd.DataFrame(sizes | dict.fromkeys(THESIS_MEASURES, 0.5))
    counted = uci.assign(missing_values_percent=[5.67, 0, 0])

    def compared(**settings):
        return published_table(uci, counted, published, DEFAULTS | settings)

    assert set(compared()["dataset"]) == {"hep", "pim"}
    assert set(compared(missing="overall")["dataset"]) == {"pim"}
    assert set(THESIS_MEASURES) - set(compared(C=1)["measure"]) == {"L1", "L2", "L3"}
    assert "Nothing was published" in latex("", published_latex(compared(scaling="std")))
