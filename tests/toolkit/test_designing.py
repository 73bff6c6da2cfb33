import json

import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import datascape
from datascape import DatascapeError, DatascapeWarning, Recipe
from datascape.cli import main
from datascape.evaluation.scorers import Metric
from datascape.generation.recipes import search
from datascape.generation.recipes.objectives import Objectives

pytestmark = pytest.mark.filterwarnings("ignore:filled")


@pytest.fixture(autouse=True, scope="module")
def short_searches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "MEASURING", search.SearchBudget(30, 10, 12, 5))
        patch.setattr(search, "FITTING", search.SearchBudget(10, 4, 2, 3))
        yield


@pytest.fixture(scope="module")
def wanted():
    return datascape.design({"N1": 0.3}, rows=300)


@pytest.fixture(scope="module")
def favoured():
    return datascape.design(favour="CART", over="Logistic", rows=200, jobs=0)


class Broken(DummyClassifier):
    def fit(self, X, y):
        raise RuntimeError("no such kernel")


def test_a_wanted_measure_holds_on_draws_of_our_own(wanted):
    (recipe,) = wanted
    values = [datascape.measure(recipe.sample(random_state=seed), measures="N1")["N1"] for seed in range(20)]
    assert recipe.rows == 300
    assert np.mean(values) == pytest.approx(0.3, abs=0.03)
    assert wanted.table["met"].all()


def test_a_lead_holds_with_plain_scikit_learn(favoured):
    def accuracy(model, seed):
        drawn = favoured[0].sample(1200, seed)
        X = pd.get_dummies(drawn.X).astype(float)
        X = ((X - X.mean()) / X.std()).fillna(0)
        return model.fit(X[:200], drawn.y[:200]).score(X[200:], drawn.y[200:])

    tree, line = DecisionTreeClassifier(random_state=0), LogisticRegression(max_iter=1000)
    lead = np.mean([accuracy(tree, seed) - accuracy(line, seed) for seed in range(5)])
    assert lead > 0.05
    assert lead == pytest.approx(favoured.table["lead"].iloc[0], abs=0.04)


def test_no_rows_are_drawn_twice_and_the_report_comes_from_the_last(monkeypatch):
    calls, outcomes = [], Objectives.outcomes

    def recorded(self, engine, draws):
        calls.append((draws, outcomes(self, engine, draws)))
        return calls[-1][1]

    monkeypatch.setattr(Objectives, "outcomes", recorded)
    result = datascape.design({"F3": 0.2}, rows=100, generations=2)
    seeds = [seed for draws, _ in calls for _, seed in draws]
    assert len(set(seeds)) == len(seeds)
    assert {recipe for recipe, _ in calls[-1][0]} == {result[0]}
    assert result.wishes["mean"][0] == pytest.approx(calls[-1][1].mean())


def test_the_workers_do_not_change_the_design(favoured):
    again = datascape.design(favour="CART", over="Logistic", rows=200, jobs=2)
    assert again.to_dict() == favoured.to_dict()


@pytest.mark.filterwarnings("ignore:.*does not meet")
def test_a_twin_has_the_shape_and_none_of_the_rows(monkeypatch):
    monkeypatch.setattr(
        search, "MEASURING", search.SearchBudget(100, 20, 15, 6)
    )  # 13 measures take longer than one
    model = Recipe(150, 4, 3, (0.5, 0.3, 0.2), clustered=4, nominal=1, structure=5).sample()
    result = datascape.design(like=model)
    twin = result[0].sample()
    assert (twin.X.shape, twin.nominal.sum(), twin.y.nunique()) == (model.X.shape, 1, 3)
    assert not set(map(frozenset, twin.X.to_numpy())) & set(map(frozenset, model.X.to_numpy()))
    misses = (result.wishes["mean"] - result.wishes["wanted"]).set_axis(result.wishes["wish"])
    assert misses[["N1", "N3", "L2"]].abs().max() < 0.08
    assert result.wishes["wanted"].tolist() == datascape.measure(model).drop("T2").tolist()
    text = " ".join(str(result).split())
    assert "holds of the twin alone" in text and "No classifier" not in text
    assert_fits_a_page(result.plot(), widest=7.2)


