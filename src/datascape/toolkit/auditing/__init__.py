"""`datascape.audit`: what a test bed covers, and how fragile a conclusion drawn from it is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.io.source import stem
from datascape.run.atlas import PARTS
from datascape.run.folder import REAL, Run
from datascape.run.packaged import chosen_run
from datascape.stats.fragility import best_ranked, fragility
from datascape.toolkit.auditing.empty_cells import region_names
from datascape.toolkit.auditing.report import REDUNDANT_WITHIN, Audit
from datascape.toolkit.common import locate
from datascape.toolkit.comparison import Comparison, compare
from datascape.toolkit.duplicates import Rows, same_rows
from datascape.toolkit.loading import load_all
from datascape.toolkit.measuring import without_units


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
    `fill_from` names what may fill empty cells: the sets of the "landscape", or the "designed" problems.
    """
    if fill_from not in ("landscape", "designed"):
        raise DatascapeError(f"fill_from must be landscape or designed, not {fill_from!r}")
    require_count("resamples", resamples)
    require_count("random_state", random_state, 0)
    comparison = scores if scores is None or isinstance(scores, Comparison) else compare(scores)
    run = chosen_run(run)
    parts, rows, unrelated = [], {}, set()
    for dataset in map(without_units, load_all(datasets)):
        parts.append(locate(dataset, run))
        rows[dataset.name] = Rows.of(dataset)
        unrelated |= {dataset.name} if dataset.source in PARTS else set()
    result = Audit(_with_neighbours(pd.concat(parts), rows, run, unrelated), run, fill_from)
    return result if comparison is None else with_scores(result, comparison, resamples, random_state)


def _with_neighbours(
    datasets: pd.DataFrame, rows: Mapping[str, Rows], run: Run, unrelated: set[str]
) -> pd.DataFrame:
    """Adds each one's region, its nearest real problem, and the earlier data set that it repeats, if any.

    It repeats one that has the `same_rows`, or else one that is kept and has nearly the same measures.
    The `unrelated` are the atlas's, which are known to share no rows unless they are one problem.
    """
    real = run.map.distances(datasets, run.collection(REAL))
    kept: list[str] = []
    twins, shared = {}, []
    for place, (name, distances) in enumerate(run.map.distances(datasets, datasets).iterrows()):
        earlier = [
            each
            for each in dict.fromkeys([*kept, *datasets.index[:place]])
            if not (unrelated >= {each, name} and distances[each] > 0)
        ]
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


def with_scores(
    audit: Audit, comparison: Comparison, resamples: int = 10_000, random_state: int = 0
) -> Audit:
    """The audit with each data set's winner, and how fragile the overall one is."""
    ranks, datasets = comparison.ranks_by_dataset, audit.datasets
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
    winner = best.idxmax(axis=1).where(best.sum(axis=1) == 1, "(tie)")
    datasets = datasets.assign(winner=[winner.get(names.get(name)) for name in datasets.index])
    family = pd.Series(comparison.family_codes, ranks.index)
    for name, twin in datasets.loc[datasets["same_rows"], "repeats"].items():
        if names.get(name) in family and names.get(twin) in family:
            family = family.replace(family[names[name]], family[names[twin]])
    found = fragility(comparison, resamples, random_state, pd.factorize(family)[0])
    return Audit(datasets, audit.run, audit.fill_from, found, unscored, unmeasured, winners)
