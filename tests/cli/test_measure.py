import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import datascape
from datascape.cli import main
from datascape.io.dataset import as_dataset
from datascape.measures.inputs import check_settings
from datascape.measures.registry import MEASURES, THESIS_MEASURES
from datascape.toolkit.measurements import real_problems

SIMPLE = "x,class\n0,A\n1,A\n2,A\n4,B\n5,B\n6,B\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def measure(capsys):
    def run(*arguments, text=None, status=0):
        if text is not None:
            Path("set.csv").write_text(text)
        assert main(["measure", *(["set.csv"] if text is not None else []), *arguments]) == status
        return capsys.readouterr()

    return run


def parsed(output):
    return pd.read_csv(io.StringIO(output.out), engine="pyarrow")  # pandas 2's own parser drops digits


@pytest.fixture
def mixed():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"a": rng.normal(size=45), "b": rng.exponential(9, 45), "c": rng.choice(list("uvw"), 45)}
    )
    X.loc[[3, 8], "a"] = np.nan
    return as_dataset(X, rng.choice(list("pqr"), 45))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            SIMPLE,
            {
                "F1": 12,
                "F1v": 16,
                "F2": 0,
                "F3": 1,
                "F4": 1,
                "N1": 1 / 3,
                "N2": 1 / 3,
                "N3": 0,
                "T1": 1 / 3,
                "T2": 6,
            },
        ),
        ("0,A\n1,A\n3,B\n5,B\n", {"F1": 9.8, "N2": 6 / 11}),
        ("1000000000,A\n1000000001,A\n1000000003,B\n1000000005,B\n", {"F1": 9.8, "N2": 6 / 11}),
        ("k,x,class\n7,1,A\n7,2,A\n7,5,B\n7,6,B\n", {"F1": 32, "F2": 0}),
        ("x,class\n1,A\n2,A\n1,B\n2,B\n", {"N1": 1, "N3": 1, "T1": 1, "N2": np.nan}),
        ("x,class\n1,A\n2,A\n4,B\n6,B\n9,C\n", {"T2": 5}),
        ("x,class\n1,True\n2,True\n4,False\n6,False\n", {"T2": 4}),
        ("colour,class\nred,A\n?,A\nblue,B\nblue,B\nred,B\n", {"T2": 5, "N2": np.nan}),
    ],
)
def test_small_problems_with_known_answers(measure, text, expected):
    values = parsed(measure("--format", "csv", text=text)).set_index("dataset").loc["set"]
    assert tuple(values.index) == (*THESIS_MEASURES, "family")
    assert values[list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)
    assert values.drop(list(expected)).notna().all()


def test_a_wide_file(measure):
    datascape.write(
        as_dataset(np.random.default_rng(0).integers(0, 9, (20, 30_000)), [0, 1] * 10), "wide.csv"
    )
    assert parsed(measure("wide.csv", "--measures", "F1,T2", "--format", "csv"))["T2"][0] == 20 / 30_000


def test_every_format_gives_the_librarys_values_with_every_option(measure, mixed):
    options = {
        "scaling": "std",
        "nominal": "vdm",
        "missing": "overall",
        "C": 3.0,
        "random_state": 5,
        "threads": 1,
    }
    files = ["a.csv", "b.arff", "c.parquet", "d.arff.gz"]
    for file in files:
        datascape.write(mixed, file)
    flags = [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    table = parsed(measure(*files, "--format", "csv", *flags)).set_index("dataset")
    with pytest.warns(datascape.DatascapeWarning):
        expected = datascape.measure(mixed.X, mixed.y, **options)
    assert table.drop(columns="family").T.to_dict("list") == {name: expected.tolist() for name in "abcd"}


def test_per_class(measure, mixed):
    datascape.write(mixed, "set.arff")
    table = parsed(
        measure("set.arff", "--per-class", "--measures", "n3", "--measures", "F1", "--format", "csv")
    )
    assert list(table) == ["dataset", "class", "N3", "F1", "family"]
    with pytest.warns(datascape.DatascapeWarning):
        assert table.set_index("class")["F1"]["q"] == datascape.measure(mixed.X, mixed.y == "q", "F1")["F1"]


@pytest.mark.parametrize("copies", [1, 5])
def test_the_table_says_what_was_read_and_what_each_value_means(measure, copies):
    for copy in range(copies):
        Path(f"set{copy}.csv").write_text(SIMPLE)
    lines = measure(".").out.splitlines()
    assert lines[0] == "set0:  6 rows, 1 attribute, 2 classes in 'class'"
    assert any("12.000" in line for line in lines)
    for name, about in MEASURES.items():
        assert any(
            line.startswith(f"  {name} ") and about.harder in line and about.meaning in line for line in lines
        )


def test_an_undefined_value_is_null_in_json_and_its_warning_names_the_file(measure):
    output = measure("--format", "json", "--measures", "N2,N3", text="x,class\n1,A\n2,A\n1,B\n2,B\n")
    assert json.loads(output.out) == [{"dataset": "set", "N2": None, "N3": 1, "family": "thesis"}]
    assert "warning: set.csv: N2" in output.err


def test_names_stay_text(measure):
    Path("=a_b&c.csv").write_text(SIMPLE)
    assert (
        r"=a\_b\&c & 12.000 & thesis \\" in measure("=a_b&c.csv", "--format", "latex", "--measures", "F1").out
    )
    assert "\n'=a_b&c," in measure("=a_b&c.csv", "--format", "csv").out


def test_bad_files_are_reported_and_the_rest_measured(measure):
    Path("sets").mkdir()
    Path("empty").mkdir()
    files = {"a.csv": SIMPLE, "b.csv": SIMPLE.replace("5", "oops"), "c.tsv": SIMPLE, "c.data": SIMPLE}
    for name, text in {**files, "README.txt": "Hello", "index.csv": "file,F1\n", "figure.png": ""}.items():
        Path("sets", name).write_text(text)
    output = measure("sets", "absent.csv", "empty", "--format", "csv", "--measures", "F1", status=2)
    assert parsed(output)["dataset"].tolist() == ["a", "sets/c.data", "sets/c.tsv"]
    assert [line.split(": ")[2] for line in output.err.splitlines()] == ["empty", "sets/b.csv", "absent.csv"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (SIMPLE.replace("B", "A"), [], "set.csv: every row has the class 'A'"),
        ("x,class\n", [], "set.csv: has no rows"),
        (SIMPLE.replace("5", "inf"), [], "set.csv: line 6: column 'x' has an infinite value"),
        ("x,y\n1,0.5\n7,0.7\n3,0.1\n", [], "set.csv: the class column 'y' is continuous"),
        (SIMPLE, ["--measures", "N9"], "unknown measure 'N9'"),
        (SIMPLE, ["--plot", "profile.doc"], "must end in .png"),
    ],
)
def test_bad_input_names_its_cause(measure, text, options, cause):
    output = measure(*options, text=text, status=2)
    assert (output.out, len(output.err.splitlines())) == ("", 1)
    assert cause in output.err


