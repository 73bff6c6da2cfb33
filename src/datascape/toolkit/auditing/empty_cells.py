"""What a test bed covers of the landscape, and the sets that would fill its empty cells."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.stats import hypergeom

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeWarning
from datascape.generation.folder import write_sets
from datascape.generation.sampling.collections import DRAWN
from datascape.generation.sampling.projection import AXES, PROJECTED
from datascape.io.dataset import Dataset
from datascape.measures.collection import measure_collection
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports.blocks import Paragraph, Section, Table
from datascape.reports.report import Report
from datascape.reports.text import counted, figures
from datascape.run.folder import REAL, Run
from datascape.run.map import OFF_MAP
from datascape.toolkit.collections import collection

SHOWN_FILLERS = 10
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


@dataclass(frozen=True, eq=False, repr=False)
class Coverage(Report):
    """Placed `datasets` beside a run's landscape and real problems. `fill_from` is as `audit` takes it."""

    datasets: pd.DataFrame
    run: Run
    fill_from: str

    @cached_property
    def coverage(self) -> dict[str, float]:
        """Cells of the landscape: all, the test bed's, UCI's, and those expected of as many UCI problems."""
        cells, real = self.run.map.cells, self.run.collection(REAL)["cell"]
        crowds = real[real.isin(cells)].value_counts().to_numpy()
        missed = hypergeom.pmf(0, len(real), crowds, min(len(self.datasets), len(real)))
        return {
            "landscape": len(cells),
            "yours": int(np.isin(cells, self.datasets["cell"]).sum()),
            "uci": len(crowds),
            "uci_problems": len(real),
            "uci_outside": int(len(real) - crowds.sum()),
            "uci_at_your_size": float((1 - missed).sum()),
        }

    @cached_property
    def ranges(self) -> pd.DataFrame:
        """Each measure's extremes, and the share of the run's sample that the test bed's have `spanned`."""
        sample = self.run.collection(*DRAWN)[list(THESIS_MEASURES)]
        groups = {"": self.datasets, "uci_": self.run.collection(REAL), "sample_": sample}
        ends = [group[sample.columns].agg(["min", "max"]).T.add_prefix(key) for key, group in groups.items()]
        table = pd.concat(ends, axis=1).rename_axis("measure")
        return table.assign(spanned=(sample.ge(table["min"]) & sample.le(table["max"])).mean())

    @cached_property
    def regions(self) -> pd.DataFrame:
        """By ninth of the map: its cells, those covered, the data sets in it, and what they are like."""
        cells, sample, real = self.run.map.cells, self.run.collection(*DRAWN), self.run.collection(REAL)
        rows = {
            name: {
                "cells": len(own),
                "covered": own.isin(self.datasets["cell"]).sum(),
                "yours": self.datasets["cell"].isin(own).sum(),
                "uci": real["cell"].isin(own).sum(),
                "typically": self._unusual_measures(sample[sample["cell"].isin(own)]),
            }
            for name, own in pd.Series(cells).groupby(region_names(cells, self.run.map.bins))
        }
        table = pd.DataFrame.from_dict(rows, "index").rename_axis("region")
        return table.sort_values(["covered", "cells"], ascending=[True, False], kind="stable")

    def _unusual_measures(self, sets: pd.DataFrame) -> str | None:
        """The three whose medians lie furthest from the landscape's mean."""
        if sets.empty:
            return None
        offsets = pd.Series(np.median(self.run.map.standardised(sets), axis=0), index=PROJECTED)
        return ", ".join(
            f"{'high' if offsets[name] > 0 else 'low'} {name} ({figures(round(sets[name].median(), 2))})"
            for name in offsets.abs().nlargest(3).index
        )

    @cached_property
    def gaps(self) -> pd.DataFrame:
        """By id, the most central set of each empty cell. Each next one lies furthest from all before it."""
        # S4's sets are left out, since they were picked to favour a learner.
        sets = _designed(self.run) if self.fill_from == "designed" else self.run.collection(*DRAWN)
        sets = sets[~sets["cell"].isin(self.datasets["cell"])]
        offsets = ((sets[AXES] - sets.groupby("cell")[AXES].transform("mean")) ** 2).sum(axis=1)
        central = sets.loc[offsets.groupby(sets["cell"]).idxmin()]
        between = cdist(central[AXES], central[AXES])
        room = cdist(central[AXES], self.datasets[AXES]).min(axis=1)
        order = []
        for _ in range(len(central)):
            order.append(room.argmax())
            room = np.minimum(room, between[order[-1]])
            room[order[-1]] = -1
        chosen = central.iloc[order].rename(columns={"family": "seed"}).rename_axis("id")
        chosen["region"] = region_names(chosen["cell"], self.run.map.bins)
        return chosen[["seed", "rows", "region", "cell", *AXES, *THESIS_MEASURES]]

    def fillers(self, count: int | None = None) -> list[Dataset]:
        """The first `count` sets of `gaps`, or all of them."""
        if count is not None:
            require_count("count", count)
        load = collection("designed").load if self.fill_from == "designed" else self.run.dataset
        return [load(name) for name in self.gaps.index[:count]]

    def export(self, folder: str | Path, count: int | None = None, overwrite: bool = False) -> pd.DataFrame:
        """Write `fillers(count)` as CSV files, and `index.csv`, which is also returned."""
        return write_sets(Path(folder), self.fillers(count), self.gaps.iloc[:count].reset_index(), overwrite)

    def sections(self) -> list[Section]:
        return [self._coverage_section(), self._regions_section()]

    def _coverage_section(self) -> Section:
        cells, size, real = self.coverage, len(self.datasets), self.run.real_name
        ends = self.ranges.round(3).map(figures, na_action="ignore").astype("string")
        spans = {f"{of}range": ends[f"{of}min"] + " to " + ends[f"{of}max"] for of in ("", "uci_", "sample_")}
        columns = {
            "measure": ("Measure", ""),
            "range": ("Yours", ""),
            "uci_range": (real, ""),
            "sample_range": ("Landscape's sample", ""),
            "spanned": ("Of it, within yours", ".0%"),
        }
        chance = f"A random {size} of them would cover {cells['uci_at_your_size']:.1f} on average."
        said = Paragraph(
            f"With {counted(size, 'data set')}, you cover {cells['yours']} of the {cells['landscape']} "
            f"cells that the landscape occupies. The {cells['uci_problems']} {real} problems "
            f"cover {cells['uci']}, and {cells['uci_outside']} of them lie outside it.",
            chance if size < cells["uci_problems"] else "",
        )
        table = Table(self.ranges.assign(**spans), columns)
        return Section("Coverage", said, table, values={"coverage": cells, "ranges": self.ranges})

    def _regions_section(self) -> Section:
        regions = {
            "region": ("Region", ""),
            "cells": ("Cells", "d"),
            "covered": ("Covered", "d"),
            "yours": ("Your sets", "d"),
            "uci": (f"{self.run.real_name}'s", "d"),
            "typically": ("Its problems typically have", ""),
        }
        fillers = {"id": ("Generated set", ""), "region": ("Region", ""), "rows": ("Rows", ",d")}
        fillers |= {name: (name, ".2f") for name in ("F3", "L2", "N1", "T1")}
        missing, shown = ", ".join(self.regions.query("covered == 0").index), self.gaps.head(SHOWN_FILLERS)
        unfilled = self.coverage["landscape"] - self.coverage["yours"] - len(self.gaps)
        stock = {
            "designed": "No designed problem lies in",
            "landscape": "The run's sample is too small to fill",
        }
        return Section(
            "Missing regions",
            f"You have nothing in: {missing}." if missing else "You reach every region.",
            Table(self.regions, regions, "regions"),
            Paragraph(
                f"{counted(len(self.gaps), 'generated set')} would fill the empty cells, one each.",
                f"{stock[self.fill_from]} the other {unfilled}." * (unfilled > 0),
                f"The first {len(shown)}, the furthest from yours first:" * (len(shown) > 1),
            ),
            Table(shown, fillers),
            values={"gaps": self.gaps},
        )


def _designed(run: Run) -> pd.DataFrame:
    designed = collection("designed")
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        measures = measure_collection(designed, **run.config["measures"]).set_index("dataset")
    placed = measures.join(run.map.place(measures)).assign(family=pd.Series(designed.families))
    return placed[placed["cell"].isin(run.map.cells)]
