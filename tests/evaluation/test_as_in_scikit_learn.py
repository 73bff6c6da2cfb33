"""A user's learner scores as it does under `cross_validate`, on the same folds."""

import warnings
from functools import partial
from inspect import signature

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, metrics, preprocessing
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, StratifiedShuffleSplit, cross_validate
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils import all_estimators

import datascape
from datascape import DatascapeWarning
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import score_learners
from datascape.io.dataset import as_dataset
from datascape.learners import C45
from datascape.learners.registry import specify

FOLDS = StratifiedKFold(2, shuffle=True, random_state=0)
random = np.random.default_rng(0)
RARE = random.permutation(200) < 40
TABLE = pd.DataFrame(
    {
        "colour": random.choice(["red", "green", "blue"], 200),
        "signal": 5 + 2 * RARE + random.normal(size=200),
        "noise": random.normal(size=200),
    }
)
NUMBERS, WORDS, DIGITS = TABLE[["signal", "noise"]], np.where(RARE, "rare", "common"), 2 - RARE


def ours(model, data, scoring="accuracy", scaling=None):
    data = as_dataset(*data) if isinstance(data, tuple) else data
    spec = specify(model, scaling=scaling)
    return score_learners(Engine(0), [data], [spec], Protocol(splitter=FOLDS), scoring).fits


def check(model, X, y, scoring="roc_auc", data=None, scaling=None):
    fits = ours(model, data or (X, y), {"it": scoring}, scaling)
    theirs = cross_validate(model, X, y, cv=FOLDS, scoring=scoring, error_score="raise")["test_score"]
    np.testing.assert_allclose(fits["it"], theirs, rtol=1e-9)
    return fits


def every_classifier():
    base = LogisticRegression()
    members = [("linear", base), ("bayes", GaussianNB())]
    needed = {"estimator": base, "estimators": members}
    small = {"n_estimators": 3, "max_iter": 20, "cv": 2, "random_state": 0, "Cs": 2, "radius": 9}
    for name, kind in all_estimators("classifier"):
        asks = signature(kind).parameters
        yield name, kind(**{key: value for key, value in (small | needed).items() if key in asks})


def as_people_write_them(first):
    linear, tree = LogisticRegression(), DecisionTreeClassifier(max_depth=3, random_state=0)
    scaled = make_pipeline(StandardScaler(), SVC())
    return {
        "scaled": scaled,
        "projected": make_pipeline(PCA(2), KNeighborsClassifier()),
        "selected": make_pipeline(SelectKBest(k=1), GaussianNB()),
        "by name": make_pipeline(make_column_transformer((StandardScaler(), ["b"])), linear),
        "by place": make_pipeline(make_column_transformer(("drop", [0]), remainder="passthrough"), tree),
        "logged": make_pipeline(FunctionTransformer(np.log1p), preprocessing.PolynomialFeatures(), linear),
        "united": make_pipeline(make_union(PCA(1), preprocessing.Normalizer()), linear),
        "weighted": LogisticRegression(class_weight={first: 5}),
        "constant": DummyClassifier(strategy="constant", constant=first),
        "searched": GridSearchCV(scaled, {"svc__C": [0.1, 10]}, cv=2),
        "soft vote": ensemble.VotingClassifier([("a", linear), ("b", tree)], voting="soft"),
        "stacked": ensemble.StackingClassifier([("a", scaled), ("b", tree)], cv=2),
        "bagged": ensemble.BaggingClassifier(scaled, n_estimators=2, random_state=0),
        "ours": C45(),
    }


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("labels", [("yes", "no"), (1, 2), (-1, 1)], ids=str)
def test_every_classifier_and_the_usual_pipelines(labels):
    random, classes = np.random.default_rng(1), np.arange(60) % 3 // 2
    X = pd.DataFrame(random.uniform(0, 2, (60, 3)) + classes[:, None] * [0.3, 0.9, 0], columns=list("abc"))
    y = pd.Series(labels).to_numpy()[classes]
    split = StratifiedShuffleSplit(1, test_size=0.5, random_state=0)
    models = dict(every_classifier()) | as_people_write_them(labels[0])
    if -1 in labels:  # it takes those rows for unlabelled, and scikit-learn fails on the one class left
        del models["SelfTrainingClassifier"]
    scoring = {"accuracy": "accuracy", "roc_auc": "roc_auc"}
    specs = [specify(model, name, scaling="none") for name, model in models.items()]
    result = datascape.benchmark(
        specs, on=[as_dataset(X, y)], against=[], metric=scoring, folds=split, jobs=0
    )
    fits = result.scores.set_index("learner")
    for name, model in models.items():
        if name in ("ClassifierChain", "MultiOutputClassifier"):  # they take only several outputs
            assert isinstance(fits.loc[name, "error"], str)
            continue
        ranks = name not in ("OutputCodeClassifier", "VotingClassifier")
        theirs = cross_validate(model, X, y, cv=split, scoring=list(scoring)[: 1 + ranks])
        for metric in scoring:
            expected = theirs.get(f"test_{metric}", np.nan)
            np.testing.assert_allclose(fits.loc[name, metric], expected, 1e-12, err_msg=name)


