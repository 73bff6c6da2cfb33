"""Has it changed? A classifier two-sample test, new categories, and the winner's score on the later rows."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binom, chi2_contingency

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown
from datascape._utils.streams import stream
from datascape.datasets.copies import equal_rows
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import Fit, FitSpec
from datascape.evaluation.importance import permutations
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.race import Race, baselines, estimate
from datascape.evaluation.uncertainty import clusters, jackknife
from datascape.io.dataset import Dataset, Finding
from datascape.io.reading import read_with_extras
from datascape.learners.fitting import Predictions
from datascape.learners.folds import Fold
from datascape.plots import profiling as plots
from datascape.reports.blocks import Paragraph, Picture, Section
from datascape.reports.text import sentence

# Where nothing differs, folds that train on each other vary about twice as much as their rows suggest.
_ALPHA, _WIDENING, _LEAST_AUC = 0.005, 2**0.5, 0.55
_FEWEST_ROWS, _MOST_TESTED, _BLOCKS = 10, 10_000, 10


def read_later(against: Any, dataset: Dataset) -> Dataset:
    """With the classes, which may be missing, and with groups that keep its dependent rows together."""
    if not (isinstance(against, str | Path) or np.ndim(against) == 2):
        raise DatascapeError(f"against must be the path of a file or a frame, not {type(against).__name__}")
    units = [name for each in dataset.findings if each.kind == "groups" for name in each.columns[:1]]
    X, extras = read_with_extras(against, dataset, units)
    if len(X) < _FEWEST_ROWS:
        raise DatascapeError(f"the later table has {len(X)} rows, and a comparison needs {_FEWEST_ROWS}")
    y = extras.get(dataset.y.name, pd.Categorical.from_codes(np.full(len(X), -1), dtype=dataset.y.dtype))
    groups = next((extras[name].codes.astype(int) for name in units if name in extras), None)
    if groups is None and any(each.kind == "time" for each in dataset.findings):
        groups = np.arange(len(X)) * _BLOCKS // len(X)
    return Dataset(X, pd.Series(y), groups=groups)


def _stacked(earlier: Dataset, later: Dataset) -> Dataset:
    """The later rows' categories include the earlier ones."""
    X = pd.concat([earlier.X.astype(later.X.dtypes.to_dict()), later.X], ignore_index=True)
    return Dataset(X, pd.concat([earlier.y.astype(later.y.dtype), later.y], ignore_index=True))


