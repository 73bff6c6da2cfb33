"""Where is it hard? The hardness of the rows, the classes that mix, and the columns that separate them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from datascape._utils.messages import listed, shown
from datascape.evaluation.engine import Engine
from datascape.evaluation.importance import Permutations
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.race import Race
from datascape.io.dataset import Dataset
from datascape.plots import profiling as plots
from datascape.reports.blocks import Block, Paragraph, Picture, Section, Table, Widget
from datascape.toolkit.hard_rows import LEARNERS, judged, out_of_fold
from datascape.toolkit.profiling.row_map import row_map

_MOST_PAIRS, _FEWEST_TESTED = 5, 5


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """The `table` has `class`, `predicted`, `hardness` and `suspect` for each row of the `sample`."""

    sample: Dataset
    table: pd.DataFrame
    has_signal: bool
    scope: str
    is_partial: bool

    @property
    def suspects(self) -> pd.DataFrame:
        return self.table[self.table["suspect"]].sort_values("hardness", ascending=False, kind="stable")

    @property
    def classes_overlap(self) -> bool:
        """Whether the balanced accuracy is so low that wrong labels pass for ordinary ones."""
        labels = self.table["class"]
        return (labels == self.table["predicted"]).groupby(labels, observed=True).mean().mean() < 0.8


def scored_rows(
    engine: Engine, dataset: Dataset, index: pd.Index, sizes: tuple[int, int], seed: int, deadline: float
) -> ScoredRows | None:
    """As `hardness`, with `sizes` for the most rows to score and to train on. None if time ran out."""
    rows = Protocol().sample(dataset, sizes[0], seed)
    sample, opinions = dataset.take(rows), []
    with suppress(TimeoutError):
        for learners in (LEARNERS[1::2], LEARNERS[::2]):  # the quick ones first
            opinions += list(out_of_fold(engine, sample, learners, seed, sizes[1], deadline))
    if not opinions:
        return None
    table, has_signal = judged(sample, np.array(opinions))
    sampled, hurried = len(rows) < len(dataset), len(opinions) < len(LEARNERS)
    scope = f"{'a sample of' if sampled else 'all'} {len(rows):,} rows, by {len(opinions)} learners"
    scope += f" trained on {sizes[1]:,} rows at a time" * (sizes[1] < 0.8 * len(rows))
    scope += " (the others ran out of time)" * hurried
    return ScoredRows(sample, table.set_axis(index[rows]), has_signal, scope, sampled or hurried)


def where_section(
    dataset: Dataset, race: Race, importance: Permutations, rows: ScoredRows | None, is_noise: bool
) -> Section:
    title, losses = "Where is it hard?", importance.losses()
    if is_noise:
        return Section(title, "These rows show too little of the class to tell.")
    leaning = "No single column clearly matters to a forest."
    if len(clear := losses["loss"][losses["clear"]]):
        leaning = f"A forest leans most on {listed(clear.index[:3])}. With {shown(clear.index[0])} shuffled,"
        leaning += f" the probability that it gives to the right class falls by {clear.iloc[0]:.2f}."
    said = Paragraph(leaning, "Columns that repeat each other share the credit, and none need be a cause.")
    caption = f"Permutation importance on {len(importance.classes):,} held-out rows, with 95% intervals. "
    caption += "Missing values count, and classes weigh alike. Hollow marks are unsure or below 0.005."
    draw = partial(plots.intervals, losses, "Fall in the right class's probability", 0)
    dots = Widget(partial(row_map, rows.sample, rows.table, losses.index, rows.scope)) if rows else None
    blocks = *_pairs(dataset, race, importance), said, Picture("importance", draw, caption), dots
    return Section(title, *blocks, values={"importance": losses})


def _pairs(dataset: Dataset, race: Race, importance: Permutations) -> Iterator[Block]:
    labels, counts = dataset.y.cat.remove_unused_categories().cat.categories, race.confusion
    rates = counts / (sizes := counts.sum(axis=1))[:, None].clip(1)
    tested = np.intersect1d(np.flatnonzero(sizes >= _FEWEST_TESTED), importance.classes)
    pairs = [(a, b) if rates[a, b] >= rates[b, a] else (b, a) for a, b in combinations(tested, 2)]
    pairs = sorted(filter(rates.item, pairs), key=lambda pair: -rates[pair] - rates[pair[::-1]])[:_MOST_PAIRS]
    for a, b in pairs[:1]:
        yield Paragraph(
            f"{shown(labels[a])} and {shown(labels[b])} mix most." * (len(labels) > 2),
            f"{race.learner} takes {counts[a, b]:,} of {sizes[a]:,} held-out rows of {shown(labels[a])} for",
            f"{shown(labels[b])}, and {counts[b, a]:,} of {sizes[b]:,} the other way round.",
        )
    by = [listed(importance.losses(pair).query("clear").index[:2]) or None for pair in pairs]
    records = [(labels[a], labels[b], rates[a, b], rates[b, a]) for a, b in pairs]
    table = pd.DataFrame(records, columns=["class", "taken_for", "share", "reverse"]).assign(by=by)
    columns = {"class": ("Class", ""), "taken_for": ("Taken for", ""), "share": ("Share", ".1%")}
    yield Table(table, columns | {"reverse": ("Reverse", ".1%"), "by": ("Told apart by", "")}, key="pairs")
