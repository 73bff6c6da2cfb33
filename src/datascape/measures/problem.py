"""One labelled table: its measures, and the tree, spheres and hyperplane behind them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import numpy as np

from datascape.measures._kernels.batch import Settings
from datascape.measures._kernels.boruvka import LIST_LENGTH, prefers_lists, spanning_tree
from datascape.measures._kernels.distance import embed, interpolate
from datascape.measures._kernels.linearity import linear_measures
from datascape.measures._kernels.neighbourhood import boundary_share, distance_ratio, leave_one_out_error
from datascape.measures._kernels.overlap import directional_fisher_ratio, fisher_ratio, overlap_measures
from datascape.measures._kernels.point_searches import Cloud
from datascape.measures._kernels.preparation import Sample, prepare
from datascape.measures._kernels.spheres import Spheres
from datascape.measures._kernels.svm import MAX_STEPS, fit_hyperplane
from datascape.measures.inputs import NEEDS_DISTANCES
from datascape.measures.threads import Crew

TWO_CLASS = frozenset({"F1", "F1v", "F2", "F3", "F4", "L1", "L2", "L3"})


@dataclass
class Findings:
    """Values by name, and what the user should be told about them."""

    values: dict[str, float] = field(default_factory=dict)
    separating: set[int] = field(default_factory=set)  # attributes that F1 skipped
    flat_direction: bool = False  # one that F1v missed
    unconverged: bool = False

    def add_remarks(self, other: "Findings") -> None:
        self.separating |= other.separating
        self.flat_direction |= other.flat_direction
        self.unconverged |= other.unconverged


def planned_steps(names: Collection[str], rows: int, classes: int) -> int:
    """Roughly the steps that `Problem.measure` reports to its crew: one for each row in each pass."""
    passes = sum(name in names for name in ("N1", "N4", "N4", "T1"))
    passes += any(name in names for name in ("N1", "N2", "N3"))
    passes += any(name in names for name in ("N1", "N2", "N3", "T1"))
    return rows * passes + bool(TWO_CLASS.intersection(names)) * classes * _pair_steps(rows)


def _pair_steps(rows: int) -> int:
    return rows // 50 + 1


class Problem:
    """`table` is attributes × rows, as `attribute_table` gives it, and `codes` has two classes or more."""

    def __init__(
        self,
        table: np.ndarray,
        nominal: np.ndarray,
        codes: np.ndarray,
        settings: Settings,
        crew: Crew | None = None,
    ) -> None:
        self.settings, self.crew = settings, crew or Crew()
        self.sample: Sample = prepare(table, nominal, codes.astype(np.int64), settings.fill_by_class)

    def cloud(self, for_tree: bool = False) -> Cloud:
        points, metric = embed(self.sample, self.settings.scaling, self.settings.vdm)
        k = LIST_LENGTH if for_tree and prefers_lists(points) else 1
        return Cloud(points, metric, self.sample.labels, self.crew, k)

    def tree(self) -> np.ndarray:
        """N1's tree, as each row's parent. Row 0 is its own."""
        return spanning_tree(self.cloud(for_tree=True))

    def spheres(self) -> Spheres:
        """T1's spheres. With range scaling their radii are on the unit scale."""
        return self.cloud().spheres()

    def hyperplane(self) -> tuple[np.ndarray, float]:
        """The SVM's weights and bias on the unit scale, for two classes. It is negative for that of row 0."""
        return fit_hyperplane(self.sample.unit, self.sample.labels, self.settings.C, self.crew.signals())[:2]

    def measure(self, names: Collection[str]) -> Findings:
        m, n = self.sample.unit.shape
        findings = Findings({"T2": n / m})
        tasks: list[Callable[[Collection[str], Findings], None]] = []
        if NEEDS_DISTANCES.intersection(names):
            tasks.append(self._measure_distances)
        if TWO_CLASS.intersection(names):
            tasks.append(self._measure_pairs)
        self.crew.map(lambda task: task(names, findings), tasks)
        return findings

    def _measure_pairs(self, names: Collection[str], findings: Findings) -> None:
        sample, classes = self.sample, len(self.sample.starts) - 1

        def against_the_rest(label: int) -> Findings:
            codes = sample.labels == label
            return Problem(sample.known, sample.nominal, codes, self.settings, self.crew)._measure_pair(names)

        pairs = (
            [self._measure_pair(names)] if classes == 2 else self.crew.map(against_the_rest, range(classes))
        )
        for name in pairs[0].values:
            findings.values[name] = sum(pair.values[name] for pair in pairs) / len(pairs)
        for pair in pairs:
            findings.add_remarks(pair)

    def _measure_pair(self, names: Collection[str]) -> Findings:
        sample, findings = self.sample, Findings()
        values = findings.values
        if "F1" in names:
            values["F1"], separating = fisher_ratio(sample)
            findings.separating = {separating} - {-1}
        if "F1v" in names:
            values["F1v"], findings.flat_direction = directional_fisher_ratio(sample)
        if "F2" in names or "F3" in names or "F4" in names:
            values["F2"], values["F3"], values["F4"] = overlap_measures(sample, "F4" in names)
        if "L1" in names or "L2" in names or "L3" in names:
            weights, bias, steps = fit_hyperplane(
                sample.unit, sample.labels, self.settings.C, self.crew.signals()
            )
            findings.unconverged = steps == MAX_STEPS
            linear = linear_measures(sample, weights, bias, self.settings.seed, "L3" in names)
            values["L1"], values["L2"], values["L3"] = linear
        self.crew.advance(_pair_steps(len(sample.labels)))
        return findings

    def _measure_distances(self, names: Collection[str], findings: Findings) -> None:
        cloud, values = self.cloud(for_tree="N1" in names), findings.values

        def between_rows() -> None:
            if "N2" in names or "N3" in names:
                values["N2"] = distance_ratio(cloud.friends(), cloud.enemies())
                values["N3"] = leave_one_out_error(cloud.friends(), cloud.enemies())
            if "N1" in names:
                values["N1"] = boundary_share(spanning_tree(cloud), cloud.labels)
            if "T1" in names:
                values["T1"] = np.count_nonzero(cloud.spheres().absorbed == 0) / len(cloud.labels)

        def from_interpolated_points() -> None:
            if "N4" in names:
                values["N4"] = cloud.error_on(
                    *interpolate(self.sample, cloud.points, cloud.metric, self.settings.seed)
                )

        self.crew.map(lambda task: task(), [between_rows, from_interpolated_points])
