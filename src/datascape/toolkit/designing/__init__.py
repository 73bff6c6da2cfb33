"""`datascape.design`: recipes for problems with wanted measures, like a file, or won by one learner."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape._utils.streams import derive_seed
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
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
    rows: int | None = None,
    generations: int | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    random_state: int = 0,
    progress: bool = True,
) -> Design:
    """Evolve `count` recipes, each in a search of its own. The objectives may be combined.

    `want` gives measures to hit, such as {"N1": 0.3}. `like`, a file, a `Dataset` or `(X, y)`, gives the
    shape and the other measures. `favour` and `over` are learners as `benchmark` takes them, of which the
    first should lead by 5 points of accuracy. An objective that fresh draws do not meet brings a warning.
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
    fixed: dict[str, Any] = {}
    profile = {}
    if like is not None:
        model = _model(load(like), rows, random_state)
        # T2 follows from the shape.
        fixed, profile = shape_of(model), measure(model).drop("T2").replace(np.inf, np.nan).dropna().to_dict()
    elif not duel and "T2" not in named:
        fixed = {"rows": USUAL_ROWS}
    fixed |= {"rows": rows} if rows else {}
    objectives = Objectives(profile | dict(named), frozenset(named), duel)
    with Engine(jobs, time_limit) as engine:
        result = optimize(objectives, fixed, engine, count, random_state, generations, progress)
    for learner, error in objectives.errors.items():
        warn(f"{learner} failed on some draws, whose candidates were dropped; for one: {error}")
    for name, rows in result.wishes[~result.wishes["met"]].groupby("recipe"):
        misses = (f"{row.wish} is {row.mean:.3g} for {row.wanted:.3g}" for row in rows.itertuples())
        warn(f"{name} does not meet every objective: on fresh draws, {', '.join(misses)}")
    return result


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
    recipes, verdicts, accuracies = [], {}, {}
    for number in range(1, count + 1):
        found = evolve(objectives, fixed, engine, derive_seed(seed, "design", number), generations, progress)
        recipes.append(recipe := replace(found.recipe, name=f"recipe-{number:03}"))
        draws = range(_FITTED_DRAWS if objectives.duel else _MEASURED_DRAWS)
        fresh = objectives.outcomes(engine, [(recipe, derive_seed(seed, "check", draw)) for draw in draws])
        verdicts[recipe.name] = _verdicts(objectives, fresh, found.outcome)
        if objectives.duel:
            accuracies[recipe.name] = pd.DataFrame(
                fresh[:, -2:], columns=[spec.name for spec in objectives.duel]
            )
    return Design(
        recipes,
        pd.concat(verdicts, names=["recipe", "wish"]).reset_index(),
        pd.concat(accuracies, names=["recipe", "draw"]) if accuracies else None,
    )


def _verdicts(objectives: Objectives, fresh: np.ndarray, claimed: np.ndarray) -> pd.DataFrame:
    names, outcomes = list(objectives.wanted), np.vstack([claimed, fresh])
    values = pd.DataFrame(outcomes[:, : len(names)], columns=names)
    if objectives.duel:
        values["lead"] = outcomes[:, -2] - outcomes[:, -1]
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
