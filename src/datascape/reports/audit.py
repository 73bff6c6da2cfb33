"""An audit as text and as JSON."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from datascape._utils.messages import listing
from datascape.reports.text import json_records, text_table
from datascape.toolkit.common import counted, figures, paragraph, section, undefined_measures
from datascape.toolkit.fragility import Fragility
from datascape.toolkit.gaps import REDUNDANT_WITHIN

if TYPE_CHECKING:
    from datascape.toolkit.auditing import Audit

SHOWN_GAPS = 10


def cautions(datasets: pd.DataFrame) -> list[str]:
    """Why the place of some data sets says less than it seems to."""
    undefined = {name: undefined_measures(row) for name, row in datasets.iterrows()}
    cases = {
        "Outside the landscape, so covering none of its cells": datasets.index[~datasets["on_landscape"]],
        "More than two classes, unlike every reference problem, so placed only roughly": datasets.index[
            datasets["classes"] > 2
        ],
        "Placed without the measures that are undefined": [
            f"{name} ({', '.join(measures)})" for name, measures in undefined.items() if measures
        ],
    }
    return [f"{case}: {listing(names, 20)}." for case, names in cases.items() if len(names)]


def _place_section(audit: "Audit") -> str:
    columns = {
        "dataset": ("Data set", ""),
        "rows": ("Rows", ",d"),
        "attributes": ("Attributes", ",d"),
        "classes": ("Classes", "d"),
        "pc1": ("PC1", ".2f"),
        "pc2": ("PC2", ".2f"),
        "region": ("Region", ""),
        "nearest_uci": ("Nearest in UCI", ""),
        "uci_distance": ("Distance", ".2f"),
    }
    table = text_table(audit.datasets.reset_index(), columns)
    return section("Your data sets", table, *map(paragraph, cautions(audit.datasets)))


def _coverage_section(audit: "Audit") -> str:
    cells, ranges, size = audit.coverage, audit.ranges.reset_index(), len(audit.datasets)
    for group in ("", "uci_", "sample_"):
        ends = ranges[[f"{group}min", f"{group}max"]].round(3).dropna()
        ranges[f"{group}range"] = ends[f"{group}min"].map(figures) + " to " + ends[f"{group}max"].map(figures)
    columns = {
        "measure": ("Measure", ""),
        "range": ("Yours", ""),
        "uci_range": ("UCI", ""),
        "sample_range": ("Landscape's sample", ""),
        "spanned": ("Of it, within yours", ".0%"),
    }
    chance = f"A random {size} of them would cover {cells['uci_at_your_size']:.1f} on average."
    return section(
        "Coverage",
        paragraph(
            f"With {counted(size, 'data set')}, you cover {cells['yours']} of the {cells['landscape']} "
            f"cells that the landscape occupies. The {cells['uci_problems']} UCI problems cover "
            f"{cells['uci']}, and {cells['uci_outside']} of them lie outside it.",
            chance if size < cells["uci_problems"] else "",
        ),
        text_table(ranges, columns),
    )


def _redundancy_section(audit: "Audit") -> str:
    repeated = audit.datasets.dropna(subset="repeats").reset_index()
    near = f"within {REDUNDANT_WITHIN:g} standard deviations of another in its measures"
    if repeated.empty:
        return section("Redundancy", f"No data set lies {near}.")
    columns = {
        "dataset": ("Data set", ""),
        "repeats": ("Repeats", ""),
        "repeat_distance": ("Distance", ".2f"),
    }
    note = paragraph(f"Each of these lies {near}, so it adds little in complexity, whatever its subject:")
    return section("Redundancy", note, text_table(repeated, columns))


def _gap_section(audit: "Audit") -> str:
    regions = {
        "region": ("Region", ""),
        "cells": ("Cells", "d"),
        "covered": ("Covered", "d"),
        "yours": ("Your sets", "d"),
        "uci": ("UCI's", "d"),
        "typically": ("Its problems typically have", ""),
    }
    fillers = {
        "id": ("Generated set", ""),
        "region": ("Region", ""),
        "rows": ("Rows", ",d"),
        **{name: (name, ".2f") for name in ("F3", "L2", "N1", "T1")},
    }
    missing = list(audit.regions.index[audit.regions["covered"] == 0])
    shown = audit.gaps.head(SHOWN_GAPS).reset_index()
    return section(
        "Missing regions",
        paragraph(f"You have nothing in: {', '.join(missing)}." if missing else "You reach every region."),
        text_table(audit.regions.reset_index(), regions),
        paragraph(
            f"{counted(len(audit.gaps), 'generated set')} would fill the empty cells, one each.",
            f"The first {len(shown)}, from the widest gap down:" * (len(shown) > 1),
        ),
        text_table(shown, fillers) if len(shown) else "",
    )


def _percent(share: float) -> str:
    """Never 0% for something that happened."""
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _fragility_sentences(audit: "Audit", fragility: Fragility) -> list[str]:
    comparison, winner, fewest = fragility.comparison, fragility.winners[0], fragility.fewest_drops
    size = len(comparison.scores)
    if len(fragility.winners) > 1:
        said = [f"There is no single winner: {listing(fragility.winners)} share the best mean rank."]
    else:
        said = [f"{winner} wins, by mean rank over {size} data sets."]
    said.append(
        f"Another learner is ahead of {winner} in {_percent(fragility.change_rate)} of "
        f"{counted(fragility.resamples, 'resample')} of them, and level in {_percent(fragility.tie_rate)}."
    )
    if fewest is None:
        said.append(f"No choice of data sets puts another learner ahead, since none beats {winner} on any.")
    else:
        rival = fragility.learners["drops"].idxmin()
        dropped = listing(fragility.learners.at[rival, "dropped"])
        said.append(
            f"Dropping {fewest} of the {size} ({dropped}) puts {rival} ahead of it, and no fewer will do."
        )
    if audit.winners_without_redundant:
        best = listing(audit.winners_without_redundant)
        said.append(f"Without the redundant data sets, the best mean rank goes to {best}.")
    means = comparison.scores.mean() * (-1 if comparison.lower_is_better else 1)
    if means.max() > means[fragility.winners].max() + 1e-12:
        said.append(f"By mean score, {means.idxmax()} would win instead.")
    return said


def _fragility_section(audit: "Audit", fragility: Fragility) -> str:
    comparison = fragility.comparison
    columns = {
        "learner": ("Learner", ""),
        "rank": ("Mean rank", ".2f"),
        "share": ("Resamples won", ".1%"),
        "drops": (f"Drops to pass {fragility.winners[0]}", "d"),
    }
    better = "lower" if comparison.lower_is_better else "higher"
    mismatches = {
        "Given, but not named in the scores": audit.unscored,
        "Named in the scores and counted here, but not given": audit.unmeasured,
    }
    return section(
        "Fragility",
        f"By {comparison.metric or 'score'}; {better} is better.",
        paragraph(*_fragility_sentences(audit, fragility)),
        text_table(fragility.learners.reset_index(), columns),
        paragraph(comparison.conclusion),
        *(paragraph(f"{case}: {listing(names, 20)}.") for case, names in mismatches.items() if names),
    )


def as_text(audit: "Audit") -> str:
    parts = [part(audit) for part in (_place_section, _coverage_section, _redundancy_section, _gap_section)]
    if audit.fragility:
        parts.append(_fragility_section(audit, audit.fragility))
    return "\n\n".join(parts)


def _fragility_dict(audit: "Audit", fragility: Fragility) -> dict[str, Any]:
    return {
        "conclusion": " ".join(_fragility_sentences(audit, fragility)),
        "winners": fragility.winners,
        "resamples": fragility.resamples,
        "change_rate": fragility.change_rate,
        "tie_rate": fragility.tie_rate,
        "fewest_drops": fragility.fewest_drops,
        "winners_without_redundant": audit.winners_without_redundant,
        "learners": json_records(fragility.learners.reset_index()),
        "unscored": list(audit.unscored),
        "unmeasured": list(audit.unmeasured),
        "comparison": fragility.comparison.to_dict(),
    }


def as_dict(audit: "Audit") -> dict[str, Any]:
    tables = ("datasets", "ranges", "regions", "gaps")
    return {
        "coverage": audit.coverage,
        "cautions": cautions(audit.datasets),
        **{name: json_records(getattr(audit, name).reset_index()) for name in tables},
        "fragility": _fragility_dict(audit, audit.fragility) if audit.fragility else None,
    }
