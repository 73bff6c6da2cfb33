import time
from math import inf

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

from datascape.evaluation.elimination import DropCriterion, Elimination
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import TIMED_OUT, Outcome
from datascape.evaluation.metrics import METRICS
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.race import race
from datascape.evaluation.race_folds import DROPPED, FAILED, FINISHED, OUT_OF_TIME
from datascape.evaluation.uncertainty import bias_corrected, clusters, jackknife
from datascape.evaluation.validation import evaluate
from datascape.io.dataset import as_dataset
from datascape.learners.fitting import Predictions
from datascape.learners.naming import specify_all
from datascape.learners.registry import MODERN


class Asleep(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        time.sleep(600)

    def predict(self, X): ...


class Impatient(Engine):
    """Reports a time-out for the fits of which `too_slow(name, training rows, count of its fits)` holds."""

    def __init__(self, too_slow):
        super().__init__(jobs=0)
        self.too_slow, self.names = too_slow, []

    def run(self, fits, deadline):
        for fit, outcome in super().run(fits):
            self.names.append(name := fit.spec.learner.name)
            slow = self.too_slow(name, len(fit.fold.train_rows), self.names.count(name))
            yield fit, Outcome(TIMED_OUT, 1.0, "timed out") if slow else outcome


class Breaking(Engine):
    """Its tree fails from the second fit on."""

    trees = 0

    def run(self, fits, deadline):
        for fit, outcome in super().run(fits):
            self.trees += (is_tree := fit.spec.learner.name == "CART")
            yield fit, Outcome("failed", 0.0, "broke") if is_tree and self.trees > 1 else outcome


def board(rows, cells=2):
    X = np.random.default_rng(0).random((rows, 2))
    return as_dataset(X, (X * cells).astype(int).sum(axis=1) % 2)


def raced(dataset, learners, engine=None, deadline=inf, metric="accuracy"):
    rounds = Elimination(dataset, specify_all(learners), metric, 0, DropCriterion())
    rounds.run(engine or Engine(jobs=0), deadline)
    return rounds, *rounds.candidates


def test_the_winner_is_cross_validated_as_the_engine_would_and_a_loser_goes_at_once():
    rounds, linear, tree = raced(board(300), ["Logistic", "CART"])
    assert (linear.status, linear.folds, tree.status, tree.folds) == (DROPPED, 1, FINISHED, 5)
    plain = evaluate([board(300)], [MODERN["CART"]], Protocol(folds=5))["accuracy"].mean()
    assert rounds.leader() is tree and rounds.score(tree).value == pytest.approx(plain)


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_picks_the_better_learner(metric):
    rounds, _, near = raced(board(300), ["Logistic", "kNN"], metric=metric)
    assert rounds.leader() is near


def test_a_large_table_starts_on_samples_that_spare_a_slow_starter():
    rounds, stump, near, linear = raced(board(12_000, 30), ["Stump", "kNN", "Logistic"])
    assert rounds.leader() is near and sorted(near.predictions) == [600, 2400, 9600]
    assert [(each.status, each.size) for each in (stump, linear)] == [(DROPPED, 2400)] * 2


def test_a_sample_holds_even_the_rarest_class():
    X = np.random.default_rng(0).random((12_000, 1))
    rounds = Elimination(
        as_dataset(X, np.arange(12_000) < 3), [MODERN["CART"]], "accuracy", 0, DropCriterion()
    )
    assert np.bincount(rounds._fits(0, 600)[0].fold.train.classes).tolist() == [598, 2]


def test_a_learner_too_slow_for_all_rows_can_win_on_its_sample():
    engine = Impatient(lambda name, rows, _: name == "kNN" and rows > 600)
    rounds, _, near = raced(board(3000), ["Logistic", "kNN"], engine)
    assert rounds.leader() is near and (near.status, near.size, near.folds) == (OUT_OF_TIME, 600, 5)


def test_time_left_over_goes_to_a_last_sample():
    engine = Impatient(lambda name, _, count: count == 2)
    _, tree = raced(board(50_000), ["CART"], engine)
    assert tree.status == OUT_OF_TIME and sorted(tree.predictions) == [625, 40_000]


def test_a_learner_that_ran_out_of_time_keeps_a_clear_lead():
    engine = Impatient(lambda name, _, count: name == "CART" and count > 1)
    rounds, linear, tree = raced(board(300), ["Logistic", "CART"], engine)
    assert (
        rounds.leader() is tree and (tree.status, tree.folds) == (OUT_OF_TIME, 1) and linear.status == DROPPED
    )


def test_a_failure_costs_one_learner():
    rounds, near, tree = raced(as_dataset([1, 2, 3, 4], list("aabb")), ["kNN", "CART"])
    assert rounds.leader() is tree and near.status == FAILED and "n_neighbors" in near.error


@pytest.mark.parametrize("jobs", [0, 1])
def test_the_deadline_ends_the_race(jobs):
    with Engine(jobs) as engine:
        rounds, asleep = raced(board(40), [Asleep()], engine, time.monotonic() + 0.3 * jobs)
    assert rounds.leader() is None and asleep.status == OUT_OF_TIME


def test_the_pseudo_values_of_accuracy_are_its_clusters_means():
    truth, said = np.random.default_rng(0).integers(0, 3, (2, 200))
    pseudo_values = jackknife("accuracy", truth, Predictions(said), 3, np.arange(200) % 50).pseudo_values
    assert pseudo_values == pytest.approx((truth == said).reshape(4, 50).mean(axis=0))


def test_the_best_of_eight_guessers_is_expected_to_guess():
    random, found = np.random.default_rng(0), []
    for _ in range(60):
        truth, *guesses = random.integers(0, 2, (9, 200))
        scores = [
            jackknife("accuracy", truth, Predictions(guess), 2, np.arange(200) % 50) for guess in guesses
        ]
        found.append((max(each.value for each in scores), *bias_corrected(scores, random)))
    best, expected, low, high = np.transpose(found)
    assert best.mean() > 0.54 and expected.mean() == pytest.approx(0.5, abs=0.012)
    assert np.mean((low < 0.5) & (high > 0.5)) >= 0.95


def test_a_leader_that_fails_ranks_last_and_those_that_it_dropped_return():
    result = race(Breaking(jobs=0), board(300), specify_all(["CART", "Logistic", "kNN"]))
    assert result.learner == "kNN" and result.standings.loc["kNN", "tested"] == 300
    assert result.standings.iloc[-1][["status", "error"]].tolist() == [FAILED, "broke"]


@pytest.mark.parametrize("seed", range(4))
def test_the_table_and_the_curve_agree_with_the_leads_and_the_gain(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(2600, 2))
    dataset = as_dataset(X, X[:, 0] + random.normal(size=2600) > 0)
    result = race(Engine(jobs=0), dataset, specify_all(["Stump", "NB", "Logistic"]), seed=seed)
    table = result.standings
    assert table["score"].is_monotonic_decreasing
    assert (table["score"] - table["score"].iloc[0]).to_numpy() == pytest.approx(table["lead"])
    assert result.curve.iloc[-1] == table["score"].iloc[0]
    assert result.curve.diff().iloc[-1] == pytest.approx(result.gain.value)


@pytest.mark.parametrize("kind", ["groups", "time"])
def test_the_interval_counts_units_and_not_rows(kind):
    """Ten units of 40 rows, each of which a learner gets right or wrong as a whole."""
    random, units, held = np.random.default_rng(0), np.arange(400) // 40, []
    dataset = as_dataset(random.random(400), np.arange(400) % 2, **{kind: units})
    for _ in range(100):
        said = Predictions((random.random(10) < 0.5)[units].astype(int))
        found = jackknife("accuracy", np.ones(400, int), said, 2, clusters(dataset, np.arange(400), random))
        _, low, high = bias_corrected([found], random)
        held.append(low < 0.5 < high)
    assert np.mean(held) >= 0.95


def test_no_fit_of_a_race_trains_on_a_tested_group_or_on_the_future():
    class Watching(Engine):
        def run(self, fits, deadline):
            seen.extend((fit.fold.train.columns[0], fit.fold.test.columns[0]) for fit in fits)
            return super().run(fits)

    units, y = np.arange(4000) // 8, np.random.default_rng(0).integers(0, 2, 4000)
    for kind in ("groups", "time"):
        seen = []
        race(Watching(jobs=0), as_dataset(units, y, screen=False, **{kind: units}), [MODERN["CART"]])
        assert len(seen) == 11  # a sample, five folds, and five halves
        for train, test in seen:
            assert not np.isin(test, train).any() and (kind == "groups" or train.max() < test.min())