def column_drift(dataset: Dataset, later: Dataset, most_rows: int, seed: int, deadline: float) -> Section:
    """Its `values` have the `findings`."""
    if dataset.groups is None and dataset.time is not None:
        dataset = replace(dataset, groups=np.argsort(np.argsort(dataset.time)) * _BLOCKS // len(dataset))
    random = stream(seed, "drift")
    one, other = (each.take(np.sort(random.permutation(len(each))[:most_rows])) for each in (dataset, later))
    # A forest would know a unit, or a row that is in both tables, by heart.
    groups = equal_rows((both := _stacked(one, other)).X)
    if one.groups is not None and other.groups is not None:
        units = np.concatenate([one.groups, one.groups.max() + 2 + other.groups])
        groups = units[np.unique(groups, return_index=True)[1][groups]]
    is_later = pd.Series(np.arange(len(both)) >= len(one), dtype="category")
    both = replace(both, y=is_later, groups=groups if len(np.unique(groups)) >= _BLOCKS else None)
    found = permutations(both, most_rows, seed, deadline)
    own = jackknife("auc", found.classes, Predictions(found.classes, found.probabilities), 2, found.clusters)
    differs = bool(own.value >= max(_LEAST_AUC, 0.5 + _WIDENING * own.reach(1 - _ALPHA)))
    auc, losses = estimate(own, "auc"), found.losses()
    # It also leans on columns that did not change, to see the change in others.
    leaning = losses.index[losses["clear"] & differs]
    columns = tuple(name for name in leaning if _p_value(both.X[name], is_later) < _ALPHA / both.X.shape[1])
    told = "a forest tells later rows from earlier ones with an AUC of {:.2f} ({:.2f} to {:.2f})".format(*auc)
    told += ", where 0.5 is chance" + f"; what changed most is {listed(columns, 5)}" * bool(columns)
    if differs and later.groups is None and any(each.kind == "groups" for each in dataset.findings):
        told += "; the later rows' units are not named, and new units alone can cause this"
    findings = [Finding("drift", columns, told)] * differs
    said = ["Yes." if differs else "Not clearly, in its columns.", sentence(told)]
    for name in dataset.X.columns[dataset.nominal]:
        if len(new := later.X[name][~later.X[name].isin(dataset.X[name].unique())].dropna()):
            values = tuple(new.astype(object).value_counts().index)
            note = f"{shown(name)} has new categories in {len(new):,} of the later rows: {listed(values, 5)}"
            said.append(sentence(note))
            # By chance they would be as common as those that the earlier rows have once (Good and Turing).
            chance = ((dataset.X[name].value_counts() == 1).sum() + 3) / len(dataset)
            if binom.sf(len(new) - 1, len(later), min(chance, 1)) < _ALPHA:
                findings.append(Finding("drift", (name,), note, values))
    caption = f"What tells the tables apart: permutation importance on {own.rows:,} rows, with 95% intervals."
    picture = Picture(
        "drift", partial(plots.intervals, losses, "Fall in the right table's probability", 0), caption
    )
    facts = {"findings": findings, "drift": {"differs": differs, "auc": auc._asdict(), "importance": losses}}
    return Section("Has it changed?", Paragraph(*said), picture, values=facts)


def _p_value(column: pd.Series, is_later: pd.Series) -> float:
    """Of a chi-squared test on its values or deciles, with missing as one more."""
    if column.dtype != "category" and column.nunique() > 10:
        column = np.ceil(10 * column.rank(pct=True))
    return chi2_contingency(pd.crosstab(pd.factorize(column)[0], is_later.to_numpy())).pvalue


def score_drift(
    engine: Engine, dataset: Dataset, later: Dataset, race: Race, seed: int, end: float
) -> Section:
    """The rule may change while the columns stay. The winner trains on as many rows as in the race."""
    random, answers = stream(seed, "later"), []
    later = later.take(np.sort(random.permutation(np.flatnonzero(later.y.notna()))[:_MOST_TESTED]))
    if len(later) < _FEWEST_ROWS:
        return Section("", "The later rows lack labels, so a loss of score or a new rule would go unseen.")
    earlier = Protocol().capped(dataset, max(race.curve.index, default=None), seed)
    both = _stacked(earlier, later)
    fold = Fold.of(both).with_rows(*np.split(np.arange(len(both)), [len(earlier)]))
    spec = next(each for each in baselines(race.metric != "accuracy") if each.name == race.learner)
    with suppress(TimeoutError):
        answers = [each.predictions for _, each in engine.run([Fit(FitSpec(spec), fold, seed)], deadline=end)]
    if race.curve.empty or not answers or answers[0] is None:
        return Section("", "The later rows could not be scored within the budget.")
    together = clusters(later, np.arange(len(later)), random)
    own = jackknife(race.metric, fold.truth, answers[0], fold.table.n_classes, together)
    score, before = estimate(own, race.metric), race.expected
    # The two scores are of different rows, so their errors add in quadrature.
    change, reach = score.value - before.value, np.hypot(score.reach, before.reach)
    told = f"trained on earlier rows, {race.learner} scores {score.value:.3f} on {len(later):,} later ones"
    told += f", a change of {change:+.3f} ({change - reach:+.3f} to {change + reach:+.3f})"
    old, new = np.split(equal_rows(both.X), [len(earlier)])
    # Among few possible rows, repeats are no sign that the tables overlap.
    repeats = np.isin(new, old).sum() if len(np.unique(old)) > 0.95 * len(old) else 0
    unknown = later.y[~later.y.isin(dataset.y.unique())].unique()
    said = Paragraph(
        sentence(told + ", which is within the noise" * bool(abs(change) <= reach)),
        f"Repeats of earlier rows make up {repeats:,} of them, which flatters it."
        * bool(repeats > len(new) / 20),
        f"It cannot find the new classes {listed(unknown)}." * bool(len(unknown)),
    )
    findings = [Finding("drift", (), told)] if change + reach < 0 else []
    return Section("", said, values={"findings": findings, "later_score": score._asdict()})
