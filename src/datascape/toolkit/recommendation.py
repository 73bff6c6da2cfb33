"""`datascape.recommend`: which learner to use on a data set."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.elimination import FOLDS, OUT_OF_TIME
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import direction
from datascape.evaluation.race import Race, race
from datascape.io.dataset import Dataset
from datascape.learners.pipelines import pipeline_source
from datascape.learners.registry import MODERN
from datascape.measures.inputs import require_two_classes
from datascape.reports.blocks import Paragraph, Section, Table, Verbatim
from datascape.reports.report import Report
from datascape.reports.text import counted
from datascape.toolkit.common import saved
from datascape.toolkit.loading import load

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Classes are skewed from this ratio of the largest to the smallest.
SKEWED = 3
# Accuracy flatters a learner if it lies so far above its balanced accuracy.
FLATTERY = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation(Report):
    """The learner to use, and the `race` that picked it. `code` builds `estimator`, as `model`."""

    dataset: Dataset
    race: Race
    budget: float
    code: str

    @property
    def learner(self) -> str:
        return self.race.learner

    @property
    def estimator(self) -> Any:
        """That learner, unfitted, behind the steps that prepare `X` as it was given."""
        names: dict[str, Any] = {}
        exec(self.code, names)  # so that the object and its printed source cannot differ
        return names["model"]

    @property
    def cautions(self) -> list[str]:
        return list(self._cautions())

    def plot(self, path: str | Path | None = None) -> "Figure":
        """Each learner's lead, and the pick's score by its training rows; saved if a path is given."""
        from datascape.plots.race import race_panels

        return saved(race_panels(self.race), path)

    def sections(self) -> list[Section]:
        race, said = self.race, [*self._answer(), *(f"Caution: {each}." for each in self.cautions)]
        values: dict[str, Any] = {
            "dataset": self.dataset.name,
            "metric": race.metric,
            "learner": race.learner,
        }
        values["cautions"] = self.cautions
        values["race"] = {
            **{name: getattr(race, name) for name in ("majority", "finished", "tied", "more_rows_help")},
            "expected": race.expected._asdict(),
            "gain": race.gain._asdict(),
            "curve": race.curve.to_frame(),
            "standings": race.standings,
            "budget": self.budget,
            "code": self.code,
        }
        return [
            Section("", *said, values=values),
            self._standings(),
            Section("In scikit-learn", Verbatim(self.code)),
        ]

    def _answer(self) -> Iterator[str]:
        race, pick = self.race, f"{self.dataset.name}: use {self.learner}."
        if race.curve.empty:
            yield pick
            return
        value, low, high = race.expected
        beaten = all(direction(race.metric) * (end - race.majority) > 0 for end in (low, high))
        yield (
            f"{pick} Expect {race.metric} of {value:.3f} on new rows (95% interval {low:.3f} to {high:.3f}, "
            f"allowing for its having been picked). The majority rule has {race.majority:.3f}"
            f"{'' if beaten else f', which {race.learner} does not clearly beat'}."
        )
        if (trained := race.standings["trained"].iloc[0]) < len(self.dataset) / 2:
            yield f"That is after training on a sample of {trained:,} rows; all of them may do better."
        if race.tied:
            yield f"These rows cannot tell it apart from {listing(race.tied)}."
        else:
            yield f"It beat the {counted(race.standings['score'].count() - 1, 'other learner')} with a score."
        if race.more_rows_help is None:
            yield "The race did not get to see whether more rows would help."
            return
        answer = "More rows would probably help" if race.more_rows_help else "More rows show no clear gain"
        yield (
            f"{answer}: going from {race.curve.index[-2]:,} to {race.curve.index[-1]:,} training rows gained "
            f"{race.gain.value:.3f} ({race.gain.low:.3f} to {race.gain.high:.3f})."
        )

    def _cautions(self) -> Iterator[str]:
        race, table, pick = self.race, self.race.standings, self.race.standings.iloc[0]
        if not pick["tested"]:
            yield f"no fit ended within {self.budget:g} s, so {self.learner} is picked by its record alone"
        elif not race.finished:
            slow = listing(table.index[table["status"] == OUT_OF_TIME])
            yield (
                f"the race did not finish within {self.budget:g} s ({slow} ran out of time), "
                "so another run, or a larger budget, may pick differently"
            )
        sizes = self.dataset.y.cat.remove_unused_categories().value_counts()
        if sizes.min() < FOLDS:
            yield f"a class has only {counted(sizes.min(), 'row')}, too few to trust a score that rests on it"
        skewed = sizes.max() >= SKEWED * sizes.min()
        if race.metric == "accuracy" and skewed and pick["score"] - pick["balanced_accuracy"] > FLATTERY:
            yield (
                f"accuracy misleads on these skewed classes: the majority rule has {race.majority:.3f}, and "
                f"{race.learner}'s balanced accuracy is only {pick['balanced_accuracy']:.3f}; "
                "consider the metric balanced_accuracy"
            )
        for name, error in table["error"].dropna().items():
            yield f"{name} failed: {error}"

    def _standings(self) -> Section:
        race, rivals = self.race, self.race.standings.iloc[1:].dropna(subset="low")
        intervals = rivals["low"].map("{:+.3f} to ".format) + rivals["high"].map("{:+.3f}".format)
        columns = {
            "learner": ("Learner", ""),
            "score": (race.metric, ".3f"),
            **({} if race.metric == "balanced_accuracy" else {"balanced_accuracy": ("Balanced", ".3f")}),
            "lead": ("Lead", "+.3f"),
            "interval": ("95% interval", "s"),
            "trained": ("Trained", ",d"),
            "tested": ("Tested", ",d"),
            "status": ("Status", ""),
        }
        legend = Paragraph(
            f"The race finished within its {self.budget:g} s, so the same seed gives the same pick."
            * race.finished,
            "Balanced is balanced accuracy." * ("balanced_accuracy" in columns),
            f"A lead is over {race.learner}, with the same training and test rows. A learner is dropped once",
            "it is unlikely to win by enough to matter.",
        )
        table = race.standings.assign(lead=rivals["lead"], interval=intervals)
        return Section("Race", legend, Table(table, columns))


def recommend(
    X: Any,
    y: Any = None,
    budget: float = 30,
    *,
    metric: str = "accuracy",
    jobs: int | None = None,
    random_state: int = 0,
) -> Recommendation:
    """Race the eight modern baselines on the data for at most `budget` seconds, and pick one by `metric`.

    Give attributes and classes as for `measure`, or else one `Dataset` or file.
    `jobs` defaults to every core. A `DatascapeWarning` says when the answer may mislead.
    """
    if not (isinstance(budget, Real) and budget > 0):
        raise DatascapeError(
            f"the budget must be a number of seconds above 0, not {budget!r}: learners are picked by fitting"
        )
    require_count("random_state", random_state, 0)
    dataset = load(X, y)
    require_two_classes(dataset)
    with Engine(jobs) as engine:
        raced = race(engine, dataset, metric, random_state, time.monotonic() + 0.97 * budget)
    code = pipeline_source(MODERN[raced.learner], dataset, dataset.X if y is None else X, random_state)
    result = Recommendation(dataset, raced, budget, code)
    for caution in result.cautions:
        warn(f"{dataset.name}: {caution}")
    return result
