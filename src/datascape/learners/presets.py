"""The table of built-in learners. A name means one learner everywhere."""

from typing import Any

# By name: the class, its parameters and, unless it is standard, its scaling.
THESIS: dict[str, tuple[Any, ...]] = {
    "C4.5": ("datascape.learners:C45", {}),
    "IB3": ("datascape.learners:IBk", {"k": 3}),
    "IBk": ("datascape.learners:IBk", {}),
    "NB": ("datascape.learners:NaiveBayes", {}),
    "PART": ("datascape.learners:PART", {}),
    "WekaRF": ("sklearn.ensemble:RandomForestClassifier", {"criterion": "entropy"}, "range"),
    "RT": ("sklearn.tree:DecisionTreeClassifier", {"criterion": "entropy"}, "range"),
    "SMO": ("sklearn.svm:SVC", {"kernel": "linear", "C": 1.0}, "range"),
}
# Each node of their trees tries log2(d) + 1 of the d attributes, as in Weka.
SAMPLE_ATTRIBUTES = ("WekaRF", "RT")

# With the thesis's eight, these make the pool.
OTHERS: dict[str, tuple[Any, ...]] = {
    "AdaBoost": ("sklearn.ensemble:AdaBoostClassifier", {"n_estimators": 10}),
    "Bagging": ("sklearn.ensemble:BaggingClassifier", {"n_estimators": 10}),
    "Centroid": ("sklearn.neighbors:NearestCentroid", {}),
    "GB": ("sklearn.ensemble:GradientBoostingClassifier", {"n_estimators": 20, "learning_rate": 0.3}),
    "LDA": ("sklearn.discriminant_analysis:LinearDiscriminantAnalysis", {}),
    "Logistic": ("sklearn.linear_model:LogisticRegression", {"max_iter": 1000}),
    "MLP": (
        "sklearn.neural_network:MLPClassifier",
        {"hidden_layer_sizes": [10], "solver": "lbfgs", "alpha": 0.1, "max_iter": 100},
    ),
    "PolySVM": ("sklearn.svm:SVC", {"kernel": "poly", "degree": 2, "coef0": 1.0}),
    "QDA": (
        "sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis",
        {"solver": "eigen", "shrinkage": 0.05},
    ),
    "RBFSVM": ("sklearn.svm:SVC", {}),
    "Stump": ("sklearn.tree:DecisionTreeClassifier", {"criterion": "entropy", "max_depth": 1}),
}

BASELINES = {
    "Logistic": OTHERS["Logistic"],
    "kNN": ("sklearn.neighbors:KNeighborsClassifier", {}),
    "RBFSVM": OTHERS["RBFSVM"],
    "CART": ("sklearn.tree:DecisionTreeClassifier", {}),
    "RF": ("sklearn.ensemble:RandomForestClassifier", {}),
    "ExtraTrees": ("sklearn.ensemble:ExtraTreesClassifier", {}),
    "HistGB": ("sklearn.ensemble:HistGradientBoostingClassifier", {}),
    # At scikit-learn's defaults it takes four times as long, for about the same accuracy.
    "NeuralNet": (
        "sklearn.neural_network:MLPClassifier",
        {"learning_rate_init": 0.01, "alpha": 1.0, "tol": 1e-3},
    ),
}

# Of the extra `boosting`: at their libraries' defaults, but silent and on one thread.
BOOSTING = {
    "LightGBM": ("lightgbm:LGBMClassifier", {"verbose": -1, "n_jobs": 1}),
    "XGBoost": ("xgboost:XGBClassifier", {"enable_categorical": True, "n_jobs": 1}),
    "CatBoost": (
        "catboost:CatBoostClassifier",
        {"logging_level": "Silent", "allow_writing_files": False, "thread_count": 1},
    ),
}
# Those that take categories and missing values as they are, each with the most categories that it can.
NATIVE = {"HistGB": 254} | dict.fromkeys(BOOSTING, 2**24)
# The candidates of a rival such as "RF (tuned)".
CANDIDATES = 10

_TREE: dict[str, list[Any]] = {"criterion": ["gini", "entropy"], "min_samples_leaf": [1, 2, 3, 5, 10, 20]}
_FOREST = _TREE | {"max_features": ["sqrt", 0.1, 0.25, 0.5, 0.75, 1.0]}
_PRUNING: dict[str, list[Any]] = {
    "confidence": [0.01, 0.05, 0.1, 0.25, 0.5],
    "min_leaf": [1, 2, 3, 5, 10, 20],
}
_NEIGHBOURS = [1, 3, 5, 7, 11, 15, 21, 31]
SPACES: dict[str, dict[str, list[Any]]] = {
    "C4.5": _PRUNING,
    "PART": _PRUNING,
    **dict.fromkeys(["IB3", "IBk"], {"k": _NEIGHBOURS}),
    **dict.fromkeys(["WekaRF", "RT"], _TREE),
    **dict.fromkeys(["SMO", "PolySVM"], {"C": [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]}),
    "Logistic": {"C": [10 ** (power / 2) for power in range(-6, 7)]},
    "kNN": {"n_neighbors": _NEIGHBOURS, "weights": ["uniform", "distance"], "p": [1, 2]},
    "RBFSVM": {"C": [0.1, 0.3, 1, 3, 10, 30, 100], "gamma": ["scale", 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]},
    "CART": _TREE | {"ccp_alpha": [0.0, 0.001, 0.003, 0.01, 0.03]},
    "RF": _FOREST,
    "ExtraTrees": _FOREST,
    "HistGB": {
        "learning_rate": [0.03, 0.05, 0.1, 0.2],
        "max_leaf_nodes": [4, 8, 16, 31, 63],
        "min_samples_leaf": [2, 5, 10, 20, 40],
        "l2_regularization": [0.0, 0.1, 1.0, 10.0],
        "max_features": [0.3, 0.6, 1.0],
    },
    "NeuralNet": {
        "hidden_layer_sizes": [[32], [100], [256], [64, 64]],
        "alpha": [0.0001, 0.001, 0.01, 0.1, 1.0, 3.0],
        "learning_rate_init": [0.001, 0.003, 0.01, 0.03],
    },
    "LightGBM": {
        "n_estimators": [100, 200],
        "learning_rate": [0.03, 0.05, 0.1, 0.2],
        "num_leaves": [4, 8, 16, 31],
        "min_child_samples": [2, 5, 10, 20],
        "colsample_bytree": [0.4, 0.7, 1.0],
        "reg_lambda": [0.0, 0.1, 1.0, 10.0],
        "extra_trees": [False, True],
        "min_data_per_group": [10, 100],
    },
    "XGBoost": {
        "n_estimators": [100, 200],
        "learning_rate": [0.03, 0.05, 0.1, 0.3],
        "max_depth": [2, 3, 4, 6, 8],
        "min_child_weight": [0.1, 1, 3],
        "subsample": [0.6, 0.8, 1.0],
        "colsample_bytree": [0.4, 0.7, 1.0],
        "reg_lambda": [0.1, 1.0, 10.0],
    },
    "CatBoost": {
        "iterations": [100, 200, 400],
        "learning_rate": [0.03, 0.06, 0.12, 0.25],
        "depth": [3, 4, 5, 6],
        "l2_leaf_reg": [1, 3, 10],
        "border_count": [32, 64],
        "one_hot_max_size": [10, 50],
    },
}