@pytest.mark.parametrize(
    ("y", "weights"), [(DIGITS, {1: 30}), (DIGITS, {1: 30, 2: 1}), (WORDS, {"rare": 30, "common": 1})]
)
def test_a_class_weight_lands_on_its_class(y, weights):
    recall = metrics.make_scorer(metrics.recall_score, pos_label=next(iter(weights)))
    assert (
        check(LogisticRegression(class_weight=weights), NUMBERS, y, recall, scaling="none")["it"].mean() > 0.9
    )


@pytest.mark.parametrize("y", [DIGITS, RARE], ids=["digits", "booleans"])
def test_labels_in_a_file_are_what_they_spell(y, tmp_path):
    NUMBERS.assign(label=y).to_csv(tmp_path / "a.csv", index=False)
    data, model = datascape.read(tmp_path / "a.csv"), LogisticRegression(class_weight={1: 30})
    recalls = check(model, NUMBERS, y, "recall", data, "none")["it"]
    text = str(y[RARE][0])
    scorers = {
        "named": metrics.make_scorer(metrics.recall_score, pos_label=text),
        "as text": metrics.make_scorer(lambda truth, said: np.sum((truth == text) & (said == text)) / 20),
        "as number": metrics.make_scorer(lambda truth, said: np.sum((truth == 1) & (said == 1)) / 20),
    }
    fits = ours(model, data, scorers, "none")
    assert all(np.allclose(fits[name], recalls) for name in scorers) and recalls.mean() > 0.9


@pytest.mark.parametrize("pick", [[1], ["signal"], make_column_selector("sig")])
def test_a_column_is_the_users_column(pick):
    model = make_pipeline(make_column_transformer(("passthrough", pick)), LogisticRegression())
    fits = check(model, TABLE, WORDS)
    assert fits["it"].min() > 0.85 and set(fits["given"]) == {"the table"}


@pytest.mark.filterwarnings("ignore:column 'id'")
def test_a_column_that_was_left_out_keeps_its_place_and_gives_nothing_away():
    X = pd.concat([pd.DataFrame({"id": np.argsort(np.argsort(RARE))}), NUMBERS], axis=1)
    check(make_pipeline(make_column_transformer(("passthrough", [1])), GaussianNB()), X, WORDS)
    rest = make_pipeline(
        make_column_transformer(("drop", [1]), remainder="passthrough"), LogisticRegression()
    )
    assert ours(rest, (X, WORDS), "auc")["auc"].max() < 0.7
    named = make_pipeline(make_column_transformer(("passthrough", ["id"])), GaussianNB())
    assert "left-out columns that it names (id)" in check(named, X, WORDS)["given"][0]


@pytest.mark.parametrize("in_file", [False, True])
def test_columns_are_picked_by_their_type(in_file, tmp_path):
    X = TABLE.assign(colour=np.where(NUMBERS["signal"] > 6, "red", "blue")).astype({"colour": object})
    X.assign(label=WORDS).to_csv(tmp_path / "a.csv", index=False)
    model = make_pipeline(
        make_column_transformer((OneHotEncoder(), make_column_selector(dtype_include=object))), GaussianNB()
    )
    check(model, X, WORDS, data=datascape.read(tmp_path / "a.csv") if in_file else None)


