"""`hardness`: which rows are hard to classify, and whose label is probably wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, shown
from datascape._utils.streams import derive_seed
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import Fit, FitSpec
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import as_metrics
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Detail
from datascape.learners.folds import Fold
from datascape.learners.registry import BUILT_IN, LearnerSpec, specify
from datascape.learners.table import encode
from datascape.measures.instances import instance_measures
from datascape.measures.threads import usable_threads
from datascape.reports.blocks import Paragraph, Section, Table, Verbatim
from datascape.reports.report import Report
from datascape.reports.text import counted
from datascape.toolkit.loading import load
from datascape.toolkit.measurements import heading, summary

# Leaves of three rows keep one wrong label from deciding a region. The third learner is smooth.
_TREES = {"n_estimators": 50, "min_samples_leaf": 3}
LEARNERS = (
    specify("sklearn.ensemble:RandomForestClassifier", "forest", _TREES),
    specify("ExtraTrees", "extra trees", _TREES | {"max_features": 0.33}),
    specify(make_pipeline(Nystroem(n_components=200), LogisticRegression(C=10, tol=1e-3)), "kernel logistic"),
)
FOLDS, MOST_TRAINING_ROWS = 5, 20_000
_RIVAL_ODDS, _SHARE_OF_USUAL = 3, 0.1
_CELLS_WORTH_WORKERS = 50_000
_COLUMNS = {
    "line": ("line", "d"),
    **{name: (name, "") for name in ("class", "predicted", "suspect")},
    **{name: (name, ".2f") for name in ("hardness", "kDN", "N1", "N2", "LSC", "CL")},
}


@dataclass(frozen=True, eq=False, repr=False)
class HardRows(Report):
    """The `top` hardest of the `rows` that `hardness` gave for a data set."""

    dataset: Dataset
    rows: pd.DataFrame
    top: int = 15

    def sections(self) -> list[Section]:
        rows, hardest = self.rows, self.rows.nlargest(self.top, "hardness")
        sizes = rows.loc[rows["suspect"], "class"].value_counts()
        classes = listing((f"{size:,} of {shown(name)}" for name, size in sizes[sizes > 0].items()), 5)
        found = f"{counted(sizes.sum(), 'suspect label')}{f': {classes}' if classes else ''}"
        header = Verbatim(heading({self.dataset.name: summary(self.dataset, [found])}))
        table = Table(hardest.assign(suspect=np.where(hardest["suspect"], "yes", "no")), _COLUMNS)
        legend = Paragraph(
            f"These are the {len(hardest):,} hardest of {len(rows):,} rows; -o writes them all.",
            "Hardness is 1 minus the probability of the row's class, by learners that did not see the row.",
            "The measures also run from 0, easy, to 1.",
            "Where classes overlap, a suspect label may well be right.",
        )
        return [Section("", header, table, legend)]


def hardness(X: Any, y: Any = None, *, random_state: int = 0, threads: int | None = None) -> pd.DataFrame:
    """How hard each row is. It takes `X, y`, a `Dataset` or a path, as `measure` does.

    `random_state` seeds the folds and the learners. `threads` is every core by default, and never changes
    a result.

    It returns a row for each row of `X`, in its order and with its index:

    line : where the row starts in its file, if it came from one
    class, predicted : its label, and the class that learners trained on other rows find likeliest
    hardness : 1 minus the probability that they give its label
    suspect : whether its label is probably wrong
    kDN, N1, N2, LSC, CL : its instance measures, from 0 to 1 and high for a hard row
    """
    require_count("random_state", random_state, least=0)
    dataset, threads = load(X, y), usable_threads() if threads is None else threads
    measures, table = instance_measures(dataset, threads), encode(dataset)
    large = table.columns.size > _CELLS_WORTH_WORKERS
    with Engine(
        min(threads, FOLDS * len(LEARNERS)) if large and threads > 1 else 0, progress=large
    ) as engine:
        probabilities = out_of_fold(engine, dataset, LEARNERS, random_state)
    present = np.unique(dataset.y.array.codes)
    result = pd.DataFrame(
        {
            "class": dataset.y,
            "predicted": pd.Categorical.from_codes(present[probabilities.argmax(1)], dtype=dataset.y.dtype),
            "hardness": np.clip(1 - _own(probabilities, table.classes), 0, 1),
            "suspect": _suspects(probabilities, table.classes),
            **measures,
            "CL": 1 - _own(_likelihoods(dataset), table.classes),
        }
    )
    if dataset.lines is not None:
        result.insert(0, "line", dataset.lines)
    return result.set_axis(X.index) if isinstance(X, pd.DataFrame | pd.Series) else result


def out_of_fold(engine: Engine, dataset: Dataset, learners: Sequence[LearnerSpec], seed: int) -> np.ndarray:
    """Rows × classes: the learners' mean probabilities, from fits that did not see the row."""
    table, protocol = encode(dataset), Protocol(folds=FOLDS)
    specs = [FitSpec(learner, as_metrics("neg_log_loss")) for learner in learners]

    def fits() -> Iterator[Fit]:
        for split in protocol.splits(dataset, seed):
            fold = Fold(table, protocol.sample(dataset, MOST_TRAINING_ROWS, seed, split.train), split.test)
            for at, spec in enumerate(specs):
                yield Fit(spec, fold, derive_seed(seed, "hardness", split.fold), at)

    found = np.zeros((len(specs), len(table.classes), table.n_classes))
    for fit, outcome in engine.run(fits(), FOLDS * len(specs)):
        if outcome.predictions is None:
            raise DatascapeError(f"the {fit.spec.learner.name} could not be fitted: {outcome.error}")
        found[fit.tag, fit.fold.test_rows] = outcome.predictions.filled(table.n_classes)[1]
    return found.mean(axis=0)


def _own(probabilities: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return probabilities[np.arange(len(classes)), classes]


def _suspects(probabilities: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Another class is far likelier, and slips explain the label better than the attributes do.

    The first alone holds for most rows of a rare class. A class's rate of slips shows in the half of the rows
    that least resembles it; where the class is under twice as probable as that, most such labels are slips.
    A row far below what is usual in its class is suspect even if slips are rare.
    """
    own = _own(probabilities, classes)
    usual = np.bincount(classes, own) / np.bincount(classes)
    unlike = probabilities <= np.median(probabilities, axis=0)
    slips = np.bincount(classes, _own(unlike, classes)) / unlike.sum(axis=0)
    limits = 2 * slips + _SHARE_OF_USUAL * usual
    return (probabilities.max(axis=1) > _RIVAL_ODDS * own) & (own < limits[classes])


def _likelihoods(dataset: Dataset) -> np.ndarray:
    """Naive Bayes on all rows, with its priors divided out."""
    table, rows = encode(dataset), np.arange(len(dataset))
    posteriors = FitSpec(BUILT_IN["NB"]).fit(Fold(table, rows, rows), 0).predict(Detail.CONFIDENCE)
    likelihoods = posteriors.filled(table.n_classes)[1] / (np.bincount(table.classes) + 1)
    return likelihoods / likelihoods.sum(axis=1, keepdims=True)


def plane(dataset: Dataset) -> pd.DataFrame:
    """Each row's `pc1` and `pc2`, of the attributes as the learners get them."""
    rows = np.arange(len(dataset))
    features = Fold(encode(dataset), rows, rows[:0]).matrices("standard")[0]
    # Two columns of zeros give any table two components.
    with np.errstate(invalid="ignore"):
        places = PCA(2, random_state=0).fit_transform(np.pad(features, ((0, 0), (0, 2))))
    return pd.DataFrame(places, columns=["pc1", "pc2"])