def test_skewed_classes_are_judged_by_balanced_accuracy(tmp_path, capsys):
    options = "--class-shares 95,5 --rows 300 --generations 0 --jobs 0 --format json"
    assert (
        main(["design", "--favour", "CART", "--over", "Logistic", *options.split(), "-o", str(tmp_path)]) == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert (found["metric"], found["recipes"][0]["class_shares"]) == ("balanced_accuracy", [0.95, 0.05])
    assert {draw["majority_rule"] for draw in found["accuracies"]} == {0.5}


@pytest.mark.parametrize(
    ("metric", "useless", "useful"),
    [("accuracy", [0.8, 0.5, 0.95], [0.97, 0.96, 0.95]), ("log_loss", [0.5, 0.9, 0.2], [0.1, 0.11, 0.2])],
)
def test_a_wide_lead_below_the_majority_rule_is_worth_less_than_a_slight_one_above(metric, useless, useful):
    objectives = Objectives(duel=["A", "B"], metric=Metric(metric))
    assert objectives.loss(np.array(useful)) < objectives.loss(np.array(useless))
    assert not objectives.safely_met(np.array(useless))


def test_a_lead_below_the_majority_rule_is_not_met():
    guess, contrary = DummyClassifier(strategy="uniform"), DummyClassifier(strategy="constant", constant="c2")
    with pytest.warns(DatascapeWarning, match="does not beat the majority rule"):
        result = datascape.design(
            favour=guess, over=contrary, metric="accuracy", class_shares=0.1, rows=100, generations=0, jobs=0
        )
    assert result.table["lead"].item() > 0.3 and not result.table["met"].item()
    assert "no better than the majority rule" in " ".join(str(result).split())


def test_a_fit_that_fails_on_a_fresh_draw_counts_against_its_learner(monkeypatch):
    def outcomes(self, engine, draws):
        scores = np.tile([0.9, 0.8, 0.5], (len(draws), 1))
        scores[:5, 0] = np.nan if len({recipe.name for recipe, _ in draws} - {"recipe"}) else 0.9
        return scores

    monkeypatch.setattr(Objectives, "outcomes", outcomes)
    with pytest.warns(DatascapeWarning, match="lead is -0.1 "):
        assert not datascape.design(favour="CART", over="Logistic", jobs=0).table["met"].item()


def test_an_objective_that_cannot_be_met_is_said_to_be_so():
    with pytest.warns(DatascapeWarning, match="recipe-001 does not meet every objective.*N[13] is"):
        result = datascape.design({"N1": 0.05, "N3": 0.6}, rows=60, generations=1)
    assert not result.table["met"].any()
    assert "NOT MET" in str(result)


def test_a_learner_that_always_fails_is_named():
    with pytest.raises(DatascapeError, match="Broken fails with .*no such kernel"):
        datascape.design(favour=Broken(), over="CART", rows=30, jobs=0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "nothing to aim at"),
        ({"want": {"N9": 0.3}}, "unknown measure"),
        ({"want": {"N1": 1.5}}, "impossible"),
        ({"want": "N1=0.3"}, "must map measures"),
        ({"want": {"N1": 0.3}, "metric": "auc"}, "name the learners"),
        ({"want": {"N1": 0.3}, "class_shares": 5}, "positive numbers"),
        ({"want": {"N1": 0.3}, "class_shares": ["most", 5]}, "positive numbers"),
        ({"favour": "RF", "over": "CART", "metric": "auc,kappa"}, "one metric"),
        ({"favour": "RF"}, "go together"),
        ({"favour": "RF", "over": "RF"}, "cannot lead itself"),
        ({"favour": "RF", "over": "Forest"}, "names no class"),
        ({"want": {"N1": 0.3}, "count": 0}, "count"),
        ({"want": {"N1": 0.3}, "rows": 10**6}, "up to 5,000 rows"),
        ({"like": "missing.csv"}, "no such file"),
        ({"like": (np.eye(501)[:4], [0, 1, 0, 1])}, "at most 500"),
    ],
)
def test_a_bad_objective_is_refused_before_any_search(arguments, cause):
    with pytest.raises(DatascapeError, match=cause):
        datascape.design(**arguments)


def test_a_lead_is_told_in_words_and_drawn(favoured):
    text = " ".join(str(favoured).split())
    assert f"a lead of {100 * favoured.table['lead'].iloc[0]:.1f} points" in text
    assert f"{favoured[0].bayes_error:.1%} of fresh rows" in text
    assert_fits_a_page(favoured.plot(), widest=7.2)


def test_the_commands_design_and_then_sample(tmp_path, capsys, wanted):
    folder, rows = tmp_path / "out", tmp_path / "rows.csv"
    command = ["design", "--want", "N1=0.3", "--rows", "300", "--format", "json", "-o", str(folder)]
    assert main(command) == 0
    assert json.loads(capsys.readouterr().out) == wanted.to_dict()
    assert {file.name for file in folder.iterdir()} == {"index.csv", "recipe-001.json", "recipe-001.png"}
    assert main(command) == 2
    assert "--overwrite" in capsys.readouterr().err

    recipe = str(folder / "recipe-001.json")
    assert main(["sample", recipe, "--rows", "77", "--random-state", "3", "-o", str(rows)]) == 0
    assert list(pd.read_csv(rows)["class"]) == list(wanted[0].sample(77, 3).y)
    assert main(["sample", str(rows), "-o", str(tmp_path / "more.csv")]) == 2
    assert "no recipe" in capsys.readouterr().err


def test_a_benchmark_on_recipes_shows_the_distance_from_the_bayes_error(tmp_path):
    recipes = [Recipe(400, 2, 2, (0.5, 0.5), clustered=apart, name=f"apart {apart}") for apart in (1, 2)]
    recipes[1].save(tmp_path / "recipe-001.json")
    on = [recipes[0], tmp_path, "pima"]
    result = datascape.benchmark("Logistic", on, "CART", folds=3, jobs=0, progress=False)
    least = pd.Series({recipe.name: recipe.bayes_error for recipe in recipes})
    expected = (1 - result.means.loc[least.index]).sub(least, axis=0)
    assert np.allclose(result.above_bayes, expected)
    assert abs(result.summary.at["Logistic", "above_bayes"]) < 0.03 < result.summary.at["CART", "above_bayes"]
    assert "Above Bayes" in str(result)
