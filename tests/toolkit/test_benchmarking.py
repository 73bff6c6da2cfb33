import json
import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

import datascape
from datascape import DatascapeError, DatascapeWarning
from datascape.cli import main
from datascape.io.dataset import as_dataset
from datascape.toolkit.benchmark.plan import plan_benchmark

MINE, ODD = r"<b>A&B_$x$</b> \relax 50%", "</script><img src=x onerror=alert(1)>"
QUICK = {"folds": 3, "jobs": 0, "progress": False}


def problem(seed, ringed):
    """Naive Bayes can learn a ring, and a linear model cannot."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(90 + seed, 2))
    if ringed:
        return X, np.hypot(*X.T) > 1.2
    X[:, 1] = X[:, 0] + 0.3 * X[:, 1]
    return X, X[:, 1] > X[:, 0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("paper 1")


@pytest.fixture(scope="module")
def result(folder):
    problems = {ODD if seed == 0 else f"set {seed}": problem(seed, seed % 2) for seed in range(24)}
    return datascape.benchmark({MINE: GaussianNB}, problems, "LDA,Stump", out=folder, **QUICK)


def tool(name):
    """CI installs the browser, and not LaTeX."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") and name == "chromium" else pytest.skip)(f"needs {name}")
    return path


def test_the_numbers_are_those_of_the_stored_scores(result, folder):
    scores = pd.read_parquet(folder / "scores.parquet")
    assert list(scores) == ["dataset", "learner", "protocol", "repeat", "fold", "accuracy", "error"]
    means = scores.pivot_table("accuracy", "dataset", "learner").round(12)
    summary = result.summary
    assert summary["rank"].to_dict() == pytest.approx(means.rank(axis=1, ascending=False).mean().to_dict())
    assert summary.at["LDA", "wins"] == (means[MINE] > means["LDA"]).sum() == 12
    assert (summary["seconds"] > 0).all()
    assert datascape.compare(folder, control=MINE).conclusion in result.conclusion


def test_it_finds_where_the_learner_wins(result):
    assert result.strengths.held_out.at["LDA", "carries_over"]
    assert f"{MINE} beats LDA where" in " ".join(str(result).split())
    record = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert (record["name"], len(record["datasets"]), record["failures"]) == (MINE, 24, [])
    assert "<b>A" not in result._repr_html_()


def test_the_paper_compiles(result, folder):
    for program in ("pdflatex", "bibtex", "pdflatex", "pdflatex"):
        subprocess.run([tool(program), "main"], cwd=folder / "paper", check=True, stdin=subprocess.DEVNULL)
    log = (folder / "paper/main.log").read_text(errors="replace")
    assert "Overfull" not in log and "undefined" not in log


def test_the_page_works_in_a_browser(result, folder):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"))
        page, events = browser.new_context(offline=True).new_page(), []
        for kind in ("pageerror", "dialog", "console", "request"):
            page.on(kind, lambda event: events.append(getattr(event, "url", event)))
        page.goto((folder / "report.html").as_uri())
        assert page.inner_text("h1") == f"Benchmark of {MINE}"

        page.select_option("#rival", label="LDA")
        ahead = page.locator("#leads path[fill='#0072B2']")
        assert (ahead.count(), page.locator("#leads path").count()) == (12, 24)
        page.locator("#leads path").first.hover()
        assert page.text_content("#pointed").startswith(f"{ODD}: 90 rows")
        assert f"LDA {result.means.at[ODD, 'LDA']:.3f}" in page.text_content("#pointed")

        datasets = page.locator("table").last
        for expected in (range(90, 114), range(113, 89, -1)):
            datasets.locator("th:nth-child(2)").click()
            assert datasets.locator("td:nth-child(2)").all_inner_texts() == list(map(str, expected))
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4

        page.goto("about:blank")
        page.go_back()
        shown = page.locator("#rival option:checked").text_content()
        assert ahead.count() == (result.strengths.leads[shown] > 0).sum()

        overflows = (
            "[...document.querySelectorAll('html, .table')].map(box => box.scrollWidth > box.clientWidth)"
        )
        for medium, width in (("screen", 1280), ("print", 680)):
            page.emulate_media(media=medium)
            page.set_viewport_size({"width": width, "height": 800})
            assert not any(page.evaluate(overflows))
        page.emulate_media(media="screen")
        page.set_viewport_size({"width": 390, "height": 800})
        page.reload()
        assert not page.evaluate(overflows)[0]
        datasets.evaluate("table => table.parentNode.scrollTo(1000, 0)")
        assert datasets.evaluate("table => table.parentNode.scrollLeft") > 0
        assert datasets.locator("td").first.bounding_box()["x"] >= 0
    assert set(events) == {(folder / "report.html").as_uri()}


