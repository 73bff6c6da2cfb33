"""How seeds, metrics and the traits of problems are called in print."""

_SEEDS = {
    "checkerboard": "Checkerboard",
    "pima": "Pima",
    "spiral": "Spiral",
    "wave": "Wave Boundary",
    "yinyang": "Yin Yang",
}
_METRICS = {"auc": "AUC", "f_measure": "F-measure", "brier": "Brier score"}
# What describes a problem besides its measures.
META_FEATURE_TITLES = {
    "rows": "Rows",
    "attributes": "Attributes",
    "classes": "Classes",
    "imbalance": "Largest class over smallest",
}


def seed_title(seed: str) -> str:
    return _SEEDS.get(seed, seed)


def metric_title(metric: str) -> str:
    return _METRICS.get(metric, metric.replace("_", " ").capitalize())
