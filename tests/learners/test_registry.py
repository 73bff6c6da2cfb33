import subprocess
import sys

import pytest

from datascape import DatascapeError
from datascape.learners.registry import POOL, THESIS_LEARNERS, LearnerSpec


def test_the_pool_has_nineteen_learners_with_the_eight_among_them():
    assert len(set(POOL)) == 19
    assert set(THESIS_LEARNERS) == {"C4.5", "IB3", "IBk", "NB", "PART", "WekaRF", "RT", "SMO"} <= set(POOL)


def test_params_are_laid_over_the_defaults():
    assert LearnerSpec.from_config("SMO", {"params": {"C": 5}}).params == {"kernel": "linear", "C": 5}
    assert LearnerSpec.from_config("SMO").params["C"] == 1


@pytest.mark.parametrize("path", ["sklearn.svm:SVC", "sklearn.svm.SVC"])
def test_a_class_is_found_by_either_path(path):
    spec = LearnerSpec.from_config("mine", {"class": path, "params": {"C": 3}})
    assert spec.build().C == 3


def test_a_parameter_can_be_an_estimator():
    inner = {"class": "datascape.learners:C45", "params": {"min_leaf": 7}}
    spec = LearnerSpec.from_config("Bagging", {"params": {"estimator": inner}})
    assert spec.build().estimator.min_leaf == 7


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("J48", None, "not built in"),
        ("C4.5", {"params": {"depth": 3}}, "depth"),
        ("C4.5", {"params": {"confidence": 2}}, "confidence"),
        ("SMO", {"params": {"C": -1}}, "'C'"),
        ("SMO", {"C": 1}, "unknown setting 'C'"),
        ("SMO", {"params": [1]}, "params must be a mapping"),
        ("SMO", {"scaling": "log"}, "unknown scaling"),
        ("SMO", "fast", "must be a mapping"),
        ("mine", {"class": "sklearn.svm:Nothing"}, "cannot be imported"),
        ("mine", {"class": "absent_module.Thing"}, "cannot be imported"),
        ("mine", {"class": 3}, "not a scikit-learn estimator"),
        ("mine", {"class": "sklearn.svm:SVR"}, "not a classifier"),
        ("mine", {"class": "os:getcwd"}, "not a scikit-learn estimator"),
    ],
)
def test_a_mistake_is_named_in_one_line(name, settings, cause):
    with pytest.raises(DatascapeError, match=f"learner '{name}': .*{cause}") as caught:
        LearnerSpec.from_config(name, settings)
    assert "\n" not in str(caught.value)


def test_checking_a_plain_config_imports_nothing_heavy():
    program = """
import sys
from datascape.evaluation import metrics
from datascape.learners.registry import POOL, LearnerSpec
[LearnerSpec.from_config(name, None) for name in POOL]
print(sorted({"sklearn", "numba", "pandas"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
