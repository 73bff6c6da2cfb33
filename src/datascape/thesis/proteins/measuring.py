"""The measures of the PSP sets, and what taking them costs."""

import time
import tracemalloc
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from datascape.measures import measure
from datascape.measures.collection import measure_collection
from datascape.thesis.proteins.family import Member
from datascape.thesis.proteins.sets import read_joined


def measure_family(family: Iterable[Member], **options: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row of measures for each set, and a row of its CPU seconds on one thread and its peak memory.

    The peak is of all that Python, NumPy and the kernels allocate, plus the set itself. Unlike the size
    of the process, it owes nothing to the sets measured before.
    """
    # Loading the kernels is no cost of the first set.
    measure(np.sin(np.arange(60.0)).reshape(20, 3), np.arange(20) % 2)
    values, costs = [], []
    for variant, files, _ in family:
        dataset = read_joined(files, variant.name)[0]
        tracemalloc.start()
        try:
            start = time.process_time()
            measured = measure_collection([dataset], threads=1, **options).iloc[0]
            seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        shares = dataset.y.value_counts(normalize=True).round(6)
        described = {"dataset": variant.name, **variant._asdict()}
        values.append({**described, "majority": shares.max(), "minority": shares.min(), **measured})
        peak += dataset.X.memory_usage().sum() + dataset.y.memory_usage()
        costs.append({"dataset": variant.name, "seconds": round(seconds, 3), "peak_mb": round(peak / 1e6, 1)})
    return pd.DataFrame(values), pd.DataFrame(costs)
