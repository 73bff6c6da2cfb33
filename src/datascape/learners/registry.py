"""The learners of a run, by name. A built-in name without settings imports nothing heavy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from datascape._utils.checks import require_count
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
    # The values that tuning may try for each parameter, and how many candidates it draws from them.
    space: Mapping[str, Sequence[Any]] = field(default_factory=dict, hash=False, repr=False)
    tune: int = 0
    # Whether `evaluate` fits it in a worker, where a crash costs one score and not the caller's process.
    isolated: bool = False

    def tuned(self, candidates: int) -> "LearnerSpec":
        """The learner, tuned inside each training fold if it has a `space`."""
        require_count("tune", candidates, least=0)
        return replace(self, tune=candidates) if self.space else self

    @classmethod
    def from_estimator(cls, estimator: Any) -> "LearnerSpec":
        """An unfitted copy of a scikit-learn classifier, named after its class."""
        from datascape.learners.naming import specify

        return specify(estimator)

    @classmethod
    def from_config(cls, name: str, settings: Mapping[str, Any] | None = None) -> "LearnerSpec":
        """A built-in learner with optional `params`, or by `class` whatever `specify` takes."""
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
    if "class" not in settings and name not in BUILT_IN:
        raise DatascapeError(f"not built in; give its class, or choose from {', '.join(BUILT_IN)}")
    if not settings:
        return BUILT_IN[name]
    from datascape.learners.naming import specify

    return specify(settings.get("class", name), name, params, settings.get("scaling"))


def check_scaling(scaling: str | None) -> None:
    if scaling not in (None, *SCALINGS):
        raise DatascapeError(f"unknown scaling {scaling!r}; choose from {', '.join(SCALINGS)}")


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

_TREE_SPACE: dict[str, list[Any]] = {
    "criterion": ["gini", "entropy"],
    "min_samples_leaf": [1, 2, 3, 5, 10, 20],
}
_FOREST_SPACE: dict[str, list[Any]] = _TREE_SPACE | {"max_features": ["sqrt", 0.1, 0.25, 0.5, 0.75, 1.0]}
_BASELINES = (
    LearnerSpec(
        "Logistic",
        "sklearn.linear_model:LogisticRegression",
        {"max_iter": 1000},
        space={"C": [10 ** (power / 2) for power in range(-6, 7)]},
    ),
    LearnerSpec(
        "kNN",
        "sklearn.neighbors:KNeighborsClassifier",
        space={"n_neighbors": [1, 3, 5, 7, 11, 15, 21, 31], "weights": ["uniform", "distance"], "p": [1, 2]},
    ),
    LearnerSpec(
        "RBFSVM",
        "sklearn.svm:SVC",
        space={"C": [0.1, 0.3, 1, 3, 10, 30, 100], "gamma": ["scale", 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]},
    ),
    LearnerSpec(
        "CART",
        "sklearn.tree:DecisionTreeClassifier",
        space=_TREE_SPACE | {"ccp_alpha": [0.0, 0.001, 0.003, 0.01, 0.03]},
    ),
    LearnerSpec("RF", "sklearn.ensemble:RandomForestClassifier", space=_FOREST_SPACE),
    LearnerSpec("ExtraTrees", "sklearn.ensemble:ExtraTreesClassifier", space=_FOREST_SPACE),
    LearnerSpec(
        "HistGB",
        "sklearn.ensemble:HistGradientBoostingClassifier",
        space={
            "learning_rate": [0.03, 0.05, 0.1, 0.2],
            "max_leaf_nodes": [4, 8, 16, 31, 63],
            "min_samples_leaf": [2, 5, 10, 20, 40],
            "l2_regularization": [0.0, 0.1, 1.0, 10.0],
            "max_features": [0.3, 0.6, 1.0],
        },
    ),
    LearnerSpec(
        "NeuralNet",
        "sklearn.neural_network:MLPClassifier",
        # At scikit-learn's defaults it takes four times as long, for about the same accuracy.
        {"learning_rate_init": 0.01, "alpha": 1.0, "tol": 1e-3},
        space={
            "hidden_layer_sizes": [[32], [100], [256], [64, 64]],
            "alpha": [0.0001, 0.001, 0.01, 0.1, 1.0, 3.0],
            "learning_rate_init": [0.001, 0.003, 0.01, 0.03],
        },
    ),
)

THESIS_LEARNERS = tuple(spec.name for spec in _THESIS)
LANDSCAPE_LEARNERS = ("C4.5", "IB3", "NB", "PART", "RT", "SMO")
POOL = tuple(spec.name for spec in (*_THESIS, *_OTHERS))
BASELINES = tuple(spec.name for spec in _BASELINES)
# The same names in both. Where the pool and the baselines share one, a run means the pool's learner.
MODERN = {spec.name: spec for spec in (*_THESIS, *_OTHERS, *_BASELINES)}
BUILT_IN = MODERN | {spec.name: spec for spec in (*_THESIS, *_OTHERS)}
