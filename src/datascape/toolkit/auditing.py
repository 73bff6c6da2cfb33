"""`datascape.audit`: what a test bed covers, and how fragile a conclusion drawn from it is."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar
from unicodedata import normalize

import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.generation.folder import write_sets
from datascape.io.dataset import Dataset
from datascape.io.source import stem
from datascape.reports import audit as audit_report
from datascape.run.folder import REAL, Run
from datascape.run.map import undefined_measures
from datascape.run.packaged import chosen_run
from datascape.stats.fragility import Fragility, best_ranked, fragility, ranks_by_dataset
from datascape.toolkit import empty_cells as gaps
from datascape.toolkit.collections import collection
from datascape.toolkit.common import knows_only_two_classes, locate, saved
from datascape.toolkit.comparison import Comparison, compare
from datascape.toolkit.duplicates import Rows
from datascape.toolkit.loading import load_all

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TIE = "(tie)"
MOST_RESAMPLES = 1_000_000
# A landscape with fewer sets for each cell of its grid leaves cells empty by chance.
FEWEST_SETS_A_CELL = 10


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """A test bed beside the landscape and UCI. `print` it for a report.

    datasets: by name, the size, smallest class's share (`minority`), ratio of the largest class to it
        (`imbalance`), measures, place (`cell` is -1 off the map), nearest UCI problem, the data set that it
        `repeats` if it is redundant, whether they have the `same_rows`, and with scores its `winner`.
    coverage: how many cells the landscape, the test bed and UCI occupy.
    ranges: by measure, the extremes of the test bed, of UCI and of the landscape's sample.
    regions: by ninth of the map, how much of it is covered and what its problems are like.
    gaps: by id, a generated set for each empty cell, the most needed first.
    fragility: how firm the winner is; None without scores.
    unscored, unmeasured: data sets that have no scores, and names in the scores that have no data set.
    winners_without_redundant: the best ranked once redundant data sets are dropped; None if none is.
    fill_from: where the sets of `gaps` come from.
    """

    datasets: pd.DataFrame
    coverage: dict[str, float]
    ranges: pd.DataFrame
    regions: pd.DataFrame
    gaps: pd.DataFrame
    run: Run
    fragility: Fragility | None = None
    unscored: tuple[str, ...] = ()
    unmeasured: tuple[str, ...] = ()
    winners_without_redundant: list[str] | None = None
    fill_from: str = "landscape"
    redundant_within: ClassVar[float] = gaps.REDUNDANT_WITHIN
    imbalances: ClassVar[tuple[float, float]] = gaps.IMBALANCES

    @property
    def balance(self) -> dict[str, int]:
        """How many data sets are balanced, and moderately and severely imbalanced."""
        return gaps.balance(self.datasets)

    @property
    def cautions(self) -> list[str]:
        """Why the place of some data sets says less than it seems to."""
        datasets, sets, cells = self.datasets, self.run.map.spots["sets"].sum(), self.run.map.bins**2
        undefined = {name: undefined_measures(row) for name, row in datasets.iterrows()}
        cases = {
            "Outside the landscape, so covering none of its cells": datasets.index[~datasets["on_landscape"]],
            "More than two classes, unlike every reference problem, so placed only roughly": datasets.index[
                (datasets["classes"] > 2) & knows_only_two_classes(self.run)
            ],
            "Placed without the measures that are undefined": [
                f"{name} ({', '.join(measures)})" for name, measures in undefined.items() if measures
            ],
        }
        said = [f"{case}: {listing(names, 20)}." for case, names in cases.items() if len(names)]
        if sets < FEWEST_SETS_A_CELL * cells:
            said.append(f"The run is too small to judge coverage well: it has {sets} sets for {cells} cells.")
        return said

    def fillers(self, count: int | None = None) -> list[Dataset]:
        """The first `count` sets of `gaps`, or all of them."""
        if count is not None:
            require_count("count", count, 1)
        load = collection("designed").load if self.fill_from == "designed" else self.run.dataset
        return [load(name) for name in self.gaps.index[:count]]

    def export(self, folder: str | Path, count: int | None = None, overwrite: bool = False) -> pd.DataFrame:
        """Write `fillers(count)` as CSV files, and `index.csv`, which is also returned."""
        datasets = self.fillers(count)
        return write_sets(Path(folder), self.gaps.iloc[:count].reset_index(), datasets, overwrite)

    def plot(self, path: str | Path | None = None, count: int = audit_report.SHOWN_GAPS) -> "Figure":
        """The test bed on the map with the first `count` fillers, saved if a path is given."""
        from datascape.plots.audit import audit_map

        figure = audit_map(
            self.run.map.grid,
            self.run.map.spots,
            self.run.collection(REAL),
            self.run.real_name,
            self.datasets,
            self.gaps.iloc[:count],
            self.fragility.learners if self.fragility else None,
        )
        return saved(figure, path)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON."""
        return audit_report.as_dict(self)

    def _repr_html_(self) -> str:
        return audit_report.as_html(self)

    def __repr__(self) -> str:
        return audit_report.as_text(self)


