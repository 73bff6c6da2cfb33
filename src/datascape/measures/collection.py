"""The measures of many data sets, as one table."""

import warnings
from collections.abc import Iterable
from typing import Any

import pandas as pd

from datascape.io.dataset import Dataset
from datascape.measures._api import measure


def measure_collection(datasets: Iterable[Dataset], **options: Any) -> pd.DataFrame:
    """A row for each data set: its name, size and measures. Warnings name their data set."""
    rows = []
    for dataset in datasets:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            values = measure(dataset, **options)
        for warning in caught:
            warnings.warn(f"{dataset.name}: {warning.message}", warning.category, stacklevel=2)
        rows.append(
            {"dataset": dataset.name, "rows": len(dataset), "attributes": dataset.X.shape[1], **values}
        )
    return pd.DataFrame(rows)
