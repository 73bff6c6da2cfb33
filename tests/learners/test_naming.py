import subprocess
import sys
from functools import partial
from importlib import metadata
from pathlib import Path

import pytest
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from datascape import DatascapeError
from datascape.learners.naming import specify_all
from datascape.learners.registry import BASELINES, BUILT_IN, MODERN, LearnerSpec, specify
from datascape.learners.sources import learner_digest, names_own_code

MODULE = """
from sklearn.svm import SVC
print("importing")
class Mine(SVC):
    pass
ready = SVC(gamma=7)
def make(C=1):
    return SVC(C=C)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield
    sys.modules.pop("own", None)


@pytest.mark.parametrize("target", ["own:Mine", "own.Mine", "own:ready", "own:make", "own.py:make", "SMO"])
def test_every_name_works_in_python_and_in_the_config(target, capsys):
    Path("own.py").write_text(MODULE)
    spec = specify(target, params={"C": 3})
    assert spec.build().C == 3 and target.endswith(spec.name)
    assert LearnerSpec.from_config("x", {"class": target, "params": {"C": 4}}).build().C == 4
    assert capsys.readouterr().out == ""


def test_two_files_of_one_name_stay_apart():
    for cost in (2, 3):
        Path(f"v{cost}").mkdir()
        Path(f"v{cost}/own.py").write_text(MODULE.replace("C=1", f"C={cost}"))
    specs = specify_all(["v2/own.py:make", "v3/own.py:make"])
    assert [(spec.name, spec.build().C) for spec in specs] == [("make", 2), ("make-2", 3)]


def test_objects_are_named_and_left_unchanged():
    def factory():
        return SVC()

    given = SVC()
    specs = specify_all([SVC, given, factory, lambda: make_pipeline(SVC()), partial(SVC, C=2)])
    assert [spec.name for spec in specs] == ["SVC", "SVC-2", "factory", "Pipeline", "SVC-3"]
    assert (specify(given, params={"C": 9}).build().C, given.C) == (9, 1)
    assert [spec.name for spec in specify_all(make_pipeline(SVC()))] == ["Pipeline"]
    assert [spec.name for spec in specify_all({"a": SVC, "b": "NB"})] == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("import sys; sys.exit(0)", "SystemExit"), ("def make(): pass", "what own:make gives is not a")],
)
def test_a_module_that_gives_no_learner_is_refused(text, cause):
    Path("own.py").write_text(text)
    with pytest.raises(DatascapeError, match=cause):
        specify("own:make")


def test_a_run_and_a_benchmark_keep_their_own_forest():
    assert len(BASELINES) == 8 and all(BUILT_IN[name] is MODERN[name] for name in BASELINES)
    assert specify("WekaRF").build().criterion == "entropy"
    assert specify("RF").build().criterion == "gini"
    assert specify("NB").tuned(5).tune == 0
    assert "max_features" not in specify("HistGB", params={"max_features": 0.5}).space


@pytest.mark.parametrize("target", ["kit.main:Mine", "kit.main.Mine", "kit/main.py:Mine"])
def test_the_digest_follows_local_imports_and_nothing_else(target):
    Path("kit").mkdir()
    sys.path.append(str(Path.cwd()))
    texts = {
        "kit/main.py": "def f():\n import kit.near",
        "kit/near.py": "from . import far",
        "kit/far.py": "",
    }
    for name, text in (texts | {"kit/unused.py": ""}).items():
        Path(name).write_text(text)
    settings = {"class": "sklearn.pipeline:Pipeline", "params": {"steps": [["a", {"class": target}]]}}
    digests = [learner_digest(settings)]
    for name in ("kit/unused.py", *texts):
        Path(name).write_text(Path(name).read_text() + "\nedited = 1")
        digests.append(learner_digest(settings))
    assert digests[0] == digests[1] and len(set(digests)) == 4


def test_the_digest_follows_versions(monkeypatch):
    Path("own.py").write_text("import tqdm")

    def digests(upgraded):
        monkeypatch.setattr(metadata, "version", lambda name: "2" if name == upgraded else "1")
        return learner_digest(None), learner_digest({"class": "own:Mine"})

    before, own, both = digests(""), digests("tqdm"), digests("scikit-learn")
    assert own[0] == before[0] != both[0] and len({before[1], own[1], both[1]}) == 3


def test_own_code_is_told_from_built_in_learners_and_our_libraries():
    def bagged(target):
        return {"class": "sklearn.ensemble:BaggingClassifier", "params": {"estimator": {"class": target}}}

    entries = [None, bagged("C4.5"), bagged("datascape.learners:C45"), bagged("own.py:Mine")]
    assert list(map(names_own_code, entries)) == [False, False, False, True]


def test_the_digest_imports_nothing():
    Path("own.py").write_text(MODULE)
    program = """
import sys
from datascape.learners.sources import learner_digest
learner_digest({"class": "own:Mine"})
print(sorted({"sklearn", "numpy", "own"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
