import json

import pytest
from made_up_run import made_up_run

from datascape.cli import main

WIDE = "dataset,A,B,C\n" + "".join(f"set{n},0.9{n},0.8{n},0.7{n}\n" for n in range(10))


@pytest.fixture
def compare(tmp_path, capsys):
    def run(text, *options):
        path = tmp_path / "scores.csv"
        path.write_text(text, encoding="utf-8", newline="")
        return (main(["compare", str(path), *map(str, options)]), *capsys.readouterr())

    return run


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_json_is_strict_and_has_the_promised_keys(compare):
    status, out, err = compare(WIDE, "--format", "json")
    result = strict(out)
    assert (status, err) == (0, "")
    assert result["ranks"] == {"A": 1, "B": 2, "C": 3}
    assert result["friedman_p"] == pytest.approx(4.54e-5, rel=1e-3)
    assert result["critical_difference"] == pytest.approx(1.048, abs=5e-4)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + WIDE.replace("\n", "\r\n"),
        WIDE.replace(",", ";").replace(".", ","),
        WIDE.replace(",", "\t"),
        "Results of March\n\n" + WIDE + ",,,\n",
        WIDE.replace("dataset", ""),
        WIDE.replace("set", "").replace("data", ""),
    ],
)
def test_a_file_as_spreadsheets_save_it_gives_the_same_result(compare, text):
    saved, clean = (strict(compare(table, "--format", "json")[1]) | {"taken": None} for table in (text, WIDE))
    assert saved == clean


def test_one_alpha_and_direction_reach_text_and_plot(compare, tmp_path):
    plot = tmp_path / "cd.svg"
    status, out, _ = compare(
        WIDE, "--alpha", "0.10", "--lower-is-better", "--diagram", "nemenyi", "--plot", plot
    )
    assert status == 0
    assert "C has the best mean rank" in out and "critical difference 0.918" in " ".join(out.split())
    assert "α = 0.1 " in plot.read_text(encoding="utf-8") and "CD = 0.92" in plot.read_text(encoding="utf-8")


def test_a_failure_is_named_on_stderr_and_in_the_conclusion(compare):
    status, out, err = compare(WIDE.replace("0.83", "NaN"))
    assert status == 0
    assert "B failed on set3" in out and "B failed on set3" in err


def test_latex(compare):
    assert r"A & \textbf{1.00} & 0.9450" in compare(WIDE, "--format", "latex")[1]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (WIDE[:31], [], "scores.csv: there is only one data set"),
        (WIDE.replace("0.83", "oops"), [], "oops"),
        ("", [], "scores.csv"),
        (WIDE.replace("0.", "0.0"), [], "--higher-is-better or --lower-is-better"),
        (WIDE, ["--table", "scores.csv"], "must end in .tex"),
        (WIDE, ["--diagram", "simplex"], "needs --rope"),
        (WIDE, ["--rope", "-1"], "rope must be"),
        (WIDE, ["--alpha", "5"], "alpha must be"),
        (WIDE, ["--plot", "cd.doc"], "must end in .png"),
    ],
)
def test_bad_input_is_one_line_and_status_2(compare, text, options, cause):
    status, out, err = compare(text, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_runs_parquet(tmp_path, capsys):
    path = tmp_path / "scores.parquet"
    assert main(["compare", str(path)]) == 2
    path.write_text("no Parquet")
    assert main(["compare", str(path)]) == 2
    made_up_run()["scores"].to_parquet(path)
    assert (
        main(["compare", str(path), "--metric", "log_loss", "--protocol", "reserved", "--format", "json"])
        == 0
    )
    result = strict(capsys.readouterr().out)
    assert (result["lower_is_better"], result["datasets"], result["control"]) == (True, 60, "C4.5")


def test_a_runs_folder_is_compared_on_the_runs_metric(tmp_path, capsys):
    made_up_run(size=2)["scores"].query("learner != 'RF'").to_parquet(tmp_path / "scores.parquet")
    (tmp_path / "provenance.json").write_text(json.dumps({"config": {"statistics": {"metric": "log_loss"}}}))
    for options, metric in (([], "log_loss"), (["--metric", "accuracy"], "accuracy")):
        assert main(["compare", str(tmp_path), "--format", "json", *options]) == 0
        assert strict(capsys.readouterr().out)["metric"] == metric


def test_the_report_says_what_was_taken(compare):
    out = " ".join(compare(WIDE)[1].split())
    assert "Data sets: set0, set1, set2, set3 and 6 more (from column 'dataset')" in out
    assert (
        "Learners: A, B, C (from the headers) Metric: not named Direction: higher is better, as the scores"
        in out
    )


def test_options_for_rows_and_for_reading(compare):
    text = WIDE.replace("0.83", "timeout").replace("set9", "Total")
    options = [
        "--na",
        "timeout",
        "--include",
        "Total",
        "--lines",
        "1-11",
        "--exclude",
        "C",
        "--exclude",
        "set0",
    ]
    result = strict(compare(text, *options, "--format", "json")[1])
    assert (result["datasets"], list(result["ranks"])) == (9, ["A", "B"])


@pytest.mark.parametrize(
    ("options", "drawn"),
    [(["--rope", "0.01"], "Equivalent"), (["--rope", "0.01", "--diagram", "wilcoxon-holm"], "Wilcoxon-Holm")],
)
def test_the_table_and_the_diagrams(compare, tmp_path, options, drawn):
    plot, table = tmp_path / "plot.svg", tmp_path / "table.tex"
    status, out, err = compare(WIDE, *options, "--plot", plot, "--table", table)
    assert (status, err) == (0, "") and "A is better than B and C, with a probability" in out
    assert drawn in plot.read_text(encoding="utf-8") and r"set9 & \textbf{0.990}" in table.read_text()
