"""L1 to L3: how well a hyperplane tells two classes apart."""

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels.interpolation import first_point, parents, weight
from datascape.measures._kernels.preparation import Sample, Settings
from datascape.measures._kernels.simd import item

ON_THE_PLANE = 1e-8


@step
def error(margin: float) -> float:
    """A point on the hyperplane is half an error, so that neither rounding nor a class's name decides."""
    return 0.5 * (margin < ON_THE_PLANE) + 0.5 * (margin < -ON_THE_PLANE)


@step
def miss(margin: float, hinge: bool) -> float:
    """L1's term. With a large C, a row far on its own side would make an easy problem look hard."""
    return max(1 - margin, 0.0) if hinge else abs(margin - 1)


@kernel
def linear_measures(
    sample: Sample, weights: np.ndarray, bias: float, settings: Settings, interpolate: bool
) -> tuple[float, float, float]:
    """L1, L2 and, if `interpolate`, L3."""
    unit, labels, starts = sample.unit, sample.labels, sample.starts
    m, n = unit.shape
    outputs = np.zeros(n)
    for j in range(m):
        for row in range(n):
            outputs[row] += weights[j] * unit[j, row]
    distance, errors, misses = 0.0, 0.0, 0.0
    for row in range(n):
        margin = (outputs[row] + bias) * (2 * labels[row] - 1)
        distance, errors = distance + miss(margin, settings.own_cost), errors + error(margin)

    for label in range(2 if interpolate else 0):
        rows = sample.members[starts[label] : starts[label + 1]]
        for point in range(first_point(starts, label), first_point(starts, label + 1)):
            key, first, second = parents(settings.seed, point, rows)
            output = item(outputs, first) + bias
            for j in range(m):
                way = item(unit, j * n + second) - item(unit, j * n + first)
                output += weights[j] * weight(key, j) * way
            misses += error(output * (2 * label - 1))
    return distance / n, errors / n, misses / (2 * n) if interpolate else np.nan
