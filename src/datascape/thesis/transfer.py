"""The study `transfer`: designed problems and S1 beside real families that shaped neither.

A table of problems has their `source` and `family`, the 14 measures, and each learner's accuracy.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import kendalltau
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from datascape._utils.errors import DatascapeError
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import score_learners
from datascape.generation.recipes.designed import designed_families
from datascape.generation.recipes.objectives import LEAD, Objectives, fresh_accuracies, measured
from datascape.io.dataset import Dataset
from datascape.learners.registry import MODERN
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.packaged import chosen_run
from datascape.stats.rules import FAR
from datascape.thesis.competence.winners import rank_table
from datascape.toolkit.collections import collection
from datascape.toolkit.designing import optimize

MADE = ("designed", "S1")
SHAPING, HELD_OUT = "shaping", "held out"


def subjects(
    real: str, sets: int, max_rows: int, seed: int, mirror: str | None, cache: Path
) -> Iterator[Dataset]:
    """Every real problem, and `sets` of each made collection, evenly spaced. `source` says which it is."""
    shaping = set(designed_families().values())
    for dataset in collection(real, mirror=mirror, cache=cache):
        shuffled = replace(dataset, groups=None, time=None, findings=())  # as the published study was
        capped = Protocol(by_name=True).capped(shuffled, max_rows, seed)
        yield replace(capped, source=SHAPING if dataset.family in shaping else HELD_OUT)
    for made in map(collection, MADE):
        for at in np.unique(np.linspace(0, len(made) - 1, sets).round().astype(int)).tolist():
            yield replace(made[at], source=made.name, recipe=made.recipes.get(made.names[at]))


def scored(
    engine: Engine, some: Iterable[Dataset], learners: Sequence[str], folds: int, seed: int
) -> pd.DataFrame:
    """Their measures and accuracies. A recipe is tested on fresh rows, after as many as a fold trains on."""
    specs, protocol, rows = [MODERN[name] for name in learners], Protocol(folds=folds, by_name=True), []
    for dataset in some:
        if dataset.recipe:
            accuracy = fresh_accuracies(engine, [(dataset.recipe, seed + 1)], specs, (folds - 1) / folds)
        else:
            accuracy = score_learners(engine, [dataset], specs, protocol, seed=seed).means("accuracy")
        measures = dict(zip(THESIS_MEASURES, measured(dataset, THESIS_MEASURES), strict=True))
        about = {"source": dataset.source, "dataset": dataset.name, "family": dataset.family}
        rows.append({**about, **measures, **accuracy.iloc[0]})
    return pd.DataFrame(rows)


def duel(engine: Engine, favour: str, over: str, generations: int | None, seed: int) -> pd.DataFrame:
    """What `datascape design --favour A --over B` finds, in one row."""
    found = optimize(Objectives(duel=[MODERN[favour], MODERN[over]]), {}, engine, 1, seed, generations)
    row = found.wishes[["claimed", "mean", "low", "high", "met"]].rename(columns={"mean": "lead"})
    return pd.DataFrame({"favour": [favour], "over": over}).join(row).assign(recipe=found[0].to_json())


def best_accuracies(problems: pd.DataFrame, learners: Sequence[str], seed: int) -> pd.DataFrame:
    """For each held-out problem, its best accuracy, and that foretold from each kind of problem."""
    real, asked = problems[~problems["source"].isin(MADE)], problems[problems["source"] == HELD_OUT]
    if asked["family"].nunique() < 2:
        raise DatascapeError("transfer.real must have two or more families that did not shape `designed`")
    best = real[list(learners)].max(axis=1)
    table = asked[["dataset"]].assign(best=best)
    for name in MADE:
        table[name] = predicted_best(problems[problems["source"] == name], asked, learners, seed)
    others = [best[real["family"] != family].mean() for family in asked["family"]]
    from_real = (
        predicted_best(real[real["family"] != family], own, learners, seed)
        for family, own in asked.groupby("family")
    )
    return table.assign(real=pd.concat(from_real), constant=others)


def ranks(problems: pd.DataFrame, learners: Sequence[str]) -> pd.DataFrame:
    table = {source: rank_table(own[list(learners)]).mean() for source, own in problems.groupby("source")}
    return pd.DataFrame(table).rename_axis("learner").reset_index()


def verdicts(
    problems: pd.DataFrame, foretold: pd.DataFrame, duels: pd.DataFrame, learners: Sequence[str], seed: int
) -> pd.DataFrame:
    """A row a test. `real` is what other real families give, which no made collection need better."""
    asked = problems[problems["source"] == HELD_OUT]
    groups = {"real" if name == SHAPING else name: own for name, own in problems.groupby("source")}
    groups = {name: own for name, own in groups.items() if name != HELD_OUT and len(own) > 1}
    auc = {name: telling_apart(own, asked, seed) for name, own in groups.items()}
    error = 100 * foretold[[*MADE, "real", "constant"]].sub(foretold["best"], axis=0).abs().mean()
    tau = {name: rank_agreement(own, asked, learners) for name, own in groups.items()}
    claimed, favoured = duels[duels["claimed"] >= LEAD], chosen_run(None).table("competence/favoured.csv")
    kept = {"designed": (claimed["lead"] > 0).mean(), "S1": favoured["confirmed"].mean()}
    tests = {
        "AUC of made against real": (auc, "at most 0.75", auc["designed"] <= 0.75),
        "Error in the best accuracy, in points": (
            error.to_dict(),
            "within 0.5 of real",
            error["designed"] <= error["real"] + 0.5,
        ),
        "Kendall's tau of the mean ranks": (tau, "at least 0.85", tau["designed"] >= 0.85),
        "Share of leads that survive fresh data": (kept, "at least 0.9", kept["designed"] >= 0.9),
    }
    rows = [
        {"test": test, **values, "goal": goal, "verdict": "reached" if reached else "falls short"}
        for test, (values, goal, reached) in tests.items()
    ]
    return pd.DataFrame(rows, columns=["test", *MADE, "real", "constant", "goal", "verdict"])


def _measures(problems: pd.DataFrame) -> np.ndarray:
    return problems[list(THESIS_MEASURES)].clip(upper=FAR).to_numpy()


def telling_apart(made: pd.DataFrame, real: pd.DataFrame, seed: int) -> float:
    """A forest's cross-validated AUC. Made problems of one family may lie on both sides, which helps it."""
    folds = RepeatedStratifiedKFold(n_splits=min(5, len(made), len(real)), n_repeats=3, random_state=seed)
    forest = RandomForestClassifier(class_weight="balanced", random_state=seed)
    is_made = np.arange(len(made) + len(real)) < len(made)
    both = _measures(pd.concat([made, real]))
    return float(cross_val_score(forest, both, is_made, scoring="roc_auc", cv=folds).mean())


def predicted_best(known: pd.DataFrame, asked: pd.DataFrame, learners: Sequence[str], seed: int) -> pd.Series:
    """The best accuracy of each `asked` problem, as a forest learns it from the measures of the `known`."""
    forest = RandomForestRegressor(random_state=seed).fit(_measures(known), known[list(learners)].max(axis=1))
    return pd.Series(forest.predict(_measures(asked)), asked.index)


def rank_agreement(made: pd.DataFrame, real: pd.DataFrame, learners: Sequence[str]) -> float:
    return float(
        kendalltau(rank_table(made[list(learners)]).mean(), rank_table(real[list(learners)]).mean()).statistic
    )