def test_a_step_gets_the_form_that_it_takes():
    X = TABLE.assign(noise=TABLE["noise"].mask(RARE & (TABLE["colour"] != "red")))
    check(
        make_pipeline(FunctionTransformer(lambda X: X[:, [1]].astype(float)), GaussianNB()),
        X.to_numpy(),
        WORDS,
    )
    check(ensemble.HistGradientBoostingClassifier(max_iter=3, categorical_features=["colour"]), X, WORDS)
    # It cannot take the words, but still meets the missing values.
    imputing = make_pipeline(
        SimpleImputer(add_indicator=True), FunctionTransformer(lambda X: X[:, -1:]), SVC()
    )
    fits = ours(imputing, (X, WORDS))
    assert fits["accuracy"].min() > 0.85 and set(fits["given"]) == {"unscaled numbers"}


def test_a_plain_estimator_gets_standardised_numbers_in_the_order_of_the_columns():
    seen = []

    class Spy(DummyClassifier):
        def fit(self, X, y):
            seen.append(X)
            return super().fit(X, y)

    ours(Spy(), (TABLE[["signal", "colour", "noise"]], WORDS))
    assert (seen[0][:, 1:4].sum(axis=1) == 1).all() and np.allclose(seen[0][:, [0, 4]].std(axis=0), 1)


def test_a_classifier_that_reads_columns_by_name_needs_no_flag():
    class Named(GaussianNB):
        def fit(self, X, y):
            return super().fit(X[["signal"]], y)

        def predict(self, X):
            return super().predict(X[["signal"]])

    check(Named(), TABLE, WORDS, "accuracy")


class LikeXGBoost(LogisticRegression):
    def fit(self, X, y):
        if list(np.unique(y)) != [0, 1]:
            raise ValueError("Invalid classes inferred from unique values of `y`")
        return super().fit(X, y)


@pytest.mark.parametrize("y", [WORDS, DIGITS])
def test_a_classifier_that_takes_only_0_and_1_gets_them_unless_it_names_a_class(y):
    fits = ours(LikeXGBoost(), (NUMBERS, y), "auc")
    assert fits["auc"].equals(ours(LogisticRegression(), (NUMBERS, y), "auc")["auc"])
    assert "0, 1" in fits["given"][0]
    with pytest.warns(DatascapeWarning, match="Invalid classes"):
        ours(LikeXGBoost(class_weight={1: 30}), (NUMBERS, y))


class Clones(ClassifierMixin, BaseEstimator):
    def __init__(self, estimator):
        self.estimator = estimator

    def fit(self, X, y):
        self.vote_ = ensemble.VotingClassifier([(f"t{at}", clone(self.estimator)) for at in range(25)]).fit(
            X, y
        )
        return self

    def predict(self, X):
        return self.vote_.predict(X)


def test_every_unset_seed_is_its_own_stream():
    def seeds(model, X, y):
        return len({tree.random_state for tree in getattr(model, "vote_", model).estimators_})

    vote = ensemble.VotingClassifier([(f"t{at}", ExtraTreeClassifier()) for at in range(25)])
    for model in vote, Clones(ExtraTreeClassifier()):
        first, again = (ours(model, (NUMBERS, WORDS), [seeds, "kappa"]) for _ in range(2))
        assert first["seeds"].eq(25).all() and first["kappa"].equals(again["kappa"])


