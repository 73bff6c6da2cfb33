"""`datascape.profile`: the work behind the page, and its share of the budget."""

from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.datasets.structure import with_structure
from datascape.evaluation import checks
from datascape.evaluation.engine import Engine
from datascape.evaluation.importance import permutations
from datascape.io.dataset import Dataset
from datascape.learners._preparation import MOST_FEATURES
from datascape.learners.table import Schema
from datascape.measures.inputs import require_two_classes
from datascape.toolkit.loading import load
from datascape.toolkit.profiling import drift, faults, placement, rows, scores
from datascape.toolkit.profiling.result import Profile
from datascape.toolkit.recommendation import race_baselines, reading_arguments, require_budget

_SECONDS_TO_START, _SECONDS_TO_DRAW, _CELLS_A_SECOND = 8, 1.5, 4000


def profile(
    X: Any,
    y: Any = None,
    against: Any = None,
    budget: float = 30,
    out: str | Path | None = None,
    *,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    keep: Any = (),
    jobs: int | None = None,
    random_state: int = 0,
    started: float | None = None,
) -> Profile:
    """What is wrong with a table, what score to expect, how and where it is hard, and what would help.

    It takes `X, y`, a `Dataset` or a file, and the options of `recommend`.

    against: later rows, as a file or a frame. Their classes, if known, are in a column named as `y` is.
    budget: about the most seconds that it may take, or `inf`. It also sets the sizes of samples.
    out: an .html file to write the page to.
    started: the `time.monotonic()` from which the budget runs, if not now.
    """
    start, seed = started or monotonic(), random_state
    require_budget(budget)
    engine = Engine(0 if jobs is None and budget < 20 else jobs)  # workers take seconds to start
    require_count("random_state", seed, 0)
    if out is not None and not str(out).lower().endswith(".html"):
        raise DatascapeError(f"{out}: the page's name must end in .html")
    loaded = load(X, y, groups=groups, time=time, independent=independent, keep=keep)
    require_two_classes(loaded)
    dataset, given = with_structure(loaded), loaded.X if y is None else X
    later = None if against is None else drift.read_later(against, dataset)
    measured, sizes, changes = placement.described(dataset, seed), sample_sizes(dataset, budget), []

    # If a large file, or a first compilation, has spent most of the budget, the learners get it anew.
    spent = (begin := monotonic()) - start
    anew = spent > max(0.6 * budget, _SECONDS_TO_START)
    seconds = budget if anew else max(budget - spent - _SECONDS_TO_DRAW, 0.4 * budget)
    racing = float(f"{seconds * (0.8 if later is None else 0.65):.2g}")
    later_end, forest_end, end = begin + seconds * np.array([0.8, 0.9, 1.05])
    quick = (dataset.X.size + 20_000) * dataset.y.nunique() > _CELLS_A_SECOND * budget
    with engine:
        advice = race_baselines(
            engine, loaded, dataset, given, seed, racing, begin + racing, None, True, quick
        )
        race, found, engine.time_limit = advice.race, [*advice.findings], None
        if later is not None:
            changes.append(drift.score_drift(engine, dataset, later, race, seed, later_end))
            changes.insert(0, drift.column_drift(dataset, later, sizes[1], seed, later_end))
            found += [finding for each in changes for finding in each.values.pop("findings", ())]
        importance = permutations(dataset, sizes[1], seed, forest_end)
        scored = rows.scored_rows(engine, dataset, _index(dataset, given), sizes, seed, end)
    if scored:
        found += checks.wrong_labels(scored.sample, np.flatnonzero(scored.table["suspect"]))
    found.sort(key=lambda finding: list(checks.CHECKS).index(finding.kind))
    has_signal = scored.has_signal if scored else None
    is_noise = not (race.beats_majority or has_signal or race.curve.empty)
    answers = [
        faults.summary_section(dataset),
        faults.faults_section(found, advice, scored),
        scores.scores_section(advice, has_signal),
        placement.placement_section(measured, dataset, race.metric, is_noise),
        rows.where_section(dataset, race, importance, scored, is_noise),
        scores.curve_section(race, len(dataset)),
    ]
    advice = replace(advice, reading=reading_arguments(X, groups, time, keep))
    result = Profile(found, advice, scored.table if scored else None, answers + changes)
    if out is not None:
        write_text(result.to_html(), out)
    return result


def sample_sizes(dataset: Dataset, budget: float) -> tuple[int, int]:
    """The most rows to score, and to train on, outside the race. The clock and the cores have no say."""
    width, classes = Schema.of(dataset.X).levels.clip(1, MOST_FEATURES).sum(), dataset.y.nunique()
    scored = min(20_000, 100_000 / classes, 2e6 / width)
    trained = min(scored, 2500 * (30 / max(width, 15)) ** 0.5)
    most = [max(round(min(rows * budget / 30, 1e9), -2), 300, 5 * classes) for rows in (scored, trained)]
    return int(most[0]), int(most[1])


def _index(dataset: Dataset, given: Any) -> pd.Index:
    """What the user knows each row by."""
    if dataset.lines is not None:
        return pd.Index(dataset.lines, name="line")
    index = given.index if isinstance(given, pd.DataFrame) else pd.RangeIndex(len(dataset))
    return (index if index.dtype.kind in "iu" else index.to_flat_index().map(str)).rename("row")
