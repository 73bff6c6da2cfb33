"""`datascape.design`: recipes for problems with wanted measures, like a file, or won by one learner."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape._utils.streams import derive_seed
from datascape.datasets.structure import with_structure
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import Metric, as_metrics
from datascape.evaluation.skew import SKEWED_RATIO
from datascape.generation.goals import Goal
from datascape.generation.recipes.genome import shape_of
from datascape.generation.recipes.objectives import LEAD, TOLERANCE, Objectives
from datascape.generation.recipes.recipe import MOST_ATTRIBUTES, MOST_CLASSES
from datascape.generation.recipes.search import evolve
from datascape.io.dataset import Dataset
from datascape.learners.naming import specify_all
from datascape.learners.registry import LearnerSpec
from datascape.measures import measure
from datascape.toolkit.designing.report import USUAL_ROWS, Design
from datascape.toolkit.generating import Source, wanted_values
from datascape.toolkit.loading import load

FEWEST_ROWS, MOST_ROWS = 20, 5000
_MEASURED_DRAWS, _FITTED_DRAWS = 30, 10


def design(
    want: Mapping[str, float] | None = None,
    like: Source | None = None,
    favour: Any = None,
    over: Any = None,
    count: int = 1,
    *,
    metric: Any = None,
    class_shares: float | Sequence[float] | None = None,
    preset: str | None = None,
    rows: int | None = None,
    generations: int | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    random_state: int = 0,
    progress: bool = True,
) -> Design:
    """Evolve `count` recipes, each in a search of its own. The objectives may be combined.

    `want` gives measures to hit, such as {"N1": 0.3}, as `measure` takes them with the same `preset`. `like`,
    a file, a `Dataset` or `(X, y)`, gives the shape and the other measures. `favour` and `over` are learners
    as `benchmark` takes them, of which the first should lead by 0.05 and beat the majority rule. `metric`
    is by default accuracy, or balanced accuracy if one class is to have three times the rows of another.
    `class_shares` are in any unit, such as (95, 5); one number is the share of the smaller of two classes.
    An objective that fresh draws do not meet brings a warning.
    `rows` is the size at which all that holds. `generations` limits the search, which stops when it has
    what it wants. `time_limit` is in seconds a fit, and `jobs` defaults to every core.
    """
    require_count("count", count)
    require_count("random_state", random_state, 0)
    if generations is not None:
        require_count("generations", generations, 0)
    if rows is not None:
        require_count("rows", rows, FEWEST_ROWS)
        if rows > MOST_ROWS:
            raise DatascapeError(f"a recipe is designed at up to {MOST_ROWS:,} rows; `sample` draws more")
    if not (want is None or isinstance(want, Mapping)):
        raise DatascapeError(f"want must map measures to values, such as {{'N1': 0.3}}, not {want!r}")
    duel = _duel(favour, over)
    if not (want or duel or like is not None):
        raise DatascapeError("nothing to aim at: want a measure, name a file to be like, or favour a learner")
    named = Goal(wanted=wanted_values(want)).wanted if want else {}
    if metric is not None and not duel:
        raise DatascapeError("metric says how a lead is scored; name the learners with favour and over")
    fixed: dict[str, Any] = {}
    profile, model = {}, None
    if like is not None:
        model = _model(with_structure(load(like)), rows, random_state)
        # T2 follows from the shape.
        values = measure(model, preset=preset).drop("T2")
        fixed, profile = shape_of(model), values[np.isfinite(values)].to_dict()
    elif not duel and "T2" not in named:
        fixed = {"rows": USUAL_ROWS}
    fixed |= {"rows": rows} if rows else {}
    fixed |= {} if class_shares is None else {"class_shares": _shares(class_shares)}
    chosen = _metric(metric, fixed.get("class_shares", [1]))
    objectives = Objectives(profile | dict(named), frozenset(named), duel, chosen, preset)
    with Engine(jobs, time_limit) as engine:
        result = optimize(objectives, fixed, engine, count, random_state, generations, progress)
    for learner, error in objectives.errors.items():
        warn(f"{learner} failed on some draws; no search followed them, and they count against it: {error}")
    for name, unmet in result.wishes[~result.wishes["met"]].groupby("recipe"):
        misses = [f"{row.wish} is {row.mean:.3g} for {row.wanted:.3g}" for row in unmet.itertuples()]
        if duel and not result.beats_majority[name]:
            misses.append(f"{duel[0].name} does not beat the majority rule")
        warn(f"{name} does not meet every objective: on fresh draws, {', '.join(misses)}")
    return replace(result, like=model)


def optimize(
    objectives: Objectives,
    fixed: Mapping[str, Any],
    engine: Engine,
    count: int = 1,
    seed: int = 0,
    generations: int | None = None,
    progress: bool = False,
) -> Design:
    """The searches, each followed by a check on draws from another stream."""
    recipes, verdicts, scores = [], {}, {}
    for number in range(1, count + 1):
        found = evolve(objectives, fixed, engine, derive_seed(seed, "design", number), generations, progress)
        recipes.append(recipe := replace(found.recipe, name=f"recipe-{number:03}"))
        draws = range(_FITTED_DRAWS if objectives.duel else _MEASURED_DRAWS)
        fresh = objectives.outcomes(engine, [(recipe, derive_seed(seed, "check", draw)) for draw in draws])
        if objectives.duel:
            # A failed fit takes the worst score of its draw.
            own, worse = fresh[:, -3:], np.fmax if objectives.metric.lower_is_better else np.fmin
            np.copyto(own, worse.reduce(own, axis=1, keepdims=True), where=np.isnan(own))
            scores[recipe.name] = pd.DataFrame(own)
        verdicts[recipe.name] = _verdicts(objectives, fresh, found.outcome)
    wishes = pd.concat(verdicts, names=["recipe", "wish"]).reset_index()
    if not objectives.duel:
        return Design(recipes, wishes)
    table = pd.concat(scores, names=["recipe", "draw"])
    learners = table[[0, 1]].set_axis([spec.name for spec in objectives.duel], axis=1)
    result = Design(recipes, wishes, learners, table[2], objectives.metric)
    wishes["met"] &= (wishes["wish"] != "lead") | wishes["recipe"].map(result.beats_majority)
    return result


def _verdicts(objectives: Objectives, fresh: np.ndarray, claimed: np.ndarray) -> pd.DataFrame:
    names, outcomes = list(objectives.wanted), np.vstack([claimed, fresh])
    values = pd.DataFrame(outcomes[:, : len(names)], columns=names)
    if objectives.duel:
        values["lead"] = objectives.sign * (outcomes[:, -3] - outcomes[:, -2])
    drawn = values.iloc[1:]
    margin = drawn.sem() * stats.t.ppf(0.975, drawn.count() - 1)
    table = pd.DataFrame({"wanted": pd.Series({**objectives.wanted, "lead": LEAD})[values.columns]})
    table = table.assign(
        mean=drawn.mean(), low=drawn.mean() - margin, high=drawn.mean() + margin, sd=drawn.std()
    )
    met = pd.Series(objectives.misses(table["mean"].to_numpy()) <= TOLERANCE, names)
    # A file is itself only one draw, so its twin need come no nearer than its own draws do.
    usual = ((table["mean"] - table["wanted"]).abs() <= 2 * table["sd"]) & ~table.index.isin(objectives.named)
    met = [*(met | usual[names]), *([table.at["lead", "mean"] >= LEAD] if objectives.duel else [])]
    return table.assign(met=met, claimed=values.iloc[0])


def _shares(given: Any) -> np.ndarray:
    try:
        shares = np.array(given, float).ravel()
    except (TypeError, ValueError):
        shares = np.zeros(0)
    shares = np.r_[1 - shares, shares] if len(shares) == 1 else shares
    if not (len(shares) and ((shares > 0) & np.isfinite(shares)).all()):
        raise DatascapeError(f"class_shares must be positive numbers such as 95,5, or 0.05, not {given!r}")
    return (shares / shares.sum()).round(6)


def _metric(metric: Any, shares: Sequence[float]) -> Metric:
    if metric is None:
        metric = "balanced_accuracy" if max(shares) >= SKEWED_RATIO * min(shares) else "accuracy"
    first, *others = as_metrics(metric)
    if others:
        raise DatascapeError(f"a lead is scored by one metric, not {len(others) + 1}")
    return first


def _duel(favour: Any, over: Any) -> list[LearnerSpec]:
    if favour is None and over is None:
        return []
    if favour is None or over is None:
        raise DatascapeError("favour and over go together: name the learner that should win, and its rival")
    first, second = specs = specify_all([favour, over])
    if first == replace(second, name=first.name) and first.estimator is None:
        raise DatascapeError(f"{first.name} cannot lead itself; name two different learners")
    return specs


def _model(dataset: Dataset, rows: int | None, seed: int) -> Dataset:
    """The data set to be like, at the size of the design, since most measures change with the rows."""
    sizes = {
        "attributes": (dataset.X.shape[1], MOST_ATTRIBUTES),
        "classes": (dataset.y.nunique(), MOST_CLASSES),
    }
    for part, (size, most) in sizes.items():
        if size > most:
            raise DatascapeError(f"{dataset.name} has {size:,} {part}, and a recipe has at most {most}")
    if rows and rows > len(dataset):
        raise DatascapeError(f"{dataset.name} has no measures at {rows:,} rows: it has only {len(dataset):,}")
    if not rows and len(dataset) > MOST_ROWS:
        warn(
            f"the twin is designed on {MOST_ROWS:,} of {len(dataset):,} rows; any number can be drawn from it"
        )
    return Protocol().capped(dataset, rows or MOST_ROWS, seed)
