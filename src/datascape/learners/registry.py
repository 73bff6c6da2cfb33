"""The learners of a run, by name. A built-in name without settings imports nothing heavy."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from datascape._utils.errors import DatascapeError

SCALINGS = ("standard", "range", "none")


@dataclass(frozen=True)
class LearnerSpec:
    """How to build a learner and prepare its input."""

    name: str
    target: str  # "module:Class"
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    scaling: str = "standard"  # our own classifiers take the attributes as they are, and ignore it
    # Whether each node tries log2(d) + 1 of the d attributes, as Weka's random trees do.
    samples_attributes: bool = False
    # A user's own object, used instead of importing `target`: a class from a notebook has no path to import.
    estimator: Any = field(default=None, compare=False)

    @classmethod
    def from_estimator(cls, estimator: Any) -> "LearnerSpec":
        """An unfitted copy of a scikit-learn classifier, named after its class."""
        from datascape.learners.building import needs_positive_input, unfitted_copy

        copy, kind = unfitted_copy(estimator), type(estimator)
        scaling = "range" if needs_positive_input(copy) else "standard"
        return cls(kind.__name__, f"{kind.__module__}:{kind.__qualname__}", scaling=scaling, estimator=copy)

    @classmethod
    def from_config(cls, name: str, settings: Mapping[str, Any] | None = None) -> "LearnerSpec":
        """A built-in learner with optional `params`, or any classifier by `class` and `params`."""
        try:
            return _from_config(name, {} if settings is None else settings)
        except DatascapeError as error:
            raise DatascapeError(f"learner {name!r}: {error}") from error


def _from_config(name: str, settings: Mapping[str, Any]) -> LearnerSpec:
    if not isinstance(settings, Mapping):
        raise DatascapeError(f"its settings must be a mapping, not {settings!r}")
    for key in settings:
        if key not in ("class", "params", "scaling"):
            raise DatascapeError(f"unknown setting {key!r}; choose from class, params, scaling")
    params = settings.get("params") or {}
    if not isinstance(params, Mapping):
        raise DatascapeError(f"params must be a mapping, not {params!r}")
    if settings.get("scaling", "none") not in SCALINGS:
        raise DatascapeError(f"unknown scaling {settings['scaling']!r}; choose from {', '.join(SCALINGS)}")

    if "class" in settings:
        spec = LearnerSpec(name, settings["class"], dict(params))
    elif name in BUILT_IN:
        spec = replace(BUILT_IN[name], params={**BUILT_IN[name].params, **params})
    else:
        raise DatascapeError(f"not built in; give its class, or choose from {', '.join(POOL)}")
    if params or "class" in settings:
        from datascape.learners.building import build, needs_positive_input

        if needs_positive_input(build(spec.target, spec.params)):
            spec = replace(spec, scaling="range")
    return replace(spec, scaling=settings.get("scaling", spec.scaling))


_THESIS = (
    LearnerSpec("C4.5", "datascape.learners:C45"),
    LearnerSpec("IB3", "datascape.learners:IBk", {"k": 3}),
    LearnerSpec("IBk", "datascape.learners:IBk"),
    LearnerSpec("NB", "datascape.learners:NaiveBayes"),
    LearnerSpec("PART", "datascape.learners:PART"),
    LearnerSpec("RF", "sklearn.ensemble:RandomForestClassifier", {"criterion": "entropy"}, "range", True),
    LearnerSpec("RT", "sklearn.tree:DecisionTreeClassifier", {"criterion": "entropy"}, "range", True),
    LearnerSpec("SMO", "sklearn.svm:SVC", {"kernel": "linear", "C": 1.0}, "range"),
)
_OTHERS = (
    LearnerSpec("AdaBoost", "sklearn.ensemble:AdaBoostClassifier", {"n_estimators": 10}),
    LearnerSpec("Bagging", "sklearn.ensemble:BaggingClassifier", {"n_estimators": 10}),
    LearnerSpec("Centroid", "sklearn.neighbors:NearestCentroid"),
    LearnerSpec(
        "GB", "sklearn.ensemble:GradientBoostingClassifier", {"n_estimators": 20, "learning_rate": 0.3}
    ),
    LearnerSpec("LDA", "sklearn.discriminant_analysis:LinearDiscriminantAnalysis"),
    LearnerSpec("Logistic", "sklearn.linear_model:LogisticRegression", {"max_iter": 1000}),
    LearnerSpec(
        "MLP",
        "sklearn.neural_network:MLPClassifier",
        {"hidden_layer_sizes": [10], "solver": "lbfgs", "alpha": 0.1, "max_iter": 100},
    ),
    LearnerSpec("PolySVM", "sklearn.svm:SVC", {"kernel": "poly", "degree": 2, "coef0": 1.0}),
    LearnerSpec(
        "QDA",
        "sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis",
        {"solver": "eigen", "shrinkage": 0.05},
    ),
    LearnerSpec("RBFSVM", "sklearn.svm:SVC"),
    LearnerSpec("Stump", "sklearn.tree:DecisionTreeClassifier", {"criterion": "entropy", "max_depth": 1}),
)

BUILT_IN = {spec.name: spec for spec in (*_THESIS, *_OTHERS)}
THESIS_LEARNERS = tuple(spec.name for spec in _THESIS)
LANDSCAPE_LEARNERS = ("C4.5", "IB3", "NB", "PART", "RT", "SMO")
POOL = tuple(BUILT_IN)
