import json
import re
import shutil
import time
from dataclasses import replace
from math import inf

import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page

import datascape
from datascape.cli import main
from datascape.evaluation import checks
from datascape.evaluation import race as racing
from datascape.evaluation.importance import permutations
from datascape.evaluation.race import Estimate
from datascape.io.dataset import as_dataset
from datascape.toolkit.profiling.drift import column_drift, read_later
from datascape.toolkit.profiling.running import sample_sizes
from datascape.toolkit.profiling.scores import curve_section

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
ODD, RARE = "</script><b>$x_1$", "<i>'rare\""


def table(seed, rows=240):
    random = np.random.default_rng(seed)
    y = pd.Series(random.choice(["a", "b", RARE], rows, p=[0.62, 0.26, 0.12]), name="kind")
    signal = random.normal(size=(rows, 2)) + 3 * np.column_stack([y == "b", y == RARE])
    X = pd.DataFrame({ODD: signal[:, 0], "second": signal[:, 1], "noise": random.normal(size=rows)})
    return X.assign(site=random.choice(["north", "south"], rows)), y


WRONG = list(range(1000, 1240, 16))


@pytest.fixture(scope="module", autouse=True)
def quick_race():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(racing, "ORDER", ("Logistic", "kNN", "CART"))
        yield


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return tmp_path_factory.mktemp("profile") / "page.html"


@pytest.fixture(scope="module")
def result(page):
    (X, y), (later, labels) = table(0), table(1)
    X.index = y.index = X.index + 1000
    y[WRONG] = y[WRONG].map({"a": "b", "b": "a", RARE: "a"})
    X = X.assign(id=X.index, refund=X["noise"].where(y == "b"))
    later = later.assign(kind=labels, second=later["second"] + 3, site=later["site"].replace("north", "west"))
    return datascape.profile(X, y, against=later, budget=inf, out=page, jobs=0)


def test_findings_come_gravest_first_and_name_what_they_concern(result):
    found = json.loads(json.dumps(result.to_dict(), allow_nan=False))["findings"]
    by_kind = {each["kind"]: each for each in reversed(found)}
    assert list(dict.fromkeys(each["kind"] for each in found)) == [
        "leak",
        "drift",
        "labels",
        "imbalance",
        "identifier",
    ]
    assert (by_kind["leak"]["columns"], by_kind["identifier"]["columns"]) == (["refund"], ["id"])
    assert set(by_kind["drift"]["columns"]) == {"second", "site"}
    assert by_kind["imbalance"]["classes"] == ["a", RARE]
    assert np.isin(by_kind["labels"]["rows"], WRONG).mean() > 2 / 3
    assert all(each["effect"] and each["message"] for each in found)


def test_scores_stand_against_chance_and_the_later_rows(result):
    values = result.to_dict()
    assert (values["metric"], values["learnable"]) == ("balanced_accuracy", True)
    assert values["scores"][0]["value"] == pytest.approx(1 / 3)
    assert 0.7 < values["expected"]["value"] < 0.92  # the best possible, with no label changed
    assert values["curve"][-1]["score"] == pytest.approx(values["expected"]["value"])
    assert {each["column"] for each in values["importance"] if each["clear"]} == {ODD, "second"}
    assert [each.values for each in result.findings if each.values] == [("west",)]
    assert values["later_score"]["high"] < values["expected"]["low"]


def test_text_json_and_page_say_the_same_and_names_stay_text(result, page):
    from markupsafe import escape

    text, html = " ".join(str(result).split()), re.sub("</?b>", "", page.read_text())
    assert all(said in text and escape(said) in html for said in result.to_dict()["text"])
    for markup in (page.read_text(), result._repr_html_()):
        assert ODD not in markup and "<i>" not in markup and "<img" in markup
    for figure in result.figures.values():
        assert_fits_a_page(figure, 3.4)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_on_a_phone_pointing_at_a_dot_shows_its_row(result, page):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, events = browser.new_page(offline=True, viewport={"width": 390, "height": 800}), []
        for kind in ("pageerror", "dialog", "console", "request"):
            tab.on(kind, lambda event: events.append(getattr(event, "url", event)))
        tab.goto(page.as_uri())
        tab.locator("[data-row]").last.hover(force=True)
        shown = dict(zip(*(tab.locator(tag).all_inner_texts() for tag in ("dt", "dd")), strict=True))
        assert int(shown["Row"]) == result.rows["hardness"].idxmax()
        assert float(shown[ODD]) == pytest.approx(table(0)[0].at[int(shown["Row"]) - 1000, ODD])
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert events == [page.as_uri()]