def audit(
    datasets: Any,
    scores: pd.DataFrame | Comparison | None = None,
    *,
    resamples: int = 10_000,
    random_state: int = 0,
    run: str | Path | Run | None = None,
    fill_from: str = "landscape",
) -> Audit:
    """Place data sets on the landscape and beside UCI, and find what they repeat and lack.

    `datasets` is whatever `benchmark` takes as `on`: files, `Dataset`s, `(X, y)` pairs and more.
    `scores` is a table as `compare` takes it. To choose its metric, direction or learners, pass the
    result of `compare` instead. Its data sets are resampled `resamples` times.
    `run` is a results folder, whose map and problems replace those of the packaged thesis run.
    `fill_from` names the sets that may fill gaps: those of the "landscape", or the "designed" problems.
    """
    if fill_from not in ("landscape", "designed"):
        raise DatascapeError(f"fill_from must be landscape or designed, not {fill_from!r}")
    require_count("resamples", resamples, 1)
    require_count("random_state", random_state, 0)
    if resamples > MOST_RESAMPLES:
        raise DatascapeError(f"{resamples:,} resamples are more than the limit of {MOST_RESAMPLES:,}")
    comparison = scores if scores is None or isinstance(scores, Comparison) else compare(scores)
    run = chosen_run(run)
    parts, rows = [], {}
    for dataset in load_all(datasets):
        parts.append(locate(dataset, run))
        rows[dataset.name] = Rows.of(dataset, dataset.recipe and dataset.recipe.structure)
    placed = gaps.with_neighbours(pd.concat(parts), rows, run)
    result = Audit(
        placed,
        gaps.cell_coverage(placed, run),
        gaps.measure_ranges(placed, run),
        gaps.regions(placed, run),
        gaps.gap_fillers(placed, gaps.filler_stock(fill_from, run), run),
        run,
        fill_from=fill_from,
    )
    if comparison is None:
        return result
    return replace(_matched(result, comparison), fragility=fragility(comparison, resamples, random_state))


def _loosely(name: str) -> str:
    return normalize("NFKC", stem(Path(name.replace("\\", "/")))).casefold().strip()


def _score_names(files: pd.Index, scored: list[str]) -> dict[str, str]:
    """Each data set's name in the scores. Case, folder and suffix may differ, if that leaves no doubt."""
    names = {name: name for name in files if name in scored}
    rest = [[name for name in group if name not in names] for group in (files, scored)]
    ours, theirs = ([_loosely(name) for name in group] for group in rest)
    for name, key in zip(rest[0], ours, strict=True):
        if ours.count(key) == theirs.count(key) == 1:
            names[name] = rest[1][theirs.index(key)]
    return names


def _matched(result: Audit, comparison: Comparison) -> Audit:
    ranks, datasets = ranks_by_dataset(comparison), result.datasets
    scored = list(dict.fromkeys([*ranks.index, *comparison.left_out["dataset"].dropna()]))
    names = _score_names(datasets.index, scored)
    unscored = tuple(name for name in datasets.index if name not in names)
    unmeasured = tuple(name for name in scored if name not in names.values())
    if unscored:
        warn(f"the scores do not name these data sets: {listing(unscored)}")
    if unmeasured:
        warn(f"the scores name data sets that were not given: {listing(unmeasured)}")
    redundant = [
        names[name]
        for name, twin in datasets["repeats"].dropna().items()
        if names.get(name) in ranks.index and names.get(twin) in ranks.index
    ]
    winners = best_ranked(ranks.drop(redundant)) if redundant else None
    best = ranks.eq(ranks.min(axis=1), axis=0)
    winner = best.idxmax(axis=1).where(best.sum(axis=1) == 1, TIE)
    datasets = datasets.assign(winner=[winner.get(names.get(name)) for name in datasets.index])
    return replace(
        result, datasets=datasets, unscored=unscored, unmeasured=unmeasured, winners_without_redundant=winners
    )
