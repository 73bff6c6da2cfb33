"""One labelled table, and the parts that its measures share: neighbours, a tree, spheres, a hyperplane."""

from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from datascape.measures import estimates
from datascape.measures._kernels.copies import stand_ins
from datascape.measures._kernels.distance import ROW, Interpolated, Metric, embed, interpolate
from datascape.measures._kernels.nearest import Neighbours
from datascape.measures._kernels.preparation import Sample, Settings, prepare
from datascape.measures._kernels.spheres import Spheres
from datascape.measures._kernels.svm import MAX_STEPS, fit_hyperplane
from datascape.measures._searches import LabelledPoints
from datascape.measures._spanning_tree import list_length, spanning_tree
from datascape.measures.threads import Workers, once

Function = Callable[[Any], float]
TWO_CLASS: set[Function] = set()
APART: set[Function] = set()
_FEW_ATTRIBUTES = 4


def two_class(function: Function) -> Function:
    """Mark a measure that takes two classes. With more, its value is the mean over `Problem.pairs`."""
    TWO_CLASS.add(function)
    return function


def apart(function: Function) -> Function:
    """Mark a long measure that shares little work with the others, so that it may run beside them."""
    APART.add(function)
    return function


class Problem:
    """`table` is attributes × rows, as `attribute_table` gives it, and `codes` has two classes or more."""

    family = "thesis"
    gower: bool | None = None
    exact = True  # if not, the neighbour measures of a large table are estimates
    # For one class against the rest: the problem whose table it shares, and the class.
    whole: Self | None = None
    label = 0

    def __init__(
        self,
        table: np.ndarray,
        nominal: np.ndarray,
        codes: np.ndarray,
        settings: Settings,
        workers: Workers | None = None,
    ) -> None:
        self.settings, self.workers = settings, workers or Workers()
        self.sample = prepare(table, nominal, codes.astype(np.int64), settings.fill_by_class)
        self.wanted: Collection[str] = ()  # lets a shared part do no more than these measures need
        self.parts: dict[object, object] = {}
        self.classes = len(self.sample.starts) - 1
        self.remarks: dict[str, set[int]] = {}
        self.notes: dict[str, set[int]] = {}

    def but(self, **changes: Any) -> Self:
        """A copy with other attributes, and with no part worked out yet."""
        other = object.__new__(type(self))
        vars(other).update(vars(self) | changes, parts={})
        return other

    def warn(self, remark: str, *columns: int) -> None:
        """Tell the user, once. The names of the `columns` take the place of `{columns}`."""
        self.remarks.setdefault(remark, set()).update(columns)

    def note(self, remark: str, *columns: int) -> None:
        """The same for what explains a value and is no cause for a warning."""
        self.notes.setdefault(remark, set()).update(columns)

    @cached_property
    def sample(self) -> Sample:
        """Of one class against the rest. It is made late, as some measures take all classes in one go."""
        assert self.whole
        labels = ((self.whole.sample.labels == self.label) != (self.label == 0)).astype(np.int64)
        members = np.concatenate((np.flatnonzero(labels == 0), np.flatnonzero(labels)))
        starts = np.array([0, len(labels) - labels.sum(), len(labels)])
        return self.whole.sample._replace(labels=labels, members=members, starts=starts)

    def pairs(self) -> list[Callable[[], "Problem"]]:
        """Makers of the two-class problems: each class against the rest."""
        known, _, _, nominal, labels, _, _ = self.sample
        refill = self.settings.fill_by_class and self.classes > 2 and np.isnan(known).any()

        def against_the_rest(label: int) -> "Problem":
            if refill:
                return self.but(sample=prepare(known, nominal, (labels == label).astype(np.int64), True))
            pair = self.but(whole=self, label=label)
            del pair.sample
            return pair

        if self.classes == 2:
            return [lambda: self]
        return [partial(against_the_rest, label) for label in range(self.classes)]

    @once
    def embedding(self) -> tuple[np.ndarray, Metric]:
        return embed(self.sample, self.settings.scaling, self.settings.vdm)

    @once
    def copies(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows that the cloud holds, two of any copies, and the place there that answers for each row."""
        rows = stand_ins(self.embedding()[0].view(np.int64), self.sample.labels)
        kept = rows == np.arange(len(rows))
        return kept.nonzero()[0], kept.cumsum()[rows] - 1

    @property
    def estimated(self) -> bool:
        """Whether the neighbour measures are estimates. With few attributes the index finds all it needs."""
        if self.exact or len(self.sample.labels) <= estimates.EXACT_ROWS:
            return False
        few = len(self.sample.nominal) <= _FEW_ATTRIBUTES and not self.sample.nominal.any()
        return not few and len(self.copies()[0]) > estimates.EXACT_ROWS

    @once
    def near(self) -> estimates.NearNeighbours:
        return estimates.NearNeighbours(self.cloud(), self.copies()[1], self.settings.seed)

    @once
    def cloud(self) -> LabelledPoints:
        (points, metric), kept = self.embedding(), self.copies()[0]
        points = points if len(kept) == len(points) else points[kept]
        k = list_length(points) if "N1" in self.wanted or self.gower or self.estimated else 1
        cloud = LabelledPoints(points, metric, self.sample.labels[kept], self.workers, k)
        cloud.index = cloud.index._replace(gower=self.gower)
        return cloud

    @once
    def nearest(self) -> tuple[Neighbours, ...]:
        """Each row's nearest friend and enemy. Their tags number the cloud's rows, which keep their order."""
        cloud, places = self.cloud(), self.copies()[1]
        both = cloud.friends(), cloud.enemies()
        return tuple(Neighbours(tags[places, :1], squares[places]) for tags, squares in both)

    def interpolated(self, start: int = 0, count: int | None = None) -> Interpolated:
        """N4's points, or at most `count` of them from `start`."""
        total = 2 * len(self.sample.labels)
        stop = min(start + (count or total), total)
        between = interpolate(self.sample, *self.embedding(), self.settings.seed, start, stop)
        rows = between.tags & ROW
        return between._replace(tags=between.tags - rows + self.copies()[1][rows])

    def tree(self) -> np.ndarray:
        """N1's tree, as each row's parent. Row 0 is its own."""
        return self.of_rows(spanning_tree(self.cloud()))

    def of_rows(self, parents: np.ndarray) -> np.ndarray:
        """A tree of the cloud's points as one of all rows."""
        kept, places = self.copies()
        return kept[parents[places]]

    def spheres(self) -> Spheres:
        """T1's spheres. With range scaling their radii are on the unit scale."""
        cloud, places = self.cloud(), self.copies()[1]
        spheres = cloud.spheres(cloud.enemies(), cloud.index.order)
        return spheres._replace(orders=spheres.orders[places], absorbed=spheres.absorbed[places])

    def hyperplane(self) -> tuple[np.ndarray, float]:
        """The SVM's weights and bias on the unit scale, for two classes. It is negative for that of row 0."""
        sample, signals = self.sample, self.workers.signals()
        weights, bias, steps = fit_hyperplane(sample.unit, sample.labels, self.settings.C, signals)
        if steps == MAX_STEPS:
            self.warn("L1 to L3 may be inexact: the SVM did not converge; try a smaller C")
        return weights, bias
