"""`datascape.recommend`: which learner to use on a data set."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.messages import warn
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import direction
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.race import Race, race
from datascape.generation.sampling.projection import AXES
from datascape.io.dataset import Dataset
from datascape.learners.pipelines import Call, pipeline
from datascape.learners.registry import MODERN, LearnerSpec
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports import race as race_report
from datascape.reports import recommendation as recommendation_report
from datascape.reports.text import figures
from datascape.run.folder import REAL, Run
from datascape.run.map import undefined_measures
from datascape.run.mean_scores import learners_on, score_table
from datascape.run.packaged import chosen_run
from datascape.run.studies import Study
from datascape.toolkit.common import knows_only_two_classes, locate, saved
from datascape.toolkit.loading import load
from datascape.toolkit.recommender import (
    FEWEST_FAMILIES,
    NEIGHBOURS,
    TrackRecord,
    nearest_problems,
    regrets,
    track_record,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Data are unfamiliar if they lie further from all known problems than this share of the real ones do.
FAMILIAR = 0.95
# The most rows, and cells, on which the measures are taken when there is a budget to keep.
MEASURED_ROWS, MEASURED_CELLS = 5000, 500_000


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation:
    """The learner to use, and why. `print` it for a report.

    race: how the modern baselines fared on the data; None with a `budget` of 0.
    problem: the data set's size, measures and place on the map.
    ranking: the run's learners, best first: mean `regret` on the neighbours, and on how many each is `best`.
    neighbours: the nearest known problems: collection, family, distance, pc1, pc2, each learner's score.
    cautions: what may mislead in the race, then the ways in which the data lie outside what is known.
    track_record: how such rankings fare on families that are held out.
    """

    problem: pd.Series
    metric: str
    ranking: pd.DataFrame
    neighbours: pd.DataFrame
    cautions: list[str]
    track_record: TrackRecord
    run: Run
    race: Race | None
    budget: float
    _dataset: Dataset
    _given: Any
    _seed: int

    @property
    def learner(self) -> str:
        """The race's pick, or without a race the first in the ranking."""
        return self.race.learner if self.race else str(self.ranking.index[0])

    @property
    def estimator(self) -> Any:
        """That learner, unfitted, behind the steps that prepare `X` as it was given."""
        return self._pipeline().build()

    @property
    def code(self) -> str:
        """The lines of Python that build `estimator`, as `model`."""
        return self._pipeline().source()

    def _pipeline(self) -> Call:
        name = self.learner
        if self.race:
            spec = MODERN[name]
        else:
            spec = LearnerSpec.from_config(name, Study("", self.run.config).settings_of([name])[name])
        return pipeline(spec, self._dataset, self._given, self._seed)

    @property
    def verdict(self) -> str:
        """Whether the ranking, which fits nothing, beats always choosing one learner."""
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
        """The race, or without one the data set among its neighbours; saved if a path is given."""
        from datascape.plots.recommendation import race_panels, recommendation_map

        if (raced := self.race) and len(raced.curve):
            figure = race_panels(
                raced.standings, raced.tied, raced.curve, raced.expected, raced.majority, self.metric
            )
            return saved(figure, path)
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
        return recommendation_report.as_dict(self) | {"race": self.race and race_report.as_dict(self)}

    def _repr_html_(self) -> str:
        return (race_report if self.race else recommendation_report).as_html(self)

    def __repr__(self) -> str:
        return (race_report if self.race else recommendation_report).as_text(self)


def recommend(
    X: Any,
    y: Any = None,
    budget: float = 30,
    *,
    metric: str = "accuracy",
    run: str | Path | Run | None = None,
    jobs: int | None = None,
    random_state: int = 0,
) -> Recommendation:
    """Race the eight modern baselines on the data for at most `budget` seconds, and pick one by `metric`.

    Give attributes and classes as for `measure`, or else one `Dataset` or file.
    With `budget=0` nothing is fitted: a run's learners are ranked on the known problems of most similar
    complexity. `run` is a results folder, in place of the packaged thesis run with its eight learners.
    `jobs` defaults to every core. A `DatascapeWarning` says when the answer may mislead.
    """
    if isinstance(X, Dataset | str | Path) != (y is None):
        raise DatascapeError("give the attributes X and the classes y, or else one Dataset or file")
    if not (isinstance(budget, Real) and budget >= 0):
        raise DatascapeError(f"the budget must be a number of seconds, 0 or more, not {budget!r}")
    require_count("random_state", random_state, 0)
    engine, run = Engine(jobs), chosen_run(run)
    start = time.monotonic()
    dataset = load(X, y)
    known, scores, record = _knowledge(run, metric)
    rows = min(MEASURED_ROWS, MEASURED_CELLS // dataset.X.shape[1]) if budget else len(dataset)
    measured = Protocol().capped(dataset, max(rows, 50, 2 * dataset.y.nunique()), random_state)
    # How the measures fill gaps, say, has no bearing on a race.
    with warnings.catch_warnings(action="ignore" if budget else None, category=DatascapeWarning):
        located = locate(measured, run).assign(rows=len(dataset))
    problem = located.astype(object).iloc[0]
    nearest = nearest_problems(run.map.distances(located, known).iloc[0], known["family"])
    regret = regrets(direction(metric) * scores.loc[nearest.index])
    ranking = pd.DataFrame({"regret": regret.mean(), "best": (regret == 0).sum()})
    neighbours = known.loc[nearest.index, ["collection", "family", *AXES]].assign(distance=nearest)
    cautions = list(_cautions(problem, known, nearest, record, run))
    if len(measured) < len(dataset):
        cautions.append(f"its measures were taken on a sample of {len(measured):,} rows")
    raced, pressing = None, cautions
    if budget:
        # The first measurement on a machine compiles, which must not cost the race its time.
        left = max(start + budget - time.monotonic(), 0.8 * budget)
        with engine:
            raced = race(engine, dataset, metric, random_state, time.monotonic() + 0.97 * left)
        pressing = list(race_report.cautions(raced, metric, budget))
        cautions = pressing + cautions
    for caution in pressing:
        warn(f"{problem.name}: {caution}")
    ranking, neighbours = ranking.sort_values("regret", kind="stable"), neighbours.join(scores)
    given = dataset.X if y is None else X
    return Recommendation(
        problem,
        metric,
        ranking,
        neighbours,
        cautions,
        record,
        run,
        raced,
        budget,
        dataset,
        given,
        random_state,
    )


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
