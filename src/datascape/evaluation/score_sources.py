"""From what a user passes to `Scores`. Only a user's own table meets the reader that guesses."""

import json
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.scores import SCORE_KEYS, Scores
from datascape.io.reading import read_table
from datascape.io.run_format import RECORD, is_run, migrated, read_record
from datascape.io.scores.headers import lower_is_better as is_named_as_loss
from datascape.io.scores.layout import Choices, long_scores
from datascape.io.scores.metrics import choose_metric, direction
from datascape.io.source import naming
from datascape.io.tables import reading_whole

ScoreSource: TypeAlias = Scores | pd.DataFrame | str | PathLike


def as_scores(
    source: ScoreSource, choices: Choices | None = None, lower_is_better: bool | None = None, **reading: Any
) -> Scores:
    """The part of `source` that `choices` picks, with the metric to compare and its direction.

    `source` is a `Scores`, a frame, a file, or a run's or a benchmark's folder. `reading` is for a file.
    """
    choices = choices or Choices()
    if not isinstance(source, ScoreSource):
        raise DatascapeError(f"scores must be a pandas DataFrame or a path, not {type(source).__name__}")
    if isinstance(source, str | PathLike):
        path = Path(source)
        file = path / "scores.parquet" if path.is_dir() else path
        table = migrated(read_table(file, **reading), file)
        record = read_record(path) if is_run(path) else _provenance(path)
        with naming(path):
            return _of_file(table, record, choices, lower_is_better, path.stem)
    if reading:
        raise TypeError(f"there is no argument {next(iter(reading))!r} for scores that are not in a file")
    if isinstance(source, pd.DataFrame):
        return _of_table(source, choices, lower_is_better)
    metrics = list(source.scores.columns.drop([*SCORE_KEYS, "error"]))
    metric = choose_metric(metrics, choices.metric or (source.metric if source.metric in metrics else None))
    scores = replace(source, metric=metric)
    if choices.where or choices.dataset_column or choices.learner_column or choices.fold_column:
        lower = metric in source.losses if lower_is_better is None else lower_is_better
        rearranged = _of_table(source.scores, replace(choices, metric=metric), lower)
        return replace(rearranged, families=source.families, control=source.control)
    scores = scores.select(choices.learners, choices.exclude, choices.protocol)
    return scores if lower_is_better is None else _directed(scores, lower_is_better, "as given")


def _directed(scores: Scores, lower_is_better: bool, grounds: str) -> Scores:
    losses = scores.losses | {scores.metric} if lower_is_better else scores.losses - {scores.metric}
    return replace(scores, losses=losses, taken={**scores.taken, "direction": grounds})


def _provenance(folder: Path) -> dict[str, Any]:
    if not (path := folder / RECORD).is_file():
        return {}
    with reading_whole(path):
        return dict(json.loads(path.read_text(encoding="utf-8")))


def _of_file(
    fits: pd.DataFrame, record: dict[str, Any], choices: Choices, lower_is_better: bool | None, name: str
) -> Scores:
    stated = record.get("config", {}).get("statistics", {})
    if "metric" not in stated or not {*SCORE_KEYS, "error"} <= set(fits):
        return _of_table(fits, choices, lower_is_better, name)
    losses = frozenset(stated.get("losses", filter(is_named_as_loss, fits)))
    scores = Scores(fits, losses, record.get("families", {}), stated["metric"], stated.get("control"))
    return as_scores(scores, choices, lower_is_better)


def _of_table(table: pd.DataFrame, choices: Choices, lower_is_better: bool | None, file: str = "") -> Scores:
    found = long_scores(table, choices)
    # The metric's own name may be that of another column, such as "error".
    fits = found.rows.rename(columns={"repetition": "fold", "reason": "error"})
    fits = fits.assign(protocol=found.protocol or "", repeat=0).astype({"dataset": str, "learner": str})
    scores = Scores(fits, metric="score", taken=found.taken | {"metric": found.metric or ""})
    scores = scores.select(choices.learners, choices.exclude)
    for row in scores.fits.dropna(subset="fault").head(1).itertuples():
        raise DatascapeError(f"learner {row.learner!r} on data set {row.dataset!r}: {row.fault}")
    if scores.fits.empty:
        raise DatascapeError("no learner has scores")
    scores = replace(scores, fits=scores.fits[[*SCORE_KEYS, "score", "error"]])

    means = scores.fits.groupby(["dataset", "learner"], sort=False)["score"].mean().unstack(sort=False)
    _question_spellings(means.columns)
    _question_spellings(means.index)
    shares, large = means.max() <= 1, means.median() > 10
    if shares.any() and large.any() and not is_named_as_loss(found.metric or ""):
        percent, share = listing(means.columns[large]), listing(means.columns[shares])
        warn(f"the scores of {percent} look like percentages, and those of {share} like shares of 1")
    if lower_is_better is None:
        return _directed(scores, *direction(found.metric, means, file))
    return _directed(scores, lower_is_better, "as given")


def _question_spellings(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        first = seen.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if first != name:
            warn(f"{first!r} and {name!r} count as two names; if they are one, spell them alike")
            return
