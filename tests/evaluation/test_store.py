import importlib
import os
import shutil
import sys
from functools import partial, update_wrapper
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation._fingerprints import CodeHasher
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import FitSpec
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import score_learners
from datascape.learners.naming import specify_all
from datascape.learners.registry import specify

CELL = """
from functools import cache
from sklearn.dummy import DummyClassifier
LEVEL = 1
@cache
def helper():
    return LEVEL + 2
class Mine(DummyClassifier):
    @property
    def size(self):
        return 3 in {3, "a", "b"}
    def fit(self, X, y):
        helper()
        return super().fit(X, y)
"""


@pytest.fixture
def run(labelled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])

    def run(learners=("Logistic", "RT"), datasets=None, metrics="accuracy", store="fits", folds=2, seed=0):
        datasets = datasets or [labelled("p"), labelled("q", well=36, ill=24)]
        protocol = Protocol(folds=folds)
        return score_learners(
            Engine(0, store=store), datasets, specify_all(learners), protocol, metrics, seed
        )

    return run


def redone(result):
    return set(result.times.query("not reused")[["dataset", "learner"]].sum(axis=1))


def test_a_second_call_fits_nothing_even_for_other_metrics(run):
    first, metrics = run(), "accuracy,auc,brier,f1,roc_auc"
    second = run(metrics=metrics)
    assert len(redone(first)) == 4 and redone(second) == set()
    assert second.scores.equals(run(metrics=metrics, store=None).scores)
    assert second.times["seconds"].equals(first.times["seconds"]) and first.times["seconds"].gt(0).all()


def test_a_change_redoes_just_what_it_touches(run, labelled, monkeypatch):
    run()
    changed = labelled("q", well=36, ill=24)
    changed.X.iloc[0, 0] += 1
    assert redone(run(datasets=[labelled("p"), changed])) == {"qLogistic", "qRT"}
    assert redone(run([specify("Logistic", params={"C": 2}), "RT"])) == {"pLogistic", "qLogistic"}
    assert not run(folds=3).times["reused"].any() and not run(seed=1).times["reused"].any()
    assert redone(run()) == set()
    monkeypatch.setattr(metadata, "version", lambda name: "99")
    assert len(redone(run())) == 4


def test_a_metric_that_needs_the_model_is_kept_until_it_changes(run):
    run(metrics=lambda model, X, y: 1)
    assert redone(run(metrics=lambda model, X, y: 1)) == set()
    assert run(metrics=lambda model, X, y: 2).scores["lambda"].eq(2).all()


def test_an_edit_of_an_imported_module_redoes_its_learner(run):
    Path("stored.py").write_text(f"import stored_part\n{CELL}")
    Path("stored_part.py").write_text("")
    run(["stored:Mine", "RT"])
    assert redone(run(["stored:Mine", "RT"])) == set()
    Path("stored_part.py").write_text("edited = 1")
    assert redone(run(["stored:Mine", "RT"])) == {"pMine", "qMine"}
    # Those fits ran the code as it was loaded, so they do not count for the new.
    importlib.reload(sys.modules["stored_part"])
    assert redone(run(["stored:Mine", "RT"])) == {"pMine", "qMine"}


@pytest.mark.parametrize(("old", "new"), [("LEVEL = 1", "LEVEL = 5"), ("+ 2", "- 2"), ("3 in", "4 in")])
def test_a_class_in_a_notebook_is_known_by_its_code(run, old, new):
    def defined(text):
        exec(text, names := {"__name__": "__main__"})
        return names["Mine"]

    run(defined(CELL))
    assert redone(run(defined(f"# run again\n{CELL}"))) == set()
    assert redone(run(defined(CELL.replace(old, new)))) == {"pMine", "qMine"}


def test_parts_merge_and_a_cut_line_costs_one_fit(run, labelled):
    for name, sizes in {"p": {}, "q": {"well": 36, "ill": 24}}.items():
        run(datasets=[labelled(name, **sizes)], store=name)
        shutil.copytree(name, "fits", dirs_exist_ok=True)
    file = next(Path("fits/v1").iterdir())
    file.write_bytes(file.read_bytes()[:-30])
    merged = run()
    assert merged.times["reused"].sum() == 7 and merged.scores.equals(run(store=None).scores)


def test_broken_probabilities_cost_only_a_metric_that_needs_them(run):
    class Unsure(DummyClassifier):
        def predict_proba(self, X):
            raise RuntimeError("no idea")

    assert run(Unsure).scores["error"].isna().all()
    with pytest.warns(DatascapeWarning, match="no idea"):
        assert run(Unsure, metrics="auc").scores["error"].notna().all()


def test_a_file_in_the_stores_place_is_named(run):
    Path("fits").touch()
    with pytest.raises(DatascapeError, match="cannot hold the fits"):
        run()


def test_a_package_installed_again_under_one_version_is_another(run, monkeypatch):
    package = Path("site-packages/installed").absolute()
    package.mkdir(parents=True)
    monkeypatch.syspath_prepend(package.parent)
    (package / "__init__.py").write_text(CELL)
    (package / "helper.py").write_text("")
    run("installed:Mine")
    assert redone(run("installed:Mine")) == set()
    (package / "helper.py").write_text("edited = 1")
    assert len(redone(run("installed:Mine"))) == 2


def shifted(X, by=0):
    return X + by


def test_a_keyword_an_attribute_and_the_order_of_a_dict_are_in_the_fingerprint(monkeypatch):
    def local(X):
        return X

    def fingerprints():
        return [CodeHasher().fingerprint(each) for each in (shifted, local, wrapped, steps)]

    wrapped, steps = update_wrapper(partial(np.add, by=1), lambda: 0), {"a": 1, "b": 2}
    before = fingerprints()
    assert fingerprints() == before
    monkeypatch.setattr(shifted, "by", 1, raising=False)
    local.by, wrapped.keywords["by"], steps["a"] = 1, 2, steps.pop("a")
    assert not set(fingerprints()) & set(before)


def test_the_boosting_rivals_need_no_repeated_fit(run, monkeypatch):
    rivals = [specify("CatBoost", params={"iterations": 5}), "LightGBM", "XGBoost"]
    first = run(rivals)
    monkeypatch.delattr(FitSpec, "attempt")
    assert run(rivals).scores.equals(first.scores)


def test_a_change_that_no_fingerprint_sees_is_caught_by_a_repeated_fit(run, labelled, monkeypatch):
    def column(X):
        with Path("calls").open("a") as calls:
            calls.write(".")
        return X[[os.environ["COLUMN"]]]

    def rerun(name, **options):
        monkeypatch.setenv("COLUMN", name)
        Path("calls").write_text("")
        return run(make_pipeline(FunctionTransformer(column), GaussianNB()), metrics="brier", **options)

    first = rerun("a")
    fitting = Path("calls").stat().st_size
    assert redone(rerun("a")) == set() and Path("calls").stat().st_size == fitting / 4
    # Only p is fitted again, and the stale fits of q must not pass for those of the new learner.
    assert not rerun("b", datasets=[labelled("p")]).times["reused"].any()
    changed = rerun("b")
    assert redone(changed) == {"qPipeline"} and changed.scores.equals(rerun("b", store=None).scores)
    assert not changed.scores.equals(first.scores) and redone(rerun("b")) == set()
    assert rerun("a").scores.equals(first.scores)
