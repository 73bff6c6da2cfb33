"""What a test bed covers of the landscape, what it repeats, and what it lacks."""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.stats import hypergeom

from datascape._utils.errors import DatascapeWarning
from datascape.generation.sampling.collections import DRAWN
from datascape.generation.sampling.projection import AXES, PROJECTED
from datascape.measures.collection import measure_collection
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports.text import figures
from datascape.run.folder import REAL, Run
from datascape.run.map import OFF_MAP
from datascape.toolkit.collections import collection
from datascape.toolkit.duplicates import Rows, same_rows

# In standard deviations of the landscape, as the root mean square over the measures.
REDUNDANT_WITHIN = 0.2
# From these ratios of the largest class to the smallest, imbalance is moderate and severe.
IMBALANCES = (1.5, 9)

_REGIONS = np.array(
    [
        ["lower left", "middle left", "upper left"],
        ["lower centre", "centre", "upper centre"],
        ["lower right", "middle right", "upper right"],
    ]
)


def region_names(cells: pd.Series | np.ndarray, bins: int) -> np.ndarray:
    """The ninth of the map in which each cell's centre lies."""
    cells = np.asarray(cells)
    across, up = ((6 * steps + 3) // (2 * bins) for steps in np.divmod(np.maximum(cells, 0), bins))
    return np.where(cells == OFF_MAP, "off the map", _REGIONS[across, up])


def with_neighbours(datasets: pd.DataFrame, rows: Mapping[str, Rows], run: Run) -> pd.DataFrame:
    """Adds each one's region, its nearest real problem, and the earlier data set that it repeats, if any.

    It repeats one that has the `same_rows`, or else one that is kept and has nearly the same measures.
    """
    real = run.map.distances(datasets, run.collection(REAL))
    kept: list[str] = []
    twins, shared = {}, []
    for place, (name, distances) in enumerate(run.map.distances(datasets, datasets).iterrows()):
        earlier = dict.fromkeys([*kept, *datasets.index[:place]])
        if (twin := next((each for each in earlier if same_rows(rows[each], rows[name])), None)) is not None:
            twins[name] = (twin, distances[twin])
            shared.append(name)
        elif kept and distances[kept].min() < REDUNDANT_WITHIN:
            twins[name] = (distances[kept].idxmin(), distances[kept].min())
        else:
            kept.append(name)
    return datasets.assign(
        region=region_names(datasets["cell"], run.map.bins),
        on_landscape=datasets["cell"].isin(run.map.cells),
        nearest_uci=real.idxmin(axis=1),
        uci_distance=real.min(axis=1),
        same_rows=datasets.index.isin(shared),
    ).join(pd.DataFrame.from_dict(twins, orient="index", columns=["repeats", "repeat_distance"]))


def balance(datasets: pd.DataFrame) -> dict[str, int]:
    """How many data sets there are of each degree of imbalance."""
    degrees = pd.cut(datasets["imbalance"], [1, *IMBALANCES, np.inf], right=False, labels=False)
    return {name: int((degrees == at).sum()) for at, name in enumerate(("balanced", "moderate", "severe"))}


def cell_coverage(datasets: pd.DataFrame, run: Run) -> dict[str, float]:
    """Cells of the landscape: all, the test bed's, UCI's, and those expected of as many UCI problems."""
    cells, real = run.map.cells, run.collection(REAL)["cell"]
    crowds = real[real.isin(cells)].value_counts().to_numpy()
    missed = hypergeom.pmf(0, len(real), crowds, min(len(datasets), len(real)))
    return {
        "landscape": len(cells),
        "yours": int(np.isin(cells, datasets["cell"]).sum()),
        "uci": len(crowds),
        "uci_problems": len(real),
        "uci_outside": int(len(real) - crowds.sum()),
        "uci_at_your_size": float((1 - missed).sum()),
    }


def measure_ranges(datasets: pd.DataFrame, run: Run) -> pd.DataFrame:
    """Each measure's extremes, and the share of the run's sample that lies between the test bed's."""
    sample = run.collection(*DRAWN)[list(THESIS_MEASURES)]
    groups = {"": datasets, "uci_": run.collection(REAL), "sample_": sample}
    ends = [
        group[list(THESIS_MEASURES)].agg(["min", "max"]).T.add_prefix(prefix)
        for prefix, group in groups.items()
    ]
    table = pd.concat(ends, axis=1)
    return table.assign(spanned=(sample.ge(table["min"]) & sample.le(table["max"])).mean()).rename_axis(
        "measure"
    )


def _character(sets: pd.DataFrame, run: Run) -> str:
    """The three measures whose medians lie furthest from the landscape's mean."""
    offsets = pd.Series(np.median(run.map.standardised(sets), axis=0), index=PROJECTED)
    return ", ".join(
        f"{'high' if offsets[name] > 0 else 'low'} {name} ({figures(round(sets[name].median(), 2))})"
        for name in offsets.abs().nlargest(3).index
    )


def regions(datasets: pd.DataFrame, run: Run) -> pd.DataFrame:
    """By region: the landscape's cells, those covered, the data sets of the test bed and of UCI, its kind."""
    cells, sample = run.map.cells, run.collection(*DRAWN)
    real = run.collection(REAL)
    rows = []
    names = region_names(cells, run.map.bins)
    for name in np.unique(names):
        own = cells[names == name]
        counts = [int(group["cell"].isin(own).sum()) for group in (datasets, real)]
        sets = sample[sample["cell"].isin(own)]
        kind = _character(sets, run) if len(sets) else None
        rows.append((name, len(own), np.isin(own, datasets["cell"]).sum(), *counts, kind))
    table = pd.DataFrame(rows, columns=["region", "cells", "covered", "yours", "uci", "typically"])
    return table.sort_values(["covered", "cells"], ascending=[True, False], kind="stable").set_index("region")


def filler_stock(name: str, run: Run) -> pd.DataFrame:
    """The sets that may fill gaps. S4's are left out, since they were picked to favour a learner."""
    if name == "landscape":
        return run.collection(*DRAWN)
    designed = collection("designed")
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        measures = measure_collection(designed, **run.config["measures"]).set_index("dataset")
    placed = measures.join(run.map.place(measures)).assign(family=pd.Series(designed.families))
    return placed[placed["cell"].isin(run.map.cells)]


def gap_fillers(datasets: pd.DataFrame, sample: pd.DataFrame, run: Run) -> pd.DataFrame:
    """For each empty cell, the sample's most central set. Each next one lies furthest from all before it."""
    sets = sample[~sample["cell"].isin(datasets["cell"])]
    offsets = ((sets[AXES] - sets.groupby("cell")[AXES].transform("mean")) ** 2).sum(axis=1)
    central = sets.loc[offsets.groupby(sets["cell"]).idxmin()]
    between = cdist(central[AXES], central[AXES])
    room = cdist(central[AXES], datasets[AXES]).min(axis=1)
    order = []
    for _ in range(len(central)):
        order.append(room.argmax())
        room = np.minimum(room, between[order[-1]])
        room[order[-1]] = -1
    chosen = central.iloc[order].rename(columns={"family": "seed"}).rename_axis("id")
    chosen["region"] = region_names(chosen["cell"], run.map.bins)
    return chosen[["seed", "rows", "region", "cell", *AXES, *THESIS_MEASURES]]
