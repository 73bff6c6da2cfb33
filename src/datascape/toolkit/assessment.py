"""`datascape.assess`: a classifier beside the thesis's learners, on a sample of the landscape."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from datascape._utils.checks import name_list, require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape._utils.streams import stream
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import direction
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scores import Scores
from datascape.evaluation.validation import score_learners
from datascape.generation.sampling.projection import AXES
from datascape.learners.registry import THESIS_LEARNERS, specify
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports import assessment as assessment_report
from datascape.run.folder import REAL, Run
from datascape.run.mean_scores import learners_on, score_table
from datascape.run.packaged import chosen_run
from datascape.stats.rules import describe_rules, held_out_precision
from datascape.thesis.competence.leaders import TIE
from datascape.thesis.competence.problems import WITHOUT_ERROR_RATES
from datascape.toolkit.common import saved
from datascape.toolkit.comparison import Comparison, check_alpha, compare

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Two from each of the thesis's seeds, the fewest on which learners can be compared.
FEWEST_SETS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """How a classifier fares on the landscape. `print` it for a report.

    scores: sets × learners, folds averaged, the assessed one first.
    sets: by set, its seed, measures, pc1 and pc2, the `best_rival`, the `gap` to it (positive is
        better) and the `outcome`: win, close (at most `margin` behind), loss or failed.
    failures: dataset, fold and error of each failed fit.
    rules: the domain of competence, where the outcome is win or close.
    held_out: the precision of rules learnt without each seed, on that seed and over "all".
    held_out_without_error_rates: the same for rules that may not use N1-N4, L2 or L3.
    comparisons: by seed, the tests with the assessed classifier as their control.
    """

    name: str
    metric: str
    margin: float
    alpha: float
    scores: pd.DataFrame
    sets: pd.DataFrame
    failures: pd.DataFrame
    rules: pd.DataFrame
    held_out: pd.DataFrame
    held_out_without_error_rates: pd.DataFrame
    comparisons: dict[str, Comparison]
    run: Run

    def plot(self, path: str | Path | None = None) -> "Figure":
        """The map of wins and losses beside the ranks within each seed, saved if a path is given."""
        from datascape.plots.assessment import assessment_map

        ranks = pd.DataFrame({seed: comparison.ranks for seed, comparison in self.comparisons.items()})
        grid = self.run.map.grid
        return saved(assessment_map(grid, self.sets, ranks, self.name, self.metric, self.margin), path)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON."""
        return assessment_report.as_dict(self)

    def _repr_html_(self) -> str:
        return assessment_report.as_html(self)

    def __repr__(self) -> str:
        return assessment_report.as_text(self)


def assess(
    estimator: Any,
    *,
    name: str | None = None,
    sets: int | None = None,
    against: str | Iterable[str] = THESIS_LEARNERS,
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
    if against is THESIS_LEARNERS:
        # The pool's other learners are scored on S1 alone.
        on_sample = learners_on(run, "S1")
        against = [name for name in learners_on(run, "S2", REAL) if name in on_sample]
    rivals = score_table(run, sample.index, name_list(against), metric)
    if unscored := list(rivals.columns[rivals.isna().any()]):
        warn(f"ranks and tests leave out the sets on which these rivals have no score: {listing(unscored)}")
    name = " ".join(str(name or "").split()) or spec.name
    name = f"{name} (yours)" if name in rivals else name

    protocol = Protocol.from_config(run.config["evaluation"]["protocol"], by_name=True)
    with Engine(jobs, time_limit, progress=progress) as engine:
        datasets = map(run.dataset, sample.index)
        folds = score_learners(engine, datasets, [spec], protocol, [metric], run.config["seed"]).scores
    failures = folds.dropna(subset="error")[["dataset", "fold", "error"]].reset_index(drop=True)
    if failures["dataset"].nunique() == len(sample):
        raise DatascapeError(f"{name} failed on every set, first with {failures['error'].iloc[0]}")
    own = Scores(folds).averaged(metric).set_index("dataset")[metric]
    scores = pd.concat([own.reindex(sample.index).rename(name), rivals], axis=1).rename_axis(columns=None)

    outcomes = _outcomes(sample, direction(metric) * scores, margin)
    comparisons = {
        str(seed): compare(table, alpha, direction(metric) < 0, metric=metric, control=name)
        for seed, table in _long(scores.dropna(), metric).groupby(lambda set_id: sample.at[set_id, "family"])
        if table.index.nunique() > 1
    }
    return Assessment(
        name=name,
        metric=metric,
        margin=float(margin),
        alpha=float(alpha),
        scores=scores,
        sets=outcomes.drop(columns=["competent", "rival_competent"]),
        failures=failures,
        rules=describe_rules(outcomes),
        held_out=held_out_precision(outcomes),
        held_out_without_error_rates=held_out_precision(outcomes, WITHOUT_ERROR_RATES),
        comparisons=comparisons,
        run=run,
    )


def _sample(run: Run, size: int | None) -> pd.DataFrame:
    """S1 in a fixed order in which the seeds take turns, so that a larger sample holds each smaller one."""
    if size is not None:
        require_count("sets", size, FEWEST_SETS)
    sets = run.collection("S1")
    shuffled = sets.iloc[stream(run.config["seed"], "assess").permutation(len(sets))]
    turns = shuffled.assign(turn=shuffled.groupby("family").cumcount())
    return turns.sort_values(["turn", "family"]).iloc[:size]


def _long(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """In a wide table, `compare` would have to guess what a column called "model" or "mean" is."""
    return scores.melt(var_name="learner", value_name=metric, ignore_index=False)


def _outcomes(sample: pd.DataFrame, merit: pd.DataFrame, margin: float) -> pd.DataFrame:
    """`merit` has the assessed classifier first, and higher is better. A failure is no competence."""
    rivals, seeds = merit.iloc[:, 1:], sample["family"]
    gap = merit.iloc[:, 0] - rivals.max(axis=1)
    gap = gap.mask(gap.abs() <= TIE, 0.0)
    outcome = np.select([gap.isna(), gap > 0, gap >= -margin - TIE], ["failed", "win", "close"], "loss")

    # The baseline is the rival that does best on the other seeds, held to the same standard.
    near_best = rivals.ge(merit.max(axis=1) - margin - TIE, axis=0)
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