def test_the_command_reuses_its_fits_and_says_what_one_data_set_cannot_show(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X, y = problem(1, True)
    pd.DataFrame({"kind": y, "a": X[:, 0], "b": X[:, 1]}).to_csv("one.csv", index=False)
    line = "benchmark CART -p max_depth=1 --on one.csv --label kind --against CART --folds 3 --jobs 0 -o out"
    assert main([*line.split(), "--format", "json", "--metric", "log_loss,f1", "--max-rows", "60"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert [learner["learner"] for learner in record["learners"]] == ["CART", "CART (rival)"]
    assert (record["datasets"][0]["rows"], record["datasets"][0]["all_rows"]) == (60, 91)
    assert record["comparison"] is None and "not tested against each other" in record["conclusion"]
    assert "stratified sample of 60 rows" in (tmp_path / "out/paper/methods.tex").read_text()

    data = datascape.read("one.csv", "kind")
    again = datascape.benchmark({"CART (rival)": "CART"}, data, "NB", "f1", out="out", max_rows=60, **QUICK)
    assert again.times.groupby("learner")["reused"].all().to_dict() == {"CART (rival)": True, "NB": False}


def test_a_lead_in_a_loss_is_a_lower_value_and_shared_rows_make_a_family(tmp_path):
    problems = [problem(1, True), problem(3, True), problem(1, True)]
    result = datascape.benchmark("NB", problems, [DummyClassifier()], "brier", out=tmp_path, **QUICK)
    assert result.strengths.trends.empty and (tmp_path / "report.html").is_file()
    assert (result.strengths.leads > 0).all(axis=None)
    assert list(result.datasets["family"]) == ["data", "data (2)", "data"]
    assert result.comparison.n_families == 2


class Picky(GaussianNB):
    def fit(self, X, y):
        if len(X) < 62:
            raise ValueError("too few rows")
        return super().fit(X, y)


def test_failures_are_named_and_the_scores_kept(tmp_path):
    with pytest.warns(DatascapeWarning):
        result = datascape.benchmark(Picky, [problem(seed, True) for seed in (0, 8, 9)], "LDA", **QUICK)
        assert "Picky failed in 3 fits, on data; first with: ValueError: too few rows" in str(result)
        assert list(result.comparison.scores.index) == ["data", "data (2)", "data (3)"]
        with pytest.raises(DatascapeError, match="Picky has no score on any data set: .*too few rows"):
            datascape.benchmark(Picky, problem(0, True), "LDA", out=tmp_path, **QUICK)
    assert pd.read_parquet(tmp_path / "scores.parquet")["accuracy"].count() == 3


def test_a_built_in_learner_is_not_its_own_rival():
    plan = plan_benchmark("HistGB", problem(0, True))
    assert [spec.name for spec in plan.learners[:2]] == ["HistGB", "Logistic"] and len(plan.learners) == 11


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("paper", "my draft", "is no benchmark's"),
        ("provenance.json", '{"format_version": 1}', "is no benchmark's"),
        ("provenance.json", '{"format_version": 2, "kind": "benchmark"}', "version 2 is unknown"),
    ],
)
def test_no_folder_of_another_kind_is_written_over(tmp_path, file, content, cause):
    (tmp_path / file).write_text(content)
    with pytest.raises(DatascapeError, match=cause):
        datascape.benchmark("NB", problem(0, True), out=tmp_path, **QUICK)
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"against": "NB"}, "no rival"),
        ({"folds": 1}, "folds must be"),
        ({"metric": "acuracy"}, "did you mean accuracy"),
        ({"on": ([1, 2], ["a", "a"])}, "same class"),
    ],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(DatascapeError, match=cause):
        datascape.benchmark("NB", **options)


def test_results_may_lie_among_the_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datascape.toolkit.benchmark.result.Benchmark.write", lambda *_: None)
    datascape.write(as_dataset(*problem(1, True)), tmp_path / "bed/one.csv")
    line = "benchmark NB --on bed --against LDA --folds 2 --jobs 0 -o bed"
    for _ in range(2):
        assert main(line.split()) == 0
    assert set(pd.read_parquet("bed/scores.parquet")["dataset"]) == {"one"}
