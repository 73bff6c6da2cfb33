"""How seeds, metrics and the traits of problems are called in print."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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


def own_seed_titles(config: Mapping[str, Any]) -> dict[str, str]:
    """By `seed_title`, the true title of each seed of a run that has other rows under a built-in name."""
    seeds, titles = config.get("seeds", {}), dict[str, str]()
    for name in (name for name in _SEEDS if name in seeds):
        file, kind = seeds[name].get("file"), seeds[name].get("kind", name)
        if file or kind != name:
            title = Path(file).stem if file else seed_title(kind)
            taken = title in (*map(seed_title, seeds), *titles.values())
            titles[_SEEDS[name]] = f"{title} (own {len(titles) + 1})" if taken else title
    return titles


def real_name(config: Mapping[str, Any]) -> str:
    """What a run's real problems are called."""
    name = config.get("data", {}).get("collection", "dcol")
    return "UCI" if name in ("packaged", "dcol", "ucipp") else Path(name).name or "real"


def with_real_name(text: str, name: str) -> str:
    """The thesis's exhibits speak of UCI, which a run on other problems must not."""
    return re.sub(r"\bUCI\b", lambda _: name, text)


def metric_title(metric: str) -> str:
    return _METRICS.get(metric, metric.replace("_", " ").capitalize())
