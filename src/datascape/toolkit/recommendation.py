"""`datascape.recommend`: which learner to use on a data set."""

import time as clock
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import isnan
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.datasets.structure import with_structure
from datascape.evaluation.checks import findings, telling
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import METRICS
from datascape.evaluation.race import LINEAR, Race, baselines, race
from datascape.evaluation.race_folds import FOLDS, OUT_OF_TIME
from datascape.evaluation.skew import default_metric, skew
from datascape.io.dataset import Dataset, Finding
from datascape.learners.pipelines import pipeline_source
from datascape.measures.inputs import require_two_classes
from datascape.reports.blocks import Paragraph, Section, Table, Verbatim
from datascape.reports.report import Report
from datascape.reports.text import counted, sentence
from datascape.toolkit.common import saved
from datascape.toolkit.loading import load

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Accuracy flatters a learner if it lies so far above its balanced accuracy.
FLATTERY = 0.05
_USING_A_FILE = """import datascape
{model}

data = datascape.read({arguments})
model.fit(data.X, data.y)


def predict(path):
    \"""The class of each row of a new file, which needs no column of classes.\"""
    return model.predict(datascape.read_like(path, data{spelling}))"""


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation(Report):
    """The learner to use, and the `race` that picked it.

    notes: what was found in the data, and done about it.
    findings: those of the checks. `race.beside["without"]` is the score without the `strong` columns.
    reading: if the data came from a file, the arguments of `read`.
    """

    dataset: Dataset
    race: Race
    budget: float
    notes: list[str]
    findings: list[Finding]
    model_source: str
    reading: Mapping[str, Any] | None = None

    @property
    def learner(self) -> str:
        return self.race.learner

    @property
    def metric(self) -> str:
        return self.race.metric

    @property
    def strong(self) -> list[Any]:
        return [name for finding in telling(self.dataset, self.findings) for name in finding.columns]

    @property
    def estimator(self) -> Any:
        """That learner, unfitted, behind the steps that prepare `X` as it was given."""
        names: dict[str, Any] = {}
        exec(self.model_source, names)  # so that the object and its printed source cannot differ
        return names["model"]

    @property
    def code(self) -> str:
        """Python that builds `estimator` as `model`. For a file it also fits it, and defines `predict`."""
        if self.reading is None:
            return self.model_source
        given = {name: f"{name}={value!r}" for name, value in self.reading.items() if name != "path"}
        arguments = ", ".join([repr(str(self.reading["path"])), *given.values()])
        spelling = "".join(f", {given[name]}" for name in ("encoding", "separator") if name in given)
        return _USING_A_FILE.format(model=self.model_source, arguments=arguments, spelling=spelling)

    @property
    def cautions(self) -> list[str]:
        return list(self._cautions())

    def plot(self, path: str | Path | None = None) -> "Figure":
        """Each learner's lead, and the pick's score by its training rows; saved if a path is given."""
        from datascape.plots.race import race_panels

        return saved(race_panels(self.race), path)

    def sections(self) -> list[Section]:
        race, notes = self.race, " ".join(map(sentence, self.notes))
        said = [" ".join(self._answer()), notes, *(f"Caution: {each}." for each in self.cautions)]
        values: dict[str, Any] = {
            "dataset": self.dataset.name,
            "metric": race.metric,
            "learner": race.learner,
        }
        values |= {"notes": self.notes, "cautions": self.cautions, "strong_predictors": self.strong}
        values["race"] = {
            **{name: getattr(race, name) for name in ("majority", "finished", "tied", "more_rows_help")},
            "expected": race.expected._asdict(),
            "gain": race.gain._asdict(),
            "curve": race.curve.to_frame(),
            "standings": race.standings,
            "beside": race.beside,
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
        yield (
            f"{pick} Expect {race.metric} of {value:.3f} on new rows (95% interval {low:.3f} to {high:.3f}, "
            f"allowing for its having been picked). The majority rule has {race.majority:.3f}"
            f"{'' if race.beats_majority else f', which {race.learner} does not clearly beat'}."
        )
        yield from self._beside()
        if race.sampled:
            trained = race.standings["trained"].iloc[0]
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

    def _beside(self) -> Iterator[str]:
        scores = {
            name: "had no time to be scored" if isnan(value) else f"scores {value:.3f}"
            for name, value in self.race.beside.items()
        }
        if "shuffled" in scores:
            yield f"That keeps dependent rows apart. With the rows shuffled it {scores['shuffled']}."
        if self.strong:
            said = "; ".join(finding.message for finding in telling(self.dataset, self.findings))
            them = "it" if len(self.strong) == 1 else "them"
            without = f"{self.learner} {scores['without']}" if "without" in scores else "nothing is left"
            yield (
                f"{said[0].upper()}{said[1:]}, and without {them} {without}. "
                "Leave out what is not known before the class is."
            )

    def _cautions(self) -> Iterator[str]:
        race, table, pick = self.race, self.race.standings, self.race.standings.iloc[0]
        if not pick["tested"]:
            yield f"no fit ended within {self.budget:g} s, so {self.learner} is picked by its record alone"
        elif not race.finished:
            slow = listing(table.index[table["status"] == OUT_OF_TIME], 4)
            yield (
                f"the race did not finish within {self.budget:g} s ({slow} ran out of time), "
                "so another run, or a larger budget, may pick differently"
            )
        if (fewest := self.dataset.y.cat.remove_unused_categories().value_counts().min()) < FOLDS:
            yield f"a class has only {counted(fewest, 'row')}, too few to trust a score that rests on it"
        flattered = pick["score"] - pick["balanced_accuracy"] > FLATTERY
        if race.metric == "accuracy" and flattered and skew(self.dataset):
            yield (
                f"accuracy misleads on these skewed classes: the majority rule has {race.majority:.3f}, and "
                f"{race.learner}'s balanced accuracy is only {pick['balanced_accuracy']:.3f}; "
                "name no metric, and one that fits is used"
            )
        for name, error in table["error"].dropna().items():
            yield f"{name} failed, and ranks last: {error}"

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
            "The race finished in time, so the same seed gives the same pick." * race.finished,
            "Balanced is balanced accuracy." * ("balanced_accuracy" in columns),
            "A learner is dropped once it is unlikely to win by enough to matter. Its lead is over",
            f"{race.learner} on the same test rows, and its score is {race.learner}'s with that lead.",
        )
        table = race.standings.assign(lead=rivals["lead"], interval=intervals)
        return Section("Race", legend, Table(table, columns))


