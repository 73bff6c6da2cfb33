"""The result of `audit`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

from datascape._utils.messages import listing
from datascape.reports.blocks import Paragraph, Picture, Section, Table
from datascape.reports.text import counted
from datascape.run.folder import REAL
from datascape.run.map import undefined_measures
from datascape.stats.fragility import Fragility
from datascape.toolkit.auditing.empty_cells import SHOWN_FILLERS, Coverage
from datascape.toolkit.common import knows_only_two_classes, saved
from datascape.toolkit.comparison import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# In standard deviations of the landscape, as the root mean square over the measures.
REDUNDANT_WITHIN = 0.2
# From these ratios of the largest class to the smallest, imbalance is moderate and severe.
_MODERATE, _SEVERE = 1.5, 9
# A landscape with fewer sets for each cell of its grid leaves cells empty by chance.
_FEWEST_SETS_A_CELL = 10


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Coverage):
    """A test bed beside the landscape and UCI. `print` it for a report.

    datasets: by name, the size, smallest class's share (`minority`), ratio of the largest class to it
        (`imbalance`), measures, place (`cell` is -1 off the map), nearest UCI problem, the data set that it
        `repeats` if it is redundant, whether they have the `same_rows`, and with scores its `winner`.
    fragility: how firm the winner is; None without scores.
    unscored, unmeasured: data sets that have no scores, and names in the scores that have no data set.
    winners_without_redundant: the best ranked once redundant data sets are dropped; None if none is.
    """

    fragility: Fragility | None = None
    unscored: tuple[str, ...] = ()
    unmeasured: tuple[str, ...] = ()
    winners_without_redundant: list[str] | None = None

    @property
    def balance(self) -> dict[str, int]:
        """How many data sets are balanced, and moderately and severely imbalanced."""
        uneven, severe = (int((self.datasets["imbalance"] >= ratio).sum()) for ratio in (_MODERATE, _SEVERE))
        return {"balanced": len(self.datasets) - uneven, "moderate": uneven - severe, "severe": severe}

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
        if sets < _FEWEST_SETS_A_CELL * cells:
            said.append(f"The run is too small to judge coverage well: it has {sets} sets for {cells} cells.")
        return said

    def plot(self, path: str | Path | None = None, count: int = SHOWN_FILLERS) -> "Figure":
        """The test bed on the map with the first `count` fillers, saved if a path is given."""
        from datascape.plots.audit import audit_map

        run, learners = self.run, self.fragility.learners if self.fragility else None
        landscape = run.map.grid, run.map.spots, run.collection(REAL), run.real_name
        return saved(audit_map(*landscape, self.datasets, self.gaps.iloc[:count], learners), path)

    def sections(self) -> list[Section]:
        winner = (
            self._winner_section(self.fragility)
            if self.fragility
            else Section("", values={"fragility": None})
        )
        return [
            self._places_section(),
            self._balance_section(),
            self._redundancy_section(),
            *super().sections(),
            winner,
        ]

    def _places_section(self) -> Section:
        columns = {
            "dataset": ("Data set", ""),
            "rows": ("Rows", ",d"),
            "attributes": ("Attributes", ",d"),
            "classes": ("Classes", "d"),
            "imbalance": ("Imbalance", ",.1f"),
            "pc1": ("PC1", ".2f"),
            "pc2": ("PC2", ".2f"),
            "region": ("Region", ""),
            "nearest_uci": (f"Nearest in {self.run.real_name}", ""),
            "uci_distance": ("Distance", ".2f"),
        }
        picture = Picture("testbed", self.plot, "The data sets on the map of the landscape.")
        table = Table(self.datasets, columns, "datasets")
        options = " ".join(
            f"--{name.replace('_', '-')} {value}" for name, value in self.run.config["measures"].items()
        )
        settings = f"They are measured as the run's problems were, by `measure --preset thesis {options}`."
        return Section(
            "Your data sets", picture, table, settings, *self.cautions, values={"cautions": self.cautions}
        )

    def _balance_section(self) -> Section:
        counts, worst = self.balance, self.datasets["imbalance"].idxmax()
        said = Paragraph(
            f"Imbalance is the ratio of the largest class to the smallest. It is under {_MODERATE} in "
            f"{counts['balanced']} of your data sets, from there to {_SEVERE} in {counts['moderate']}, and "
            f"{_SEVERE} or more in {counts['severe']}. It is greatest in {worst}, whose smallest class has "
            f"{_percent(self.datasets.at[worst, 'minority'])} of the rows.",
            "Accuracy says little of so small a class; balanced accuracy weighs all alike."
            if counts["severe"]
            else "So the test bed says nothing of rare classes.",
        )
        return Section("Class balance", said, values={"balance": counts})

    def _redundancy_section(self) -> Section:
        repeated = self.datasets.dropna(subset="repeats")
        near = f"within {REDUNDANT_WITHIN:g} standard deviations of another in its measures"
        if repeated.empty:
            return Section("Redundancy", f"No data set has another's rows, or lies {near}.")
        notes = {
            True: "Each of these has the same rows as another, all or most, so it is no new evidence:",
            False: f"Each of these lies {near}, so it adds little in complexity, whatever its subject:",
        }
        columns = {
            "dataset": ("Data set", ""),
            "repeats": ("Repeats", ""),
            "repeat_distance": ("Distance", ".2f"),
        }
        tables = (
            Table(repeated[repeated["same_rows"] == same], columns, caption=notes[same]) for same in notes
        )
        return Section("Redundancy", *tables)

    def _winner_section(self, fragility: Fragility) -> Section:
        comparison, conclusion = cast(Comparison, fragility.comparison), self._conclusion(fragility)
        columns = {
            "learner": ("Learner", ""),
            "rank": ("Mean rank", ".2f"),
            "share": ("Resamples won", ".1%"),
            "drops": (f"Drops to pass {fragility.winners[0]}", "d"),
        }
        better = "lower" if comparison.lower_is_better else "higher"
        mismatches = {
            "Given, but not named in the scores": self.unscored,
            "Named in the scores and counted here, but not given": self.unmeasured,
        }
        values = vars(fragility) | {"conclusion": conclusion.text, "fewest_drops": fragility.fewest_drops}
        values |= {
            name: getattr(self, name) for name in ("winners_without_redundant", "unscored", "unmeasured")
        }
        return Section(
            "Fragility",
            f"By {comparison.metric or 'score'}; {better} is better.",
            conclusion,
            Table(fragility.learners, columns),
            comparison.conclusion,
            *(f"{case}: {listing(names, 20)}." for case, names in mismatches.items() if names),
            values={"fragility": values},
        )

    def _conclusion(self, fragility: Fragility) -> Paragraph:
        comparison, winner, fewest = fragility.comparison, fragility.winners[0], fragility.fewest_drops
        size = len(comparison.scores)
        if len(fragility.winners) > 1:
            said = [f"There is no single winner: {listing(fragility.winners)} share the best mean rank."]
        else:
            said = [f"{winner} wins, by mean rank over {size} data sets."]
        said.append(
            f"Another learner is ahead of {winner} in {_percent(fragility.change_rate)} of "
            f"{counted(fragility.resamples, 'resample')}, and level in {_percent(fragility.tie_rate)}."
        )
        if comparison.n_families < size or self.datasets["same_rows"].any():
            said.append("A resample takes a family, or data sets with the same rows, as one.")
        if fewest is None:
            said.append(
                f"No choice of data sets puts another learner ahead, since none beats {winner} on any."
            )
        else:
            rival = fragility.learners["drops"].idxmin()
            dropped = listing(fragility.learners.at[rival, "dropped"])
            said.append(
                f"Dropping {fewest} of the {size} ({dropped}) puts {rival} ahead of it, and no fewer will do."
            )
        if best := self.winners_without_redundant:
            said.append(f"Without the redundant data sets, the best mean rank goes to {listing(best)}.")
        means = comparison.scores.mean() * (-1 if comparison.lower_is_better else 1)
        if means.max() > means[fragility.winners].max() + 1e-12:
            said.append(f"By mean score, {means.idxmax()} would win instead.")
        return Paragraph(*said)


def _percent(share: float) -> str:
    """Never 0% for something that happened."""
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"
