"""From genes between 0 and 1 to a recipe. Genes drawn at random give about what real tables have."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from datascape.generation.recipes.recipe import MOST_LEVELS, Recipe
from datascape.io.dataset import Dataset

GENES = (
    *("rows", "attributes", "classes", "imbalance", "nominal", "levels", "counts", "gaps"),
    *("linear", "clustered", "rules", "smooth", "interacting", "detail", "relevant", "focus", "noise"),
    *("skew", "correlation", "redundancy", "structure"),
)
_STRUCTURES = 8


def _spread(gene: float, least: float, most: float) -> float:
    return least * (most / least) ** gene


def _past(gene: float, start: float) -> float:
    """0 up to `start`, and then rising to 1: most problems lack most features."""
    return max(gene - start, 0) / (1 - start)


def _strength(gene: float, start: float, most: float) -> float:
    return _spread(_past(gene, start), 0.5, most) if gene > start else 0


def decode(genes: np.ndarray, fixed: Mapping[str, Any], structure: int) -> Recipe:
    """`fixed` gives fields that no gene decides. A gene picks one of a few structures, from `structure`."""
    gene = dict(zip(GENES, genes.clip(0, 1).tolist(), strict=True))
    attributes = fixed.get("attributes") or round(_spread(gene["attributes"], 2, 100))
    classes = round(_spread(_past(gene["classes"], 0.45), 2, 10))
    shares = _spread(_past(gene["imbalance"], 0.2) ** 2, 1, 20) ** np.linspace(1, 0, classes)
    nominal = fixed.get("nominal", round(attributes * min(1.3 * _past(gene["nominal"], 0.6), 1)))
    values = {
        "rows": int(round(_spread(gene["rows"], 100, 1000), -1)),
        "attributes": attributes,
        "relevant": round(_spread(min(1.3 * gene["relevant"], 1), min(2, attributes), attributes)),
        "class_shares": (shares / shares.sum()).round(4),
        "nominal": nominal,
        "levels": round(_spread(gene["levels"], 2, 12)),
        "counts": round((attributes - nominal) * min(1.3 * _past(gene["counts"], 0.5), 1)),
        "gaps": 0.15 * _past(gene["gaps"], 0.8),
        "clustered": _strength(gene["clustered"], 0.25, 14),
        **{name: _strength(gene[name], 0.5, 60) for name in ("linear", "rules", "smooth", "interacting")},
        "detail": gene["detail"],
        "focus": 2.5 * gene["focus"] ** 2,
        "noise": 0.4 * _past(gene["noise"], 0.5) ** 2,
        "skew": 2.5 * _past(gene["skew"], 0.2) ** 1.5,
        "correlation": 0.98 * _past(gene["correlation"], 0.15),
        "redundancy": gene["redundancy"],
        "structure": (structure + int(gene["structure"] * _STRUCTURES)) % 2**32,
    }
    short: dict[str, Any] = {key: round(v, 3) if isinstance(v, float) else v for key, v in values.items()}
    return Recipe(**short | dict(fixed))


def shape_of(dataset: Dataset) -> dict[str, Any]:
    """The fields that a twin takes straight from a data set."""
    sizes = dataset.y.value_counts().loc[lambda sizes: sizes > 0].to_numpy()
    numbers = dataset.X.loc[:, ~dataset.nominal]
    levels = dataset.X.loc[:, dataset.nominal].nunique()
    return {
        "rows": len(dataset),
        "attributes": dataset.X.shape[1],
        "class_shares": (sizes / sizes.sum()).round(6),
        "nominal": len(levels),
        # A recipe's attributes have from 2 to `levels` values, so this keeps their mean.
        "levels": int(np.clip(round(2 * levels.mean() - 2), 2, MOST_LEVELS)) if len(levels) else 2,
        "counts": int((numbers.nunique() <= min(20, len(dataset) // 4)).sum()),
        "gaps": round(float(dataset.X.isna().to_numpy().mean()), 4),
    }
