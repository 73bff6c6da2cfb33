"""`datascape.atlas`: how the rivals fare on real problems, and whether the measures tell where."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.evaluation.metrics import METRICS, direction
from datascape.evaluation.protocols import MAX_ROWS
from datascape.evaluation.scores import Scores
from datascape.io.spreadsheet import csv_table
from datascape.learners.presets import CANDIDATES
from datascape.learners.registry import TUNED, UNTUNED
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports.blocks import Paragraph, Picture, Section, Table
from datascape.reports.report import Report
from datascape.run.atlas import GUIDE, PARTS, PROTOCOL, SHAPE, StoredAtlas, stored_atlas
from datascape.stats.foretelling import foretold, mean_interval
from datascape.toolkit.atlas.leaderboard import leaderboard, leaderboard_picture, leaderboard_table
from datascape.toolkit.collections import collection
from datascape.toolkit.common import saved

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A learner is competent on a problem if it is at most so far behind the best there.
MARGIN = 0.01
FEWEST_FAMILIES = 25
_NOTHING, _SHAPE, _MEASURES = "Nothing", "Size and shape", "Those and the measures"


@dataclass(frozen=True, eq=False, repr=False)
class Atlas(Report):
    """datasets: a row a problem, with its `name`, `family`, `structure`, size and measures."""

    fits: Scores
    datasets: pd.DataFrame
    halves: pd.DataFrame
    metric: str

    @property
    def title(self) -> str:
        return f"The atlas: {len(self.leaderboard)} learners on {len(self.datasets)} real problems"

    @property
    def scores(self) -> pd.DataFrame:
        """A row per data set, learner, repeat and fold, with a column per metric."""
        return self.fits.scores

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """By learner, the best first: `elo`, `rank` and `improvability` with intervals, `mean`, `seconds`."""
        return leaderboard(self.fits, self.metric)

    @cached_property
    def competence(self) -> pd.DataFrame:
        """By what is `known` of a held-out family: the share of `pairs` of untuned learners put in order, and
        the `pick`'s score; each with its `_gain` over the row above, from `_low` to `_high`.
        """
        if self.datasets["family"].nunique() < FEWEST_FAMILIES or len(self._untuned) < 2:
            return pd.DataFrame()
        fits, keys = self.fits.fits, ["dataset", "unseen"]
        gains = fits.assign(unseen=fits["fold"] % 2).pivot_table(self.metric, keys, "learner")[self._untuned]
        halves = self.halves.set_index(keys).loc[gains.index]
        known = {_NOTHING: [], _SHAPE: SHAPE, _MEASURES: [*SHAPE, *THESIS_MEASURES]}
        found = foretold(
            direction(self.metric) * gains.to_numpy(),
            {name: halves[columns] for name, columns in known.items()},
            gains.index.get_level_values("dataset").map(dict(self.fits.families)).to_numpy(),
        )
        table = pd.DataFrame(index=pd.Index(list(known), name="known"))
        for kind, sign in (("pairs", 1), ("pick", direction(self.metric))):
            table[kind] = sign * found[kind].mean()
            steps = [mean_interval(step) for _, step in found[kind].diff(axis=1).items()]
            table[[f"{kind}_gain", f"{kind}_low", f"{kind}_high"]] = steps
        return table

    @property
    def verdict(self) -> str:
        if self.competence.empty:
            return f"Testing whether the measures tell where a learner wins takes {FEWEST_FAMILIES} families."
        nothing, shape, full = self.competence.itertuples()
        tell = "tell more" if full.pairs_low > 0 else "are not shown to tell more"
        picks = "does better" if full.pick_low > 0 else "does worse" if full.pick_high < 0 else "is no better"
        return (
            f"The measures {tell} about where a learner wins than size and shape do. On held-out families, "
            f"and on rows that they never saw, they put {full.pairs:.1%} of pairs of learners in order, "
            f"against {shape.pairs:.1%} ({100 * full.pairs_gain:+.1f} points, 95% interval "
            f"{100 * full.pairs_low:+.1f} to {100 * full.pairs_high:+.1f}); the mean ranks "
            f"alone put {nothing.pairs:.1%}. The learner that they pick {picks} by {self.metric} "
            f"({full.pick_gain:+.4f}, {full.pick_low:+.4f} to {full.pick_high:+.4f})."
        )

    @property
    def _untuned(self) -> list[str]:
        return [name for name in self.leaderboard.index if name in UNTUNED]

    def plot(self, path: str | Path | None = None) -> "Figure":
        """The domains of competence of the untuned learners."""
        from datascape.plots.competence import competence_maps

        gains = direction(self.metric) * self.fits.means(self.metric)[self._untuned]
        competent = gains.ge(gains.max(axis=1) - MARGIN, axis=0)
        measures = self.datasets.set_index("name").loc[gains.index, list(THESIS_MEASURES)]
        return saved(competence_maps(measures, competent, self.competence), path)

    def save(self, folder: str | Path) -> None:
        """Write `atlas.html`, and its tables and figures."""
        folder = Path(folder)
        for name in ("leaderboard", "competence", "datasets"):
            table = getattr(self, name)
            write_text(csv_table(table.reset_index(drop=not table.index.name)), folder / f"atlas-{name}.csv")
        for picture in filter(None, self._pictures):
            saved(picture.figure, folder / f"atlas-{picture.name}.pdf")
        write_text(self.to_html(), folder / "atlas.html")

    @cached_property
    def _pictures(self) -> tuple[Picture | None, Picture | None]:
        caption = (
            f"Where each untuned learner is within {MARGIN} of the best by {self.metric}, on the first two "
            f"principal components of the ranks of the 14 measures. {self.verdict}"
        )
        domains = Picture("domains", self.plot, caption) if len(self.competence) else None
        return leaderboard_picture(self.leaderboard, self.metric), domains

    def sections(self) -> list[Section]:
        tuned = self.leaderboard.index.str.endswith(TUNED).any()
        setting = Paragraph(
            f"{self.title}, of {self.datasets['family'].nunique()} families, each cross-validated on "
            f"{PROTOCOL.folds} folds of at most {MAX_ROWS:,} rows.",
            f"The tuned ones raced {CANDIDATES} candidates by {GUIDE} in each training fold." * bool(tuned),
        )
        values = {"metric": self.metric, "leaderboard": self.leaderboard, "datasets": self.datasets}
        columns = {"known": ("Known of a problem", ""), "pairs": ("Pairs in order", ".1%")}
        columns["pick"] = (f"The pick's {self.metric}", ".4f")
        board, domains = self._pictures
        return [
            Section("", setting, leaderboard_table(self.leaderboard, self.metric), board, values=values),
            Section(
                "Do the measures tell where a learner wins?",
                Paragraph(self.verdict, key="verdict"),
                Table(self.competence, columns, "competence"),
                domains,
            ),
        ]


def atlas(on: str | Path = "atlas", metric: str = "accuracy", folder: str | Path | None = None) -> Atlas:
    """The rivals' stored results on a part of the atlas, such as "core" or "imbalanced". Nothing is fitted.

    folder: an atlas that the workflow made, in place of the one that the package carries.
    """
    if metric not in METRICS:
        raise DatascapeError(f"the atlas has no metric {metric!r}; choose from {', '.join(METRICS)}")
    stored = stored_atlas() if folder is None else StoredAtlas(Path(folder))
    scores, names = stored.scores, stored.datasets["name"]
    if on != "atlas":
        part = collection(on)
        if part.name not in PARTS:
            raise DatascapeError(
                f"{on} is no part of the atlas; choose from {', '.join(PARTS)}, or a test bed"
            )
        names = names[names.isin(part.names)]
    if names.empty:
        raise DatascapeError(f"the atlas in {stored.folder} holds no problem of {on}")
    scores = replace(scores, fits=scores.fits[scores.fits["dataset"].isin(names)], metric=metric)
    return Atlas(scores, stored.datasets.loc[names.index].reset_index(drop=True), stored.halves, metric)
