"""The sets that a learner dominates, and the one that favours it most, checked on fresh folds."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run
from datascape.thesis.competence.leaders import TIE, leaders, mean_accuracies


def find_dominance(
    run: Run,
    scores: pd.DataFrame,
    learners: Sequence[LearnerSpec],
    protocol: Protocol,
    margin: float,
    seed: int,
) -> pd.DataFrame:
    """The sets that a learner leads by `margin` or more; `confirmed` where it still leads on fresh folds."""
    first = leaders(scores)
    candidates = first[(first["lead"] >= margin - TIE) & (first["lead"] > TIE)]
    fresh = leaders(_on_fresh_folds(run, candidates.index, learners, protocol, seed))
    both = candidates.join(fresh.add_prefix("fresh_"))
    confirmed = (both["fresh_learner"] == both["learner"]) & (both["fresh_lead"] > TIE)
    return both.assign(confirmed=confirmed).reset_index()


def _leads(means: pd.DataFrame) -> pd.DataFrame:
    """Each learner's accuracy less that of the best other learner with a score."""
    leads = pd.DataFrame({name: means[name] - means.drop(columns=name).max(axis=1) for name in means})
    # Rounding noise must neither make a lead nor choose between two equal ones.
    return leads.mask(leads.abs() <= TIE, 0.0).round(12)


def favoured_sets(
    run: Run, scores: pd.DataFrame, learners: Sequence[LearnerSpec], protocol: Protocol, seed: int
) -> pd.DataFrame:
    """For each `learner`, the `id` of the set where its `lead` over the best other is widest.

    A learner that leads nowhere gets the set where it is least behind, so a lead of 0 or less, and no
    `fresh_lead`: there is nothing to check. `confirmed` says that it leads outright on both kinds of folds.
    A failed fit takes that learner alone out of that set; one that has no set left has no `id`.
    """
    names = [learner.name for learner in learners]
    means = mean_accuracies(scores, names)
    leads = _leads(means)
    best = [leads[name].idxmax() if leads[name].notna().any() else None for name in names]
    table = pd.DataFrame({"learner": names, "id": best})

    def at(values: pd.DataFrame) -> list[float]:
        return [values[name].get(set_id, np.nan) for name, set_id in zip(names, best, strict=True)]

    table = table.assign(accuracy=at(means), lead=at(leads))
    again = _on_fresh_folds(run, table.loc[table["lead"] > 0, "id"], learners, protocol, seed)
    table["fresh_lead"] = pd.Series(at(_leads(mean_accuracies(again, names)))).where(table["lead"] > 0)
    return table.assign(confirmed=table["fresh_lead"] > 0)


def _on_fresh_folds(
    run: Run, ids: Iterable[str], learners: Sequence[LearnerSpec], protocol: Protocol, seed: int
) -> pd.DataFrame:
    return evaluate(map(run.dataset, ids), learners, protocol, seed=derive_seed(seed, "fresh folds"))
