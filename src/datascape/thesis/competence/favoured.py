"""The set that favours each learner most, checked on fresh folds since the widest lead is partly luck."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run
from datascape.thesis.competence.leaders import TIE, mean_accuracies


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
    rows = []
    for name in names:
        best = leads[name].idxmax() if leads[name].notna().any() else None
        rows.append((name, best, means[name].get(best, np.nan), leads[name].get(best, np.nan)))
    table = pd.DataFrame(rows, columns=["learner", "id", "accuracy", "lead"])
    table["fresh_lead"] = np.nan
    leading = table[table["lead"] > 0]
    if len(leading):
        datasets = map(run.dataset, leading["id"])
        again = evaluate(datasets, learners, protocol, ["accuracy"], derive_seed(seed, "fresh folds"))
        fresh = _leads(mean_accuracies(again, names))
        table.loc[leading.index, "fresh_lead"] = [
            fresh.loc[row.id, row.learner] for row in leading.itertuples()
        ]
    return table.assign(confirmed=table["fresh_lead"] > 0)