def test_the_command_on_shuffled_labels_and_an_unlabelled_later_file(tmp_path, capsys):
    (X, y), files = table(2), [str(tmp_path / name) for name in ("now.csv", "later.csv")]
    X.assign(kind=np.random.default_rng(0).permutation(y == RARE)).to_csv(files[0], index=False)
    table(3)[0].to_csv(files[1], index=False)
    options = ["--budget", "inf", "--jobs", "0", "--format", "json"]
    assert main(["profile", files[0], "--against", files[1], *options]) == 0
    values = json.loads(capsys.readouterr().out)
    assert values["learnable"] is False
    assert [each["kind"] for each in values["findings"]] == ["imbalance"]
    assert values["drift"]["differs"] is False and "later_score" not in values


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"budget": 0}, "budget"),
        ({"out": "page.pdf"}, "must end in .html"),
        ({"against": 3}, "path of a file or a frame"),
        ({"against": table(1)[0].drop(columns="noise")}, "lack the columns 'noise'"),
        ({"against": table(1, 4)[0]}, "has 4 rows"),
    ],
)
def test_bad_input_is_refused_before_any_fit(options, cause):
    with pytest.raises(datascape.DatascapeError, match=cause):
        datascape.profile(*table(0), **options)


def test_a_budget_that_allows_no_fit_claims_nothing():
    values = datascape.profile(*table(0), budget=1e-9, jobs=0).to_dict()
    assert values["learnable"] is None and "There was no time to check the labels." in " ".join(
        values["text"]
    )


def test_what_the_checks_cannot_see_is_said():
    random = np.random.default_rng(0)
    X, y = random.integers(2, size=(200, 3)), random.integers(2, size=200)
    text = " ".join(datascape.profile(X, y, budget=inf, jobs=0).to_dict()["text"])
    assert "192 rows equal another" in text and "wrong labels would go unseen" in text


def test_a_leak_is_told_from_columns_that_are_merely_good():
    from sklearn.datasets import load_iris

    def found(X, y):
        return [(each.kind, set(each.columns)) for each in checks.findings(as_dataset(X, y))]

    X, y = load_iris(return_X_y=True, as_frame=True)
    random, petals = np.random.default_rng(0), ("predictor", set(X.columns[2:]))
    assert found(X, y) == [petals]
    assert found(X.assign(fee=y + random.normal(0, 0.01, 150)), y) == [("leak", {"fee"}), petals]
    some = pd.Series(random.normal(size=150))
    assert found(X.assign(fee=some.where((y == 1) & (some < 1))), y) == [("leak", {"fee"}), petals]
    assert found(X.assign(fee=some.where(y != 1, 0)), y) == [("leak", {"fee"}), petals]
    assert found(X.assign(fee=some.where(some < 0), debt=some.clip(0)), y) == [petals]


def test_importance_counts_gaps_and_not_many_categories():
    X, y = table(4, 400)
    random = np.random.default_rng(0)
    gaps = random.random(400) < np.where(y == "a", 0.1, 0.6)
    X = X[["site"]].assign(asked=X["noise"].mask(gaps), town=random.integers(60, size=400).astype(str))
    losses = permutations(as_dataset(X, y), 400, 0, inf).losses()
    assert list(losses.index[losses["clear"]]) == ["asked"]


def test_new_patients_of_the_same_kind_are_no_drift():
    def visits(seed):
        X, y = table(seed, 40)
        rows = np.repeat(np.arange(40), 6)
        noise = np.random.default_rng(seed).normal(0, 0.02, (240, 3))
        return (X.iloc[rows, :3] + noise).assign(patient=rows + 100 * seed), y.iloc[rows]

    earlier = as_dataset(*visits(5), groups="patient")
    assert not column_drift(earlier, read_later(visits(6)[0], earlier), 500, 0, inf).values["findings"]


def test_a_later_file_without_a_header_has_its_class_where_the_first_had(saved):
    lines = [f"{'xy'[row % 2]},{row}.5,{row % 7}.25" for row in range(30)]
    earlier = datascape.read(saved("\n".join(lines)), label=0)
    assert read_later(saved("\n".join(lines[1:]), "b.csv"), earlier).y.tolist() == earlier.y.tolist()[1:]
    assert read_later(saved("\n".join(line[2:] for line in lines), "c.csv"), earlier).y.isna().all()


@pytest.mark.parametrize(
    ("gain", "verdict"),
    [((0.03, 0.01, 0.05), "Probably"), ((0.03, -0.01, 0.07), "cannot tell"), ((0, -0.005, 0.005), "Hardly")],
)
def test_the_verdict_on_more_rows_follows_the_interval_of_the_last_gain(result, gain, verdict):
    race = replace(result.recommendation.race, gain=Estimate(*gain))
    assert verdict in curve_section(race, 240).blocks[0].text


def test_samples_grow_with_the_budget():
    dataset = as_dataset(*table(0))
    small, usual, endless = (np.array(sample_sizes(dataset, budget)) for budget in (5, 30, inf))
    assert (small < usual).all() and (usual < endless).all()


def test_a_budget_that_reading_has_spent_starts_anew():
    result = datascape.profile(*table(0, 100), budget=1000, started=time.monotonic() - 2000, jobs=0)
    assert result.recommendation.budget == 800 and result.recommendation.race.finished