def recommend(
    X: Any,
    y: Any = None,
    budget: float = 30,
    *,
    metric: str | None = None,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    keep: Any = (),
    jobs: int | None = None,
    random_state: int = 0,
) -> Recommendation:
    """Race the installed rivals on `X, y`, a `Dataset` or a file, and pick one.

    budget: the most seconds that it may take, or `inf`. Reading the data may add to it.
    metric: by default accuracy, or balanced accuracy if one class has three times the rows of another.
    groups, time: a column's name, or a value for each row: the units whose rows stay in one fold, and the
        order in which the folds train on the past alone. With neither, it looks for units, copies and order.
    independent: assert that the rows are independent, so that it does not look.
    keep: columns that stay attributes, although they look like ids, dates, units or leaks.
    jobs: worker processes, by default one a core. With 0, a fit that is under way cannot be stopped.
    """
    require_budget(budget)
    if metric not in (None, *METRICS):
        raise DatascapeError(f"unknown metric {metric!r}; choose from {', '.join(METRICS)}")
    require_count("random_state", random_state, 0)
    engine, start = Engine(jobs), clock.monotonic()
    loaded = load(X, y, groups=groups, time=time, independent=independent, keep=keep)
    require_two_classes(loaded)
    dataset = with_structure(loaded)
    # Slow reading must not cost the race its time.
    deadline = max(start + 0.97 * budget, clock.monotonic() + 0.78 * budget)
    with engine:
        given = loaded.X if y is None else X
        result = race_baselines(engine, loaded, dataset, given, random_state, budget, deadline, metric)
    for caution in result.cautions:
        warn(f"{dataset.name}: {caution}")
    return replace(result, reading=reading_arguments(X, groups, time, keep))


def require_budget(budget: float) -> None:
    if not (isinstance(budget, Real) and budget > 0):
        raise DatascapeError(
            f"the budget must be a number of seconds above 0, not {budget!r}: learners are picked by fitting"
        )


def race_baselines(
    engine: Engine,
    loaded: Dataset,
    dataset: Dataset,
    given: Any,
    seed: int,
    budget: float,
    end: float,
    metric: str | None = None,
    thorough: bool = False,
    quick: bool = False,
) -> Recommendation:
    """`dataset` is the `loaded` one with its structure, and `given` is the table as the user has it."""
    notes, found = [finding.message for finding in dataset.findings], findings(dataset)
    if (skewed := skew(dataset)) and metric is None:
        notes.append(f"{skewed}, so learners are judged by balanced accuracy")
    metric = metric or default_metric(dataset)
    learners = baselines(weighted := bool(skewed) and metric in ("balanced_accuracy", "geometric_mean"))
    if quick:  # one booster, and a learner of each other kind that is fast on many rows
        booster = "LightGBM" if any(spec.name == "LightGBM" for spec in learners) else "HistGB"
        learners = [spec for spec in learners if spec.name in (booster, "ExtraTrees", "NeuralNet", LINEAR)]
    if weighted:
        notes.append("learners that can weigh classes give each the same weight")
    others = _others(loaded, dataset, [name for each in telling(dataset, found) for name in each.columns])
    raced = race(engine, dataset, learners, metric, seed, end, others, thorough=thorough)
    uncalibrated = [spec.name for spec in learners if not hasattr(spec.build(), "predict_proba")]
    if calibrated := uncalibrated if metric in ("log_loss", "brier") else []:
        notes.append(f"the probabilities of {listing(calibrated)} are calibrated within the training rows")
    pick = next(spec for spec in learners if spec.name == raced.learner)
    source = pipeline_source(pick, dataset, given, seed, pick.name in calibrated)
    return Recommendation(dataset, raced, budget, notes, found, source)


def _others(loaded: Dataset, dataset: Dataset, strong: list[Any]) -> dict[str, Dataset]:
    """The forms of the data whose scores stand beside the headline."""
    others = {}
    if dataset.groups is not loaded.groups or dataset.time is not loaded.time:
        others["shuffled"] = replace(dataset, groups=None, time=None, independent=True)
    if 0 < len(strong) < dataset.X.shape[1]:
        others["without"] = replace(dataset, X=dataset.X.drop(columns=strong))
    return others


def reading_arguments(source: Any, groups: Any, time: Any, keep: Any) -> dict[str, Any] | None:
    if not (isinstance(source, str | Path) and Path(source).is_file()):
        return None
    columns = {"group": groups, "time": time}
    named = {option: column for option, column in columns.items() if isinstance(column, str | int)}
    return {"path": source, **named, **({"keep": keep} if keep else {})}
