"""The survey's measures of the coded columns and of the class sizes."""

import numpy as np

from datascape.measures._kernels.linearity import ON_THE_PLANE
from datascape.measures._kernels.overlap import overlap_measures
from datascape.measures._scatter import fisher_direction
from datascape.measures._survey.problem import SurveyProblem
from datascape.measures.problem import two_class
from datascape.measures.threads import once

_CUTOFF, _VARIANCE_KEPT, _LARGEST_DEVIATION = 1.5e-8, 0.95, 1e4


def _centred(columns: np.ndarray) -> np.ndarray:
    shifted = columns - columns[:, :1]  # so that a constant column becomes exactly 0
    return shifted - shifted.mean(axis=1, keepdims=True)


def f1(problem: SurveyProblem) -> float:
    spans = np.ptp(problem.columns, axis=1)
    if not spans.any():
        problem.warn("F1 is undefined: no attribute varies")
        return np.nan
    columns = problem.columns[spans > 0] / spans[spans > 0, None]
    within = sum(len(rows) * columns.take(rows, axis=1).var(axis=1) for rows in problem.members)
    return np.mean(within / columns.var(axis=1)) / columns.shape[1]


@two_class
def f1v(pair: SurveyProblem) -> float:
    ratio, missed = fisher_direction(pair.sample, _CUTOFF)
    if missed:
        pair.note(
            "F1v passes over a direction whose variance is tiny or nil, though the means differ along it"
        )
    return 1 / (1 + ratio)


@once
def _intervals(pair: SurveyProblem) -> tuple[float, float, float]:
    volume, best, all_in_turn, _, alone = overlap_measures(pair.sample, "F4" in pair.wanted)
    return volume, 1 - best, 1 - all_in_turn + alone / len(pair.sample.labels)


@once
def _errors(pair: SurveyProblem) -> tuple[float, float, float]:
    columns, numeric = pair.sample.filled, pair.owners < 0
    centred = _centred(columns)
    deviations = centred[numeric].std(axis=1, ddof=1, keepdims=True)
    # ECoL scales no column if one is constant. The cap hardly changes that fit, and lets it converge.
    standardise = np.ptp(columns[numeric], axis=1).all()
    centred[numeric] /= deviations if standardise else np.maximum(deviations / _LARGEST_DEVIATION, 1)
    weights, bias = pair.but(sample=pair.sample._replace(unit=centred)).hyperplane()
    on_rows, on_points = (
        (weights @ points + bias) * (2 * labels - 1)
        for points, labels in ((centred, pair.sample.labels), pair.between(centred, pair.owners))
    )
    distance = np.maximum(-on_rows, 0).mean()
    l2, l3 = (np.mean([margins < ON_THE_PLANE, margins < -ON_THE_PLANE]) for margins in (on_rows, on_points))
    return distance / (1 + distance), l2, l3


f2 = two_class(lambda pair: _intervals(pair)[0])
f3 = two_class(lambda pair: _intervals(pair)[1])
f4 = two_class(lambda pair: _intervals(pair)[2])
l1 = two_class(lambda pair: _errors(pair)[0])
l2 = two_class(lambda pair: _errors(pair)[1])
l3 = two_class(lambda pair: _errors(pair)[2])


@once
def _components(problem: SurveyProblem) -> int:
    centred = _centred(problem.columns)
    shorter = centred if len(centred) <= centred.shape[1] else centred.T
    variances = np.linalg.eigvalsh(shorter @ shorter.T)[::-1].cumsum()
    return int(np.argmax(variances >= _VARIANCE_KEPT * variances[-1])) + 1


def t2(problem: SurveyProblem) -> float:
    return len(problem.columns) / len(problem.points)


def t3(problem: SurveyProblem) -> float:
    return _components(problem) / len(problem.points)


def t4(problem: SurveyProblem) -> float:
    return _components(problem) / len(problem.columns)


def c1(problem: SurveyProblem) -> float:
    shares = np.diff(problem.sample.starts) / len(problem.points)
    return max(1 + shares @ np.log(shares) / np.log(len(shares)), 0.0) if np.ptp(shares) else 0.0


def c2(problem: SurveyProblem) -> float:
    sizes = np.diff(problem.sample.starts)
    ratio = (1 - 1 / len(sizes)) * np.sum(sizes / (sizes.sum() - sizes))
    return 1 - 1 / ratio if np.ptp(sizes) else 0.0