def test_reading_options_reach_the_reader(measure):
    text = "A:u:0\nA:v:1\nA:w:2\nB:x:4\nB:y:5\nB:z:6\nB:z:gone\n:z:1\n"
    options = "--label 1 --ignore 2 --separator : --no-header --na gone --skip-unlabelled --format csv"
    assert parsed(measure(*options.split(), text=text))[["F1", "T2"]].iloc[0].tolist() == pytest.approx(
        [12, 7]
    )


@pytest.mark.parametrize(("copies", "shown"), [(2, "_set$1"), (9, "each of 9 problems")])
def test_the_profile_names_what_it_shows(measure, copies, shown):
    for copy in range(copies):
        Path(f"_set${copy}.csv").write_text(SIMPLE)
    measure("*.csv", "--plot", "figures/profile.svg")
    drawing = Path("figures/profile.svg").read_text()
    assert shown in drawing and MEASURES["N1"].meaning in drawing


@pytest.fixture
def churn():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"noise": rng.random(600), "tenure": rng.normal(size=600), "flat": 1})
    risk = table["tenure"] + rng.normal(size=600)
    return table.assign(churn=np.where(risk > risk.quantile(0.93), "yes", "no")).sort_values("churn")


def test_the_table_explains_a_skewed_problem(measure, churn):
    output = measure(text=churn.to_csv(index=False))
    for line in (
        "558 of 'no', 42 of 'yes'; the majority rule has an error of 0.070",
        "F1 comes from 'tenure'",
        "F3 comes from 'tenure'",
        "the thesis's measures",
    ):
        assert line in output.out
    real = real_problems(check_settings(preset=None))["T2"]
    assert f"200.000  ({50 * ((real < 200).mean() + (real <= 200).mean()):.0f})" in output.out
    assert "only the majority rule" in measure("set.csv", "--preset", "thesis").out
    assert "given away" not in output.err
    assert "percentile" not in measure("set.csv", "--scaling", "std").out


@pytest.mark.parametrize("kind", ["amount", "code", "missing"])
def test_a_column_that_gives_the_class_away_is_named(measure, churn, kind):
    rng, left = np.random.default_rng(1), churn["churn"] == "yes"
    leaks = {
        "amount": rng.random(600) + left,
        "code": np.where(left, rng.choice(list("bdf"), 600), rng.choice(list("aceg"), 600)),
        "missing": np.where(left, rng.random(600), np.nan),
    }
    churn.insert(0, "refund", leaks[kind])
    assert "'refund'" in measure("--format", "csv", text=churn.to_csv(index=False)).err


def test_every_output_of_the_survey_names_its_family(measure):
    output = measure("--family", "survey", "--plot", "profile.svg", text=SIMPLE)
    assert "survey's measures" in output.out and "survey's measures" in Path("profile.svg").read_text()
    assert "percentile" not in output.out
    words = ("set.csv", "--family", "survey", "--measures", "t2", "--format")
    assert json.loads(measure(*words, "json").out) == [{"dataset": "set", "family": "survey", "T2": 1 / 6}]
    assert measure(*words, "csv").out == f"dataset,T2,family\nset,{1 / 6},survey\n"
    assert "set & 0.167 & survey" in measure(*words, "latex").out


def test_the_default_names_its_family_after_the_released_columns(measure):
    header, row = measure("--format", "csv", text=SIMPLE).out.splitlines()
    assert header == ",".join(["dataset", *THESIS_MEASURES, "family"]) and row.endswith(",thesis")


def test_intervals_in_text_json_and_a_figure(measure):
    x = np.random.default_rng(0).random(60) + np.arange(60) % 2 * 0.7
    pd.DataFrame({"x": x, "class": np.where(np.arange(60) % 2, "=$hi$", "lo")}).to_csv("set.csv", index=False)
    words = ["set.csv", "--intervals", "--measures", "N3,T2"]
    _, low, high, _ = datascape.intervals("set.csv", measures="N3").loc["N3"]
    text = " ".join(measure(*words, "--per-class", "--plot", "bars.svg").out.split())
    assert f"{low:.3f} to {high:.3f}" in text and "No interval for T2: the table's shape" in text
    assert "set: =$hi$" in Path("bars.svg").read_text()
    first, second = json.loads(measure(*words, "--format", "json").out)
    assert list(first) == ["dataset", "measure", "value", "low", "high", "reason", "family"]
    assert (first["low"], first["high"], second["low"], second["family"]) == (low, high, None, "thesis")
