"""The settings of the built-in learners. A name means one learner everywhere."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Preset(NamedTuple):
    """The first fields of a `LearnerSpec`."""

    name: str
    target: str
    params: Mapping[str, Any] = {}
    scaling: str = "standard"
    samples_attributes: bool = False
    stream: str = ""
    space: Mapping[str, Sequence[Any]] = {}


THESIS = (
    Preset("C4.5", "datascape.learners:C45"),
    Preset("IB3", "datascape.learners:IBk", {"k": 3}),
    Preset("IBk", "datascape.learners:IBk"),
    Preset("NB", "datascape.learners:NaiveBayes"),
    Preset("PART", "datascape.learners:PART"),
    Preset(
        "WekaRF", "sklearn.ensemble:RandomForestClassifier", {"criterion": "entropy"}, "range", True, "RF"
    ),
    Preset("RT", "sklearn.tree:DecisionTreeClassifier", {"criterion": "entropy"}, "range", True),
    Preset("SMO", "sklearn.svm:SVC", {"kernel": "linear", "C": 1.0}, "range"),
)
OTHERS = (
    Preset("AdaBoost", "sklearn.ensemble:AdaBoostClassifier", {"n_estimators": 10}),
    Preset("Bagging", "sklearn.ensemble:BaggingClassifier", {"n_estimators": 10}),
    Preset("Centroid", "sklearn.neighbors:NearestCentroid"),
    Preset("GB", "sklearn.ensemble:GradientBoostingClassifier", {"n_estimators": 20, "learning_rate": 0.3}),
    Preset("LDA", "sklearn.discriminant_analysis:LinearDiscriminantAnalysis"),
    Preset("Logistic", "sklearn.linear_model:LogisticRegression", {"max_iter": 1000}),
    Preset(
        "MLP",
        "sklearn.neural_network:MLPClassifier",
        {"hidden_layer_sizes": [10], "solver": "lbfgs", "alpha": 0.1, "max_iter": 100},
    ),
    Preset("PolySVM", "sklearn.svm:SVC", {"kernel": "poly", "degree": 2, "coef0": 1.0}),
    Preset(
        "QDA",
        "sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis",
        {"solver": "eigen", "shrinkage": 0.05},
    ),
    Preset("RBFSVM", "sklearn.svm:SVC"),
    Preset("Stump", "sklearn.tree:DecisionTreeClassifier", {"criterion": "entropy", "max_depth": 1}),
)

_TREE_SPACE: dict[str, list[Any]] = {
    "criterion": ["gini", "entropy"],
    "min_samples_leaf": [1, 2, 3, 5, 10, 20],
}
_FOREST_SPACE: dict[str, list[Any]] = _TREE_SPACE | {"max_features": ["sqrt", 0.1, 0.25, 0.5, 0.75, 1.0]}
BASELINES = (
    Preset(
        "Logistic",
        "sklearn.linear_model:LogisticRegression",
        {"max_iter": 1000},
        space={"C": [10 ** (power / 2) for power in range(-6, 7)]},
    ),
    Preset(
        "kNN",
        "sklearn.neighbors:KNeighborsClassifier",
        space={"n_neighbors": [1, 3, 5, 7, 11, 15, 21, 31], "weights": ["uniform", "distance"], "p": [1, 2]},
    ),
    Preset(
        "RBFSVM",
        "sklearn.svm:SVC",
        space={"C": [0.1, 0.3, 1, 3, 10, 30, 100], "gamma": ["scale", 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]},
    ),
    Preset(
        "CART",
        "sklearn.tree:DecisionTreeClassifier",
        space=_TREE_SPACE | {"ccp_alpha": [0.0, 0.001, 0.003, 0.01, 0.03]},
    ),
    Preset("RF", "sklearn.ensemble:RandomForestClassifier", space=_FOREST_SPACE),
    Preset("ExtraTrees", "sklearn.ensemble:ExtraTreesClassifier", space=_FOREST_SPACE),
    Preset(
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
    Preset(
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

PRESETS = {preset.name: preset for preset in (*THESIS, *OTHERS, *BASELINES)}
