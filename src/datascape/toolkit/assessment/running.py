"""`assess`: score the classifier on a run's folds, and find where it is competent."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.checks import name_list, require_count
from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.messages import listing
from datascape._utils.streams import stream
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import NOISE, direction
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import as_metrics
from datascape.evaluation.scores import Scores
from datascape.generation.sampling.projection import AXES
from datascape.learners.registry import BUILT_IN, specify
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.folder import REAL, Run
from datascape.run.packaged import chosen_run
from datascape.stats.ranking import check_alpha
from datascape.toolkit.assessment.result import Assessment
from datascape.toolkit.benchmark.plan import Plan
from datascape.toolkit.comparison import compare

# Two from each of the thesis's seeds, the fewest on which learners can be compared.
FEWEST_SETS = 10


def assess(
    estimator: Any,
    *,
    name: str | None = None,
    sets: int | None = None,
    against: str | Iterable[str] | None = None,
    metric: str = "accuracy",
    margin: float = 0.01,
    scaling: str | None = None,
    alpha: float = 0.05,
    progress: bool = True,
    run: str | Path | Run | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
) -> Assessment:
    """Score a classifier on a run's sample S1, on the folds on which its rivals were scored.

    `estimator` is a scikit-learn classifier, which is copied and never changed; or its class, a factory
    or a name. A `random_state` left at None gets a fixed seed for each fit. The fits run in `jobs` processes
    (by default one a core; 0 runs them in this one), and each is killed after `time_limit` seconds.

    `sets` takes only so many of the sample, evenly from the seeds. `against` names the rivals among
    the run's learners. The classifier counts as competent on a set where its `metric` is at most
    `margin` behind the best rival's. `scaling` is "standard", "range" or "none", fitted inside each
    fold; the default is "standard", or "range" for a classifier that takes no negative input.

    `run` is a results folder, in place of the packaged thesis run. Its learners are then the default rivals.
    """
    check_alpha(alpha)
    if not isinstance(margin, Real) or not 0 <= margin < 1:
        raise DatascapeError(f"margin must be at least 0 and below 1, as 0.01 is, not {margin!r}")
    spec, run = specify(estimator, scaling=scaling), chosen_run(run)
    sample = _sample(run, sets)
    rivals = run.score_table(sample.index, _rivals(run, against, metric), metric)
    name = " ".join(str(name or "").split()) or spec.name
    name = f"{name} (yours)" if name in rivals else name

    plan = Plan(
        [replace(spec, name=name)],
        [run.dataset(set_id) for set_id in sample.index],
        as_metrics(metric),
        Protocol.from_config(run.config["evaluation"]["protocol"], by_name=True),
        run.config["seed"],
        float(alpha),
        stored=Scores.from_means(rivals, metric),
    )
    with Engine(jobs, time_limit, progress=progress) as engine:
        fits = plan.score(engine)
    plan.check(fits)
    scores = fits.means(metric).rename_axis(columns=None)
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):  # the failures, again
        comparisons = {
            str(seed): compare(replace(fits, fits=own, families={}), alpha, metric=metric, control=name)
            for seed, own in fits.fits.groupby(fits.fits["dataset"].map(sample["family"]))
            if own["dataset"].nunique() > 1
        }
    outcomes = _outcomes(sample, direction(metric) * scores, margin)
    return Assessment(name, metric, float(margin), plan.alpha, fits, scores, outcomes, comparisons, run)


def _rivals(run: Run, against: str | Iterable[str] | None, metric: str) -> list[str]:
    if against is None:
        # The pool's other learners are scored on S1 alone.
        names = [name for name in run.learners_on("S2", REAL) if name in run.learners_on("S1")]
    else:
        names = name_list(against)
    if metric not in ("log_loss", "brier"):
        return names
    # As in the thesis, a run scores these on 0s and 1s, which anyone would beat.
    mute = [n for n in names if n in BUILT_IN and not hasattr(BUILT_IN[n].build(), "predict_proba")]
    if mute and against is not None:
        raise DatascapeError(f"the run holds no probabilities of {listing(mute)}, which {metric} needs")
    return [name for name in names if name not in mute]


def _sample(run: Run, size: int | None) -> pd.DataFrame:
    """S1 in a fixed order in which the seeds take turns, so that a larger sample holds each smaller one."""
    if size is not None:
        require_count("sets", size, FEWEST_SETS)
    sets = run.collection("S1")
    shuffled = sets.iloc[stream(run.config["seed"], "assess").permutation(len(sets))]
    turns = shuffled.assign(turn=shuffled.groupby("family").cumcount())
    return turns.sort_values(["turn", "family"]).iloc[:size]


def _outcomes(sample: pd.DataFrame, signed: pd.DataFrame, margin: float) -> pd.DataFrame:
    """`signed` has the assessed classifier first, and higher is better. A failure is no competence."""
    rivals, seeds = signed.iloc[:, 1:], sample["family"]
    gap = signed.iloc[:, 0] - rivals.max(axis=1)
    gap = gap.mask(gap.abs() <= NOISE, 0.0)
    outcome = np.select([gap.isna(), gap > 0, gap >= -margin - NOISE], ["failed", "win", "close"], "loss")

    # The baseline is the rival that does best on the other seeds, held to the same standard.
    near_best = rivals.ge(signed.max(axis=1) - margin - NOISE, axis=0)
    baseline = {seed: rivals[seeds != seed].mean().fillna(-np.inf).idxmax() for seed in seeds.unique()}
    return (
        sample[["family", *THESIS_MEASURES, *AXES]]
        .rename(columns={"family": "seed"})
        .assign(
            best_rival=rivals.fillna(-np.inf).idxmax(axis=1),
            gap=gap,
            outcome=outcome,
            competent=np.isin(outcome, ["win", "close"]),
            rival_competent=[near_best.at[name, baseline[seed]] for name, seed in seeds.items()],
        )
    )
