"""`datascape.recommend`: which learner to try first on a data set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.competence.recommender import (
    FEWEST_FAMILIES,
    NEIGHBOURS,
    TrackRecord,
    nearest_problems,
    regrets,
    track_record,
)
from datascape.generation.api import load_source
from datascape.io.dataset import Dataset
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports import recommendation as recommendation_report
from datascape.reports.text import figures
from datascape.run.folder import REAL, Run
from datascape.run.map import undefined_measures
from datascape.run.mean_scores import direction, learners_on, score_table
from datascape.run.packaged import chosen_run
from datascape.sampling.projection import AXES
from datascape.toolkit.common import knows_only_two_classes, locate, saved

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Data are unfamiliar if they lie further from all known problems than this share of the real ones do.
FAMILIAR = 0.95


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation:
    """A run's learners in the order in which to try them. `print` it for a report.

    problem: the data set's size, measures and place on the map.
    ranking: by learner, best first, its mean `regret` on the neighbours and on how many it is `best`.
    neighbours: the nearest known problems: collection, family, distance, pc1, pc2, each learner's score.
    cautions: the ways in which the data lie outside what is known.
    track_record: how such recommendations fare on families that are held out.
    """

    problem: pd.Series
    metric: str
    ranking: pd.DataFrame
    neighbours: pd.DataFrame
    cautions: list[str]
    track_record: TrackRecord
    run: Run

    @property
    def learner(self) -> str:
        return str(self.ranking.index[0])

    @property
    def verdict(self) -> str:
        """Whether such advice beats always choosing one learner."""
        record = self.track_record
        baseline = f"always choosing the best single learner ({record.best_single})"
        if record.families < FEWEST_FAMILIES:
            return (
                f"The run has {record.families} families of real problems, too few to show whether this "
                f"ranking beats {baseline}."
            )
        if record.beats_baseline:
            return f"On held-out problems, this ranking beats {baseline}."
        beat = "significantly beat" if record.regret < record.baseline_regret else "beat"
        return f"On held-out problems, this ranking does NOT {beat} {baseline}, so try that one in any case."

    def plot(self, path: str | Path | None = None) -> "Figure":
        """The data set among its neighbours, and each learner's regret on them; saved if a path is given."""
        from datascape.plots.recommendation import recommendation_map

        regret = regrets(direction(self.metric) * self.neighbours[self.ranking.index])
        figure = recommendation_map(
            self.run.map.grid,
            self.run.map.spots,
            self.problem,
            self.neighbours,
            regret,
            self.metric,
            self.verdict,
        )
        return saved(figure, path)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON."""
        return recommendation_report.as_dict(self)

    def _repr_html_(self) -> str:
        return recommendation_report.as_html(self)

    def __repr__(self) -> str:
        return recommendation_report.as_text(self)


def recommend(
    X: Any, y: Any = None, *, metric: str = "accuracy", run: str | Path | Run | None = None
) -> Recommendation:
    """Rank a run's learners by their `metric` on the known problems of most similar complexity.

    Give attributes and classes as for `measure`, or else one `Dataset` or file. No learner is run. A
    `DatascapeWarning` says when the data lie outside what is known. `run` is a results folder, in
    place of the packaged thesis run with its eight learners.
    """
    if isinstance(X, Dataset | str | Path) != (y is None):
        raise DatascapeError("give the attributes X and the classes y, or else one Dataset or file")
    run = chosen_run(run)
    known, scores, record = _knowledge(run, metric)
    located = locate(load_source(X if y is None else (X, y)), run)
    problem = located.astype(object).iloc[0]
    nearest = nearest_problems(run.map.distances(located, known).iloc[0], known["family"])
    regret = regrets(direction(metric) * scores.loc[nearest.index])
    ranking = pd.DataFrame({"regret": regret.mean(), "best": (regret == 0).sum()})
    neighbours = known.loc[nearest.index, ["collection", "family", *AXES]].assign(distance=nearest)
    cautions = list(_cautions(problem, known, nearest, record, run))
    for caution in cautions:
        warn(f"{problem.name}: {caution}")
    ranking = ranking.sort_values("regret", kind="stable")
    return Recommendation(problem, metric, ranking, neighbours.join(scores), cautions, record, run)


@lru_cache(maxsize=8)
def _knowledge(run: Run, metric: str) -> tuple[pd.DataFrame, pd.DataFrame, TrackRecord]:
    """The problems on which all the learners have a score, those scores, and the held-out record."""
    scores = score_table(run, run.collection(REAL, "S1").index, learners_on(run, REAL), metric).dropna()
    known = run.problems.loc[scores.index]
    if known.loc[known["collection"] == REAL, "family"].nunique() < 2:
        raise DatascapeError(
            f"{run.folder} is too small to recommend from: that takes real problems of two families, "
            f"with the {metric} of every learner"
        )
    distances = run.map.distances(known[known["collection"] == REAL], known)
    return known, scores, track_record(distances, regrets(direction(metric) * scores), known["family"])


def _cautions(
    problem: pd.Series, known: pd.DataFrame, nearest: pd.Series, record: TrackRecord, run: Run
) -> Iterator[str]:
    distance, usual = nearest.iloc[0], record.problems["distance"].quantile(FAMILIAR)
    if len(nearest) < NEIGHBOURS:
        yield f"the run is too small for {NEIGHBOURS} neighbours: it knows {len(nearest)} families"
    if distance > usual:
        yield (
            f"it is unlike anything known: the nearest problem lies at {distance:.2f}, while "
            f"{FAMILIAR:.0%} of the {run.real_name} problems have one of another family within {usual:.2f}"
        )
    if problem["classes"] > 2 and knows_only_two_classes(run):
        yield f"it has {problem['classes']} classes, and every known problem has two"
    beyond = [
        f"{name} {figures(problem[name])} (known: {figures(values.min())} to {figures(values.max())})"
        for name, values in known[["rows", "attributes", *THESIS_MEASURES]].items()
        if problem[name] < values.min() - 1e-9 or problem[name] > values.max() + 1e-9
    ]
    if beyond:
        yield f"it lies outside the range of the known problems in {', '.join(beyond)}"
    if undefined := undefined_measures(problem):
        yield f"it was matched without {', '.join(undefined)}, for lack of a value"
