"""Is anything wrong with the table?"""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from math import isfinite, nan

import pandas as pd

from datascape._utils.messages import listed, listing, shown
from datascape.datasets.copies import equal_rows
from datascape.datasets.predictors import STRONG, column_skills
from datascape.evaluation.checks import CHECKS, telling
from datascape.io.dataset import Dataset, Finding
from datascape.plots import profiling as plots
from datascape.reports.blocks import Block, Paragraph, Picture, Section, Table
from datascape.reports.text import counted, sentence
from datascape.toolkit.profiling.rows import ScoredRows
from datascape.toolkit.recommendation import Recommendation

_MOST_MESSAGES, _MOST_TABULATED, _MOST_LISTED = 5, 10, 200


def summary_section(dataset: Dataset) -> Section:
    sizes, gaps = dataset.y.value_counts().loc[lambda sizes: sizes > 0], dataset.X.isna().mean()
    said = Paragraph(
        f"{len(dataset):,} rows, and {counted(len(gaps), 'column')} to predict {shown(dataset.y.name)} from:",
        listing((f"{size:,} of {shown(name)}" for name, size in sizes.items()), 6) + ".",
        f"Values are missing in {counted((gaps > 0).sum(), 'column')}, most in {shown(gaps.idxmax())} "
        f"({gaps.max():.1%}); most learners get the mean or the mode there." * bool(gaps.any()),
    )
    return Section("", said, values={"dataset": dataset.name, "rows": len(dataset), "columns": gaps.index})


def faults_section(findings: list[Finding], advice: Recommendation, rows: ScoredRows | None) -> Section:
    dataset, records = advice.dataset, []
    blocks: list[Block] = []
    for kind, group in groupby(findings, key=lambda finding: finding.kind):
        check, own = CHECKS[kind], list(group)
        effect = " ".join(filter(None, [check.effect, _measured(own, advice)]))
        said = [sentence(finding.message) for finding in own[:_MOST_MESSAGES]]
        more = f"So too for {listing(name for each in own[len(said) :] for name in each.columns)}."
        blocks.append(Paragraph(*said, more * (len(own) > len(said)), effect, check.advice, lead=check.title))
        extra: dict = {"effect": effect, "advice": check.advice}
        if kind == "labels" and rows:
            blocks += _suspects(rows)
            extra["rows"] = rows.suspects.index
        records += [finding._asdict() | extra for finding in own]
    kinds = {finding.kind for finding in findings}
    few = rows.suspects.index if rows and "labels" not in kinds else pd.Index([])
    repeats = 0 if "duplicates" in kinds else len(dataset) - 1 - equal_rows(dataset.X).max()
    said = [
        "No check found a fault." * (not findings),
        "Units, copies and order were not looked for, as you asked." * dataset.independent,
        f"{repeats:,} rows equal another, and were left as they are." * bool(repeats > len(dataset) / 100),
        "The classes overlap, so most wrong labels would go unseen." * bool(rows and rows.classes_overlap),
        f"A few labels look odd, as in many tables. By {few.name}: {listing(few)}." * bool(len(few)),
        "There was no time to check the labels." * (rows is None),
        f"Labels were checked in {rows.scope}." if rows and rows.is_partial else "",
    ]
    blocks.append(Paragraph(*said))
    if len(skills := column_skills(dataset)):
        caption = "The best columns, each alone, by a leave-one-out vote among rows of like or missing "
        caption += "value: balanced accuracy, scaled so that 0 is chance and 1 is no error."
        blocks.append(Picture("columns alone", partial(plots.single_columns, skills, STRONG), caption))
    return Section("Is anything wrong with the table?", *blocks, values={"findings": records})


def _measured(findings: list[Finding], advice: Recommendation) -> str:
    """What the fault does to this table's score, where that is known."""
    race, kind = advice.race, findings[0].kind
    without, shuffled = (race.beside.get(name, nan) for name in ("without", "shuffled"))
    if kind == "imbalance":
        share = advice.dataset.y.value_counts(normalize=True).max()
        return f"Always answering the largest class has an accuracy of {share:.3f}."
    if isfinite(without) and telling(advice.dataset, findings):
        change = f"{race.learner} scores {without:.3f}, against {race.expected.value:.3f} below"
        return f"Without {listed(advice.strong, 5)}, {change}."
    if isfinite(shuffled) and kind in ("groups", "time", "duplicates"):
        here = "here" if advice.dataset.time is None else "here, on the latest rows"
        return f"On those {race.learner} scores {shuffled:.3f}, against {race.expected.value:.3f} {here}."
    return ""


def _suspects(rows: ScoredRows) -> Iterator[Block]:
    suspects, place = rows.suspects, rows.table.index.name
    columns = {place: (place.capitalize(), "s"), "class": ("Label", ""), "predicted": ("Looks like", "")}
    table = suspects.head(_MOST_TABULATED).rename(index=str)
    yield Table(table, columns | {"hardness": ("Hardness", ".2f")})
    if len(rest := suspects.index[_MOST_TABULATED:]):
        yield Paragraph(f"The other {place}s, the hardest first: {listing(rest, _MOST_LISTED)}.")
