"""The survey's measures of the graph that joins near rows of a class."""

from typing import Any

import numpy as np

from datascape._utils.streams import stream
from datascape.measures._kernels.graph import count_triangles, last_tags, mark_edges
from datascape.measures._survey.problem import SurveyProblem
from datascape.measures.estimates import Estimate
from datascape.measures.problem import Function
from datascape.measures.threads import once

MAX_ROWS = 5_000  # the edges grow with its square
_PERCENT_NEAR, _DRAWS = 15, 5


def _class_graph(
    problem: SurveyProblem, points: np.ndarray, rows: np.ndarray, tags: np.ndarray
) -> tuple[Any, Any]:
    """The weighted edges as a sparse matrix, and a bit for each edge to an earlier row."""
    from scipy.sparse import csr_array

    def edges(places: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, ...]:
        joined, stride = np.zeros(distances.shape, bool), distances.shape[1]
        mark_edges(distances.view(np.int32), places, rows, tags, joined)
        at = np.flatnonzero(joined)
        degrees = np.diff(at.searchsorted(np.arange(len(places) + 1) * stride))
        before = np.tri(len(places), stride, int(places[0]) - 1, bool)
        earlier = np.packbits(joined & before, axis=1, bitorder="little")
        return distances.take(at), at.astype(np.int32) % np.int32(stride), degrees, earlier

    blocks = problem.scan(edges, points)
    weights, targets, degrees, earlier = map(np.concatenate, zip(*blocks, strict=True))
    starts = np.append(0, degrees.cumsum()).astype(np.int32)
    words = np.zeros((len(rows), earlier.shape[1] // 8 + 1), np.int64)
    words.view(np.uint8)[:, : earlier.shape[1]] = earlier
    return csr_array((weights.astype(float), targets, starts), (len(rows),) * 2), words


@once
def _graphs(problem: SurveyProblem) -> tuple[int, list[tuple[Any, Any]]]:
    """The number of rows, and each class's graph, as no edge joins two."""
    points, labels = problem.points, problem.sample.labels
    if len(labels) > MAX_ROWS:
        problem.note(f"Density, ClsCoef and Hubs come from a random {MAX_ROWS:,} of the rows")
        kept = np.sort(
            stream(problem.settings.seed, "graph").permutation(len(labels))[problem.draw * MAX_ROWS :][
                :MAX_ROWS
            ]
        )
        points, labels = points[kept], labels[kept]
    n, near = len(labels), len(labels) * _PERCENT_NEAR // 100

    def reach(rows: np.ndarray, distances: np.ndarray) -> np.ndarray:
        bits, tags = distances.view(np.int32), np.empty(len(rows), np.int64)
        last_tags(bits, np.partition(bits, near)[:, near].copy(), near + 1, tags)  # and the row itself
        return tags

    tags = np.concatenate(problem.scan(reach, points))
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return n, [_class_graph(problem, points[rows], rows, tags[rows]) for rows in classes]


@once
def _draws(problem: SurveyProblem) -> list[SurveyProblem]:
    return [problem.but(draw=draw) for draw in range(1, _DRAWS)]


def _sampled(function: Function) -> Function:
    """Among estimates, a measure of the graph gets an error too: its spread over other rows."""

    def measure(problem: SurveyProblem) -> float:
        value = function(problem)
        if not problem.estimated or np.isnan(value):
            return value
        return Estimate(value, float(np.nanstd([value, *map(function, _draws(problem))], ddof=1)))

    return measure


@_sampled
def density(problem: SurveyProblem) -> float:
    n, graphs = _graphs(problem)
    return 1 - sum(graph.nnz for graph, _ in graphs) / (n * (n - 1))


@_sampled
def clustering(problem: SurveyProblem) -> float:
    graphs = _graphs(problem)[1]
    degrees = np.concatenate([np.diff(graph.indptr) for graph, _ in graphs]).astype(int)
    if degrees.max() < 2:
        problem.warn("ClsCoef is undefined: no row of the graph has two neighbours")
        return np.nan
    triangles = problem.workers.map(
        lambda pair: count_triangles(pair[0].indptr, pair[0].indices, pair[1]), graphs
    )
    return 1 - 6 * sum(triangles) / (degrees @ (degrees - 1))


@_sampled
def hubs(problem: SurveyProblem) -> float:
    from scipy.sparse.linalg import eigsh

    def leading(graph: Any) -> tuple[float, np.ndarray]:
        values, vectors = eigsh(graph, 1, which="LA", v0=np.ones(graph.shape[0]), tol=1e-8)
        return values[0], np.abs(vectors[:, 0])

    n, graphs = _graphs(problem)
    found = problem.workers.map(leading, [graph for graph, _ in graphs if graph.nnz])
    if not found:
        problem.warn("Hubs is undefined: the graph has no edge")
        return np.nan
    scores = max(found, key=lambda pair: pair[0])[1]
    return 1 - scores.sum() / scores.max() / n
