"""How hard is it, and in what way? Four measures, each against chance, among the atlas's problems."""

from functools import partial

import numpy as np
import pandas as pd

from datascape.evaluation.protocols import MAX_ROWS, Protocol
from datascape.io.dataset import Dataset
from datascape.plots import profiling as plots
from datascape.reports.blocks import Paragraph, Picture, Section, Table
from datascape.run.atlas import stored_atlas
from datascape.toolkit.atlas.building import meta_features

_PEERS, _NEAREST, _FEWEST_OF_A_CLASS = 40, 3, 10
_ASPECTS = ["Overlap", "Boundary", "Linearity", "Sparsity"]
_LEGEND = (
    "Overlap is 1 / (1 + Fisher's ratio) in the best column. Boundary is the nearest neighbour's error over "
    "that of guessing, and linearity a linear rule's training error over the majority rule's. "
    "These three are about 1 for random labels, given enough rows. Sparsity is columns per 1,000 rows."
)


def described(dataset: Dataset, seed: int) -> pd.Series:
    """The table as the atlas describes its problems."""
    sample = Protocol().capped(dataset, max(MAX_ROWS, 2 * dataset.y.nunique()), seed)
    return pd.Series({**meta_features(sample), "all_rows": len(dataset)})


def aspects(problems: pd.DataFrame) -> pd.DataFrame:
    """Higher is harder. On raw N3 and L2, any table with a rare class would pass for easy."""
    # L2 is a mean over each class against the rest, where a constant answer errs on the smaller side.
    constant = (2 - 2 * problems["majority"]).clip(upper=1) / problems["classes"]
    values = [1 / (1 + problems["F1"]), problems["N3"] / problems["gini"], problems["L2"] / constant]
    return pd.concat([*values, 1000 * problems["columns"] / problems["all_rows"]], axis=1, keys=_ASPECTS)


def placement_section(own: pd.Series, dataset: Dataset, metric: str, is_noise: bool) -> Section:
    problems = stored_atlas().datasets.set_index("name")
    peers = problems.loc[np.log(problems["all_rows"] / own["all_rows"]).abs().nsmallest(_PEERS).index]
    theirs, ours = aspects(peers), aspects(own.to_frame().T).iloc[0]
    # A tie counts half.
    places = (np.sign((ours - theirs).round(5)).mean() + 1) / 2
    table = pd.DataFrame({"value": ours, "harder_than": places}).rename_axis("aspect")
    columns = {"aspect": ("Aspect", ""), "value": ("Value", ".2f"), "harder_than": ("Harder than", ".0%")}
    level, most, sizes = places.iloc[:3].median(), places.idxmax(), peers["all_rows"]
    verdict = "Harder than most" if level > 0.65 else "Easier than most" if level < 0.35 else "In the middle"
    rare, dependent = own["minority"] * own["rows"], dataset.groups is not None or dataset.time is not None
    said = Paragraph(
        "No learner clearly beat chance, whatever its place among" if is_noise else f"{verdict} of",
        f"the atlas's {len(peers)} real problems nearest in size, {sizes.min():,} to {sizes.max():,} rows.",
        f"It ranks hardest by {most.lower()}, above {places[most]:.0%} of them." * bool(places[most] > 0.6),
        f"The measures are of a sample of {own['rows']:,.0f} rows." * bool(own["rows"] < own["all_rows"]),
        "A class has too few measured rows to trust the measures." * bool(round(rare) < _FEWEST_OF_A_CLASS),
        "Dependent rows may look easier to the measures than they are." * dependent,
    )
    caption = "This table (diamonds) among those problems (dots). The dashed line is chance."
    picture = Picture("aspects", partial(plots.aspects, theirs, ours), caption)
    nearest = [] if is_noise else _nearest(pd.concat([peers, own.to_frame("").T]), metric)
    legend = _LEGEND + " A linear rule that ignores a small class has 1 too." * (metric != "accuracy")
    blocks = said, Table(table, columns, "aspects"), legend, picture, *nearest
    return Section("How hard is it, and in what way?", *blocks)


def _nearest(problems: pd.DataFrame, metric: str) -> list[str | Table]:
    """The last of `problems` is the user's."""
    ranks = aspects(problems).join(problems[["classes", "majority"]]).rank(pct=True)
    names = ((ranks - ranks.iloc[-1]) ** 2).sum(axis=1).iloc[:-1].nsmallest(_NEAREST).index
    means = stored_atlas().scores.means(metric)
    table = pd.DataFrame({"best": means.idxmax(axis=1), "score": means.max(axis=1)}, names.rename("name"))
    columns = {"name": ("Problem", ""), "best": ("Best there", ""), "score": ("Its score", ".3f")}
    said = "These are nearest, scored by your metric. The race saw your rows, so trust its winner more."
    return [said, Table(table, columns, "nearest")]
