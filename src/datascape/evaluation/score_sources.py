"""From what a user passes to `Scores`. Only a user's own table meets the reader that guesses."""

import json
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.metrics import LOWER_IS_BETTER, METRICS
from datascape.evaluation.scores import SCORE_KEYS, Scores
from datascape.io.frames import as_pandas
from datascape.io.reading import read_table
from datascape.io.run_format import RECORD, is_run, migrated, read_record
from datascape.io.scores.headers import lower_is_better as is_named_as_loss
from datascape.io.scores.layout import Choices, long_scores
from datascape.io.scores.metrics import choose_metric, direction
from datascape.io.source import naming
from datascape.io.tables import load_table, reading_whole

ScoreSource: TypeAlias = Scores | pd.DataFrame | str | PathLike


def as_scores(
    source: ScoreSource, choices: Choices | None = None, lower_is_better: bool | None = None, **reading: Any
) -> Scores:
    """The part of `source` that `choices` picks, with the metric to compare and its direction.

    `source` is a `Scores`, a frame, a file, or a run's or a benchmark's folder. `reading` is for a file.
    """
    source, choices = as_pandas(source), choices or Choices()
    if not isinstance(source, ScoreSource):
        raise DatascapeError(f"scores must be a data frame or a path, not {type(source).__name__}")
    if isinstance(source, str | PathLike):
        path = Path(source)
        file = path / "scores.parquet" if path.is_dir() else path
        table = migrated(read_table(file, **reading), file)
        record = _record(file.parent) if file.name == "scores.parquet" else {}
        with naming(path):
            if "config" not in record or not _has_fits(table):
                return _of_table(table, choices, lower_is_better, path.stem)
            return _of_folder(table, record, choices, lower_is_better)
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
        majority = {rearranged.metric: source.majority.get(metric, {})}
        return replace(rearranged, families=source.families, control=source.control, majority=majority)
    scores = scores.select(choices.learners, choices.exclude, choices.protocol)
    return scores if lower_is_better is None else _directed(scores, lower_is_better, "as given")


def _directed(scores: Scores, lower_is_better: bool, grounds: str) -> Scores:
    losses = scores.losses | {scores.metric} if lower_is_better else scores.losses - {scores.metric}
    return replace(scores, losses=losses, taken={**scores.taken, "direction": grounds})


def _has_fits(table: pd.DataFrame) -> bool:
    return {*SCORE_KEYS, "error"} <= set(table)


def _record(folder: Path) -> dict[str, Any]:
    """How the scores in a folder were made. A run has its families in its tables."""
    if is_run(folder):
        families: dict[str, str] = {}
        for name, columns in (
            ("landscape.parquet", ["id", "seed"]),
            ("measures/uci.csv", ["dataset", "family"]),
        ):
            if (folder / name).is_file():
                families.update(load_table(folder / name)[columns].astype(str).to_numpy())
        return read_record(folder) | {"families": families}
    if not (path := folder / RECORD).is_file():
        return {}
    with reading_whole(path):
        return dict(json.loads(path.read_text(encoding="utf-8")))


def _of_folder(
    fits: pd.DataFrame, record: dict[str, Any], choices: Choices, lower_is_better: bool | None
) -> Scores:
    stated = record["config"].get("statistics", {})
    stored = Scores(
        fits,
        losses=frozenset(stated.get("losses", LOWER_IS_BETTER)),
        families=record.get("families", {}),
        metric=stated.get("metric", "accuracy"),
        control=record["config"]["learners"][0]
        if record.get("kind") == "benchmark"
        else stated.get("control"),
        majority=record.get("majority", {}),
    )
    scores = as_scores(stored, choices, lower_is_better)
    if lower_is_better is None and "losses" not in stated and (name := scores.name) not in METRICS:
        # A user's scorer, whose direction the folder does not record.
        return _directed(scores, *direction(name, scores.means(scores.metric), ""))
    return scores


def _of_table(table: pd.DataFrame, choices: Choices, lower_is_better: bool | None, file: str = "") -> Scores:
    found = long_scores(table, choices)
    # The metric's own name may be that of another column, such as "error".
    fits = found.rows.rename(columns={"repetition": "fold", "reason": "error"})
    fits = fits.assign(protocol=found.protocol or "", repeat=0).astype({"dataset": str, "learner": str})
    fits = fits.reset_index(drop=True)
    fits["learner"] = _spelt_alike(fits, "learner", "dataset")
    fits["dataset"] = _spelt_alike(fits, "dataset", "learner")
    scores = Scores(fits, metric="score", taken=found.taken | {"metric": found.metric or ""})
    scores = scores.select(choices.learners, choices.exclude)
    for row in scores.fits.dropna(subset="fault").head(1).itertuples():
        raise DatascapeError(f"learner {row.learner!r} on data set {row.dataset!r}: {row.fault}")
    if scores.fits.empty:
        raise DatascapeError("no learner has scores")
    scores = replace(scores, fits=scores.fits[[*SCORE_KEYS, "score", "error"]])

    fits = _in_one_unit(scores.fits, found.metric, lower_is_better)
    # A table that records its failures lacks only what was never run.
    scores = replace(scores, fits=fits if _has_fits(table) else _with_missing_rows(fits))
    if lower_is_better is not None:
        return _directed(scores, lower_is_better, "as given")
    return _directed(scores, *direction(found.metric, fits.pivot_table("score", "dataset", "learner"), file))


def _spelt_alike(fits: pd.DataFrame, role: str, other: str) -> pd.Series:
    """Names that differ only in case are one, unless they have scores side by side."""
    names = fits[role]
    plain = names.str.normalize("NFKC").str.casefold().str.rstrip(".")
    apart = (names.groupby([plain, fits[other]]).transform("nunique") > 1).groupby(plain).transform("any")
    first = names.groupby(plain).transform("first")
    for row in names.index[names != first][:1]:
        count = "two names; if they are one, spell them alike" if apart[row] else "one name"
        warn(f"{first[row]!r} and {names[row]!r} count as {count}")
    return names.where(apart, first)


def _in_one_unit(fits: pd.DataFrame, metric: str | None, lower_is_better: bool | None) -> pd.DataFrame:
    """Where some learners' scores are percentages and the others' like scores as shares, all as shares."""
    own = fits.groupby("learner", sort=False)["score"].agg(["median", "max"]).dropna()
    percent = (own["max"] > 1) & (own["max"] <= 100)
    medians = own["median"].mask(percent, own["median"] / 100)
    mixed = percent.any() and not percent.all() and 0 < medians.max() <= min(1, 3 * medians.min())
    if not mixed or lower_is_better or is_named_as_loss(metric or ""):
        return fits
    warn(
        f"the scores of {listing(own.index[percent])} look like percentages, and those of "
        f"{listing(own.index[~percent])} like shares of 1, so the former are divided by 100"
    )
    return fits.assign(
        score=fits["score"].mask(fits["learner"].isin(own.index[percent]), fits["score"] / 100)
    )


def _with_missing_rows(fits: pd.DataFrame) -> pd.DataFrame:
    """A fit that crashes often writes no row, so a learner failed where it has none, or fewer than usual."""
    counts = pd.crosstab(fits["dataset"], fits["learner"])
    short = (counts == 0) | (counts.lt(counts.median(axis=1), axis=0) & counts.lt(counts.median()))
    missing = short.stack().loc[lambda cells: cells].index.to_frame(index=False)
    missing = missing.assign(protocol=fits["protocol"].iloc[0], repeat=0, fold=-1, error="a row is missing")
    return pd.concat([fits, missing], ignore_index=True) if len(missing) else fits
