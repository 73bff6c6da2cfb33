"""`hardness`: which rows are hard to classify, and whose label is probably wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, shown, warn
from datascape._utils.streams import derive_seed
from datascape.datasets.structure import with_structure
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import Fit, FitSpec
from datascape.evaluation.label_noise import is_learnt, own, pooled, suspects
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import as_metrics
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Detail
from datascape.learners.folds import Fold
from datascape.learners.registry import BUILT_IN, LearnerSpec, specify
from datascape.learners.table import encode
from datascape.measures.inputs import require_two_classes
from datascape.measures.instances import instance_measures
from datascape.measures.threads import usable_threads
from datascape.reports.blocks import Paragraph, Section, Table, Verbatim
from datascape.reports.report import Report
from datascape.reports.text import counted
from datascape.toolkit.loading import load
from datascape.toolkit.measurements import heading, summary

# Leaves of three rows keep one wrong label from deciding a region. Which learner counts, the rows decide.
LEARNERS = (
    specify("RF", "forest", {"n_estimators": 50, "min_samples_leaf": 3}),
    specify("ExtraTrees", "extra trees", {"n_estimators": 50}),
    specify(
        make_pipeline(Nystroem(n_components=200), LogisticRegression(C=10, tol=1e-3)),
        "kernel logistic",
        scaling="standard",
    ),
    specify("Logistic", "logistic", {"C": 0.3, "tol": 1e-3}),
)
FOLDS, MOST_TRAINING_ROWS = 5, 20_000
_PROTOCOL = Protocol(folds=FOLDS, forward=False)
_CELLS_WORTH_WORKERS = 50_000
_NOTHING_LEARNT = (
    "nothing can be learnt of the class from these attributes, so hardness says little more than how rare "
    "a row's class is, and no label can be shown to be wrong"
)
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
        notes = Paragraph(*(f"{note[0].upper()}{note[1:]}." for note in rows.attrs["notes"]))
        table = Table(hardest.assign(suspect=np.where(hardest["suspect"], "yes", "no")), _COLUMNS)
        legend = Paragraph(
            f"These are the {len(hardest):,} hardest of {len(rows):,} rows; -o writes them all.",
            "Hardness is 1 minus the probability of the row's class, by learners that did not see the row.",
            "The measures also run from 0, easy, to 1.",
            "Where a class is rare or overlaps another, a row is hard without being wrong.",
        )
        return [Section("", header, notes, table, legend)]


def hardness(
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    keep: Any = (),
    random_state: int = 0,
    threads: int | None = None,
    exact: bool = False,
) -> pd.DataFrame:
    """How hard each row is. It takes `X, y`, a `Dataset` or a path, and the options of `recommend`.

    With `time`, whole blocks are held out, so that every row is scored. `threads` never changes a result.
    Above 50,000 rows kDN, N1, N2 and LSC are estimates with `attrs["standard_errors"]`, unless `exact`.

    It returns a row for each row of `X`, in its order and with its index, and `attrs["notes"]`:

    line : where the row starts in its file, if it came from one
    class, predicted : its label, and the class that learners trained on other rows find likeliest
    hardness : 1 minus the probability that they give its label
    suspect : whether its label is probably wrong
    kDN : the share of its five nearest rows that have another class
    N1 : the share of its edges in the minimum spanning tree that lead to another class
    N2 : a / (a + b), for the distances a to the nearest row of its class and b to the nearest of another
    LSC : 1 minus the share of its class that lies nearer than b, itself included
    CL : 1 minus its class's likelihood under naive Bayes, as a share of all classes'
    """
    require_count("random_state", random_state, least=0)
    threads = usable_threads() if threads is None else threads
    require_count("threads", threads)
    loaded = load(X, y, groups=groups, time=time, independent=independent, keep=keep)
    require_two_classes(loaded)
    dataset = with_structure(loaded)
    measures = instance_measures(dataset, threads, _kept_apart(dataset), exact, random_state)
    table = encode(dataset)
    large = table.columns.size > _CELLS_WORTH_WORKERS
    jobs = min(threads, FOLDS * len(LEARNERS)) if large and threads > 1 else 0
    with Engine(jobs, progress=large) as engine:
        result, learnt = judged(dataset, out_of_fold(engine, dataset, LEARNERS, random_state))
    result = result.assign(**measures, CL=1 - own(_likelihoods(dataset), table.classes))
    if dataset.lines is not None:
        result.insert(0, "line", dataset.lines)
    result.attrs["notes"] = notes = [finding.message for finding in dataset.findings]
    if not learnt:
        notes.append(_NOTHING_LEARNT)
    result.attrs["standard_errors"] = errors = measures.attrs["standard_errors"]
    if errors:
        typical = ", ".join(f"{error:.2g} in {name}" for name, error in errors.items())
        notes.append(
            f"on so many rows some measures are estimates, with standard errors for a row of {typical}; "
            "--exact or exact=True computes them in full"
        )
    for note in notes[len(loaded.findings) :]:
        warn(note)
    return result.set_axis(X.index) if isinstance(X, pd.DataFrame | pd.Series) else result


def judged(dataset: Dataset, opinions: np.ndarray) -> tuple[pd.DataFrame, bool]:
    """What the learners together say of each row, and whether they learnt anything."""
    present, classes = np.unique(dataset.y.array.codes, return_inverse=True)
    probabilities = pooled(opinions, classes)
    columns = {
        "class": dataset.y,
        "predicted": pd.Categorical.from_codes(present[probabilities.argmax(1)], dtype=dataset.y.dtype),
        "hardness": np.clip(1 - own(probabilities, classes), 0, 1),
        "suspect": suspects(probabilities, classes),
    }
    return pd.DataFrame(columns), is_learnt(probabilities, classes)


def out_of_fold(
    engine: Engine,
    dataset: Dataset,
    learners: Sequence[LearnerSpec],
    seed: int,
    most_rows: int = MOST_TRAINING_ROWS,
    deadline: float = np.inf,
) -> np.ndarray:
    """Learners × rows × classes: probabilities from fits that saw neither the row nor its group or block."""
    whole = replace(Fold.of(dataset), frame=None, spare=None)
    splits = list(_PROTOCOL.splits(dataset, seed))
    specs = [FitSpec(learner, as_metrics("neg_log_loss")) for learner in learners]

    def fits() -> Iterator[Fit]:
        for split in splits:
            fold = whole.with_rows(_PROTOCOL.sample(dataset, most_rows, seed, split.train), split.test)
            for at, spec in enumerate(specs):
                yield Fit(spec, fold, derive_seed(seed, "hardness", split.fold), at)

    found = np.zeros((len(specs), len(dataset), count := whole.table.n_classes))
    for fit, outcome in engine.run(fits(), len(splits) * len(specs), deadline):
        if outcome.predictions is None:
            raise DatascapeError(f"the {fit.spec.learner.name} could not be fitted: {outcome.error}")
        found[fit.tag, fit.fold.test_rows] = outcome.predictions.filled(count)[1]
    return found


def _kept_apart(dataset: Dataset) -> np.ndarray | None:
    """Each row's group or, in time, its block."""
    blocks = np.empty(len(dataset), dtype=np.int64)
    for split in _PROTOCOL.splits(dataset):
        blocks[split.test] = split.fold
    return blocks if dataset.groups is None and dataset.time is not None else dataset.groups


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