def test_codes_and_counts_are_not_scaled():
    codes = np.random.default_rng(0).integers(0, 5, (200, 2))
    assert check(CategoricalNB(), codes, codes[:, 0] % 2, "accuracy")["it"].eq(1).all()
    check(MultinomialNB(), codes * [1, 9], codes[:, 0] // 3, "neg_log_loss")


def test_margins_of_pairs_are_not_taken_for_those_of_classes():
    with pytest.warns(DatascapeWarning, match="decision_function_shape='ovr'"):
        ours(
            make_pipeline(StandardScaler(), SVC(decision_function_shape="ovo")),
            load_iris(return_X_y=True),
            "auc",
        )
    assert ours(SVC(), load_iris(return_X_y=True), "auc")["auc"].min() > 0.9


def test_a_scorer_keeps_its_positive_class():
    check(
        GaussianNB(), NUMBERS, WORDS, metrics.make_scorer(partial(metrics.recall_score, pos_label="common"))
    )
    check(GaussianNB(), NUMBERS, 1 + RARE, "f1")


@pytest.mark.parametrize("learner", [GaussianNB(), "NB", "Logistic"])
def test_a_metrics_columns_follow_classes(learner):
    def chance(model, X, y):
        return np.exp(model.predict_log_proba(X)[np.arange(len(y)), model.classes_.searchsorted(y)]).mean()

    y = pd.Series(pd.Categorical(RARE.astype(int), categories=[1, 0]))
    assert ours(learner, (NUMBERS, y), chance)["chance"].min() > 0.75


def test_so_do_a_classifiers():
    class Backwards(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.model_, self.classes_ = GaussianNB().fit(X, y), np.array([1, 0])
            return self

        def predict(self, X):
            return self.model_.predict(X)

        def predict_proba(self, X):
            return self.model_.predict_proba(X)[:, ::-1]

    fits = ours(Backwards(), (NUMBERS, RARE.astype(int)), "auc,roc_auc")
    assert (fits[["auc", "roc_auc"]] > 0.85).all(axis=None)


@pytest.mark.parametrize("model", [SVC(), LinearSVC()])
@pytest.mark.parametrize("data", [(NUMBERS, WORDS), load_iris(return_X_y=True)], ids=["two", "three"])
def test_margins_are_calibrated_where_a_metric_needs_probabilities(model, data):
    def own(model, X, y):
        return -metrics.log_loss(y, model.predict_proba(X))

    fits = ours(model, data, ["log_loss", "neg_log_loss", own, "auc"])
    peer = make_pipeline(StandardScaler(), CalibratedClassifierCV(model, cv=3, ensemble=False))
    theirs = cross_validate(peer, *data, cv=FOLDS, scoring="neg_log_loss")["test_score"]
    assert fits["calibrated"].all() and fits["log_loss"].mean() == pytest.approx(-theirs.mean(), abs=0.04)
    assert np.allclose(fits[["neg_log_loss", "own"]].T, -fits["log_loss"])
    alone = ours(model, data, "auc")
    assert alone["auc"].equals(fits["auc"]) and not alone["calibrated"].any()


def test_a_learner_that_only_names_classes_has_no_log_loss():
    with pytest.warns(DatascapeWarning, match="gave no probabilities .* it has no auc, log_loss"):
        fits = ours(Clones(DummyClassifier()), (NUMBERS, WORDS), "accuracy,auc,log_loss")
    assert fits.notna().all()[["accuracy", "auc", "log_loss"]].tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda p: p[:, 1:], "shape"), (lambda p: 7 * p - 2, "no probabilities"), (np.ones_like, "add up to 1")],
)
def test_wrong_probabilities_are_a_failed_fit(spoil, cause):
    class Spoilt(GaussianNB):
        def predict_proba(self, X):
            return spoil(super().predict_proba(X))

    with pytest.warns(DatascapeWarning, match=f"failed in 2 fit.*{cause}"):
        ours(Spoilt(), (NUMBERS, WORDS), "auc")


def test_parameters_are_validated_inside_a_fit():
    class Shallow(DummyClassifier):
        def fit(self, X, y):
            DecisionTreeClassifier(max_depth=0).fit(X, y)
            return super().fit(X, y)

    with warnings.catch_warnings(action="ignore"):
        specs = [specify(Shallow), specify("CART")]
        fits = score_learners(Engine(0), [as_dataset(NUMBERS, WORDS)], specs, Protocol(folds=2)).fits
    assert fits["error"][:2].str.contains("'max_depth' parameter").all()


def test_a_scorer_keeps_its_direction_in_the_stored_folder(tmp_path):
    cost = metrics.make_scorer(lambda truth, said: np.mean(truth != said), greater_is_better=False)
    problems = [as_dataset(NUMBERS[at::3], WORDS[at::3], name=f"p{at}") for at in range(3)]
    learners = {"good": "NB", "bad": DummyClassifier(strategy="constant", constant="rare")}
    datascape.benchmark(learners, problems, [], {"cost": cost}, folds=2, jobs=0, out=tmp_path)
    assert datascape.compare(tmp_path).ranks.idxmin() == "good"
