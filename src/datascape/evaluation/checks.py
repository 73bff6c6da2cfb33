"""What can be wrong with a table: each check, what its fault does to a score, and what to do about it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from datascape._utils.messages import listed
from datascape.datasets.predictors import STRONG, column_skills, telling_gaps
from datascape.evaluation.skew import imbalance
from datascape.io.dataset import Dataset, Finding

# A strong column is taken for a leak if it all but never errs, or has this share of the next best's errors.
_NEVER_ERRS, _STANDS_OUT = 0.97, 1 / 3
# The shares of suspect labels that make a finding. The rows of an unusual group all look wrong together.
_SUSPECT, _SUSPECT_IN_GROUPS = 0.01, 0.05


class Check(NamedTuple):
    """Without `find`, its findings come from reading, from `with_structure`, or from fitted learners."""

    title: str
    effect: str = ""
    advice: str = ""
    find: Callable[[Dataset], Iterable[Finding]] | None = None


def _telling_columns(dataset: Dataset) -> Iterator[Finding]:
    yield from (gaps := telling_gaps(dataset))
    skills = column_skills(dataset)
    strong, errors = list(skills.index[skills >= STRONG]), 1 - skills.to_numpy()
    alone = len(strong) == 1 < len(errors) and errors[0] <= _STANDS_OUT * errors[1]
    strong = [name for name in strong if name not in [gap.columns[0] for gap in gaps]]
    leaks = tuple(name for name in strong if alone or skills[name] >= _NEVER_ERRS)
    for kind, names in (("leak", leaks), ("predictor", tuple(strong[len(leaks) :]))):
        if names:
            verb = "predicts" if len(names) == 1 else "each predict"
            yield Finding(kind, names, f"{listed(names, 5)} {verb} the class very well alone")


def wrong_labels(dataset: Dataset, suspect: np.ndarray) -> list[Finding]:
    """Of the rows at the positions `suspect`. A few turn up in most tables, and make no finding."""
    if len(suspect) < max(2, len(dataset) * (_SUSPECT if dataset.groups is None else _SUSPECT_IN_GROUPS)):
        return []
    classes = tuple(dataset.y.iloc[suspect].value_counts().loc[lambda sizes: sizes > 0].index)
    message = f"{len(suspect):,} of {len(dataset):,} rows look far more like another class than their own"
    return [Finding("labels", (), message, classes=classes)]


_WHEN_KNOWN = "Leave out any column that is not known before the class is."
# By the kind of finding, the gravest first.
CHECKS = {
    "leak": Check(
        "A column may give the class away",
        "If it is filled in only once the class is known, a score with it will not hold in use.",
        _WHEN_KNOWN,
        _telling_columns,
    ),
    "drift": Check(
        "The later rows differ",
        "A score from the earlier rows need not hold for them.",
        "Look for a change in how they were recorded, and train on recent rows.",
    ),
    "groups": Check(
        "Rows share a unit, such as a patient",
        "Shuffled folds would test on units that the learner has seen.",
        "The scores here are for new units; split by unit in your own tests too.",
    ),
    "time": Check(
        "The rows follow an order",
        "Shuffled folds would train on a test row's neighbours.",
        "Do not shuffle the rows in your own tests.",
    ),
    "duplicates": Check(
        "Rows are repeated",
        "Shuffled folds would test on rows that the learner has seen.",
        "Remove the copies if they are accidents, such as those of a join.",
    ),
    "labels": Check(
        "Some labels look wrong",
        "A wrong label misleads a learner, and counts a right answer as an error.",
        "Nothing was changed. Check them at their source: a row can be unusual and still right.",
    ),
    "imbalance": Check(
        "The classes differ in size",
        "Accuracy would reward a learner that overlooks a small class.",
        "The scores here are balanced accuracy, the mean over the classes of the share that is found.",
        imbalance,
    ),
    "identifier": Check("A column names the rows", "Such a column can only be memorised."),
    "predictor": Check("Some columns nearly decide the class", "The problem may just be easy.", _WHEN_KNOWN),
    "missing": Check("A number stands for a missing value", "As a number it would be an outlier."),
    "spelling": Check("A value has several spellings", "Each would count as a category of its own."),
    "date": Check("A column holds dates", "New rows would lie outside the dates that a learner has seen."),
    "remarks": Check("A column holds notes"),
    "marked": Check("The file sets a column aside"),
}


def findings(dataset: Dataset) -> list[Finding]:
    """Those that the data set carries, and those of each check that needs no learner."""
    finders = [check.find for check in CHECKS.values() if check.find]
    return [*dataset.findings, *(finding for find in finders for finding in find(dataset))]


def telling(dataset: Dataset, found: Iterable[Finding]) -> list[Finding]:
    """The findings of columns that say much of the class, and are still attributes."""
    return [each for each in found if each.kind in ("leak", "predictor") and each.columns[0] in dataset.X]
