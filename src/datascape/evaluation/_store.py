"""Finished fits on disk, so that none is made twice.

A fit is a line: a digest of all that decides it, a space, and its outcome as JSON. Each process appends
to a file of its own, so many can fill one folder, and a kill costs at most the line being written.

No digest sees all that a user's code reads. So fits that are known to come from one learner share a batch,
and a call repeats one fit of a batch before it trusts the others.
"""

import base64
import hashlib
import json
import uuid
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from datascape import learners
from datascape._utils.checksums import source_digest
from datascape._utils.errors import DatascapeError
from datascape.evaluation._fingerprints import CodeHasher
from datascape.evaluation.fits import ANSWERED, TIMED_OUT, Fit, FitSpec, Outcome
from datascape.learners.fitting import Detail, Predictions
from datascape.learners.folds import Fold

FORMAT_VERSION = 1


class _Facts(NamedTuple):
    """What the store knows of a spec."""

    learner: str  # its digest
    metrics: dict[str, str]  # by name, the digests of those that need the model
    foreign: bool  # whether any of its code is the user's
    trusted: dict[str, bool]  # by batch


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"v{FORMAT_VERSION}"
        self._own = self._folder / f"{uuid.uuid4().hex}.fits"
        self._places: dict[bytes, list[tuple[Path, int]]] = defaultdict(list)
        self._specs: WeakKeyDictionary[FitSpec, _Facts] = WeakKeyDictionary()
        self._folds: WeakKeyDictionary[Fold, str] = WeakKeyDictionary()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for path in sorted(self._folder.glob("*.fits")):
                with path.open("rb") as file:
                    offset = 0
                    for line in file:
                        self._places[line[:64]].append((path, offset))
                        offset += len(line)
        except OSError as error:
            raise DatascapeError(f"{error.filename}: cannot hold the fits: {error.strerror}") from None

    def get(self, fit: Fit, time_limit: float | None) -> tuple[Outcome | None, bool]:
        """The stored outcome, if it has all that the spec needs, and whether it must first be repeated.

        A time-out holds up to its own limit.
        """
        facts, unchecked, timed_out = self._facts(fit.spec), None, None
        for batch, outcome in self._stored(fit):
            if (trusted := facts.trusted.get(batch)) is False:
                continue
            if outcome.status == ANSWERED and (trusted or not facts.foreign):
                return outcome, False
            if outcome.status == ANSWERED:
                unchecked = outcome
            elif time_limit is not None and time_limit <= outcome.seconds:
                timed_out = outcome
        return unchecked or timed_out, unchecked is not None

    def check(self, fit: Fit, repeated: Outcome) -> Outcome:
        """Trust the batches that hold this outcome of the fit, and no others that hold one."""
        trusted, standing = self._facts(fit.spec).trusted, repeated
        for batch, outcome in self._stored(fit):
            if outcome.status == ANSWERED and trusted.setdefault(batch, _agree(outcome, repeated)):
                standing = outcome
        return standing

    def _stored(self, fit: Fit) -> Iterator[tuple[str, Outcome]]:
        digests = self._facts(fit.spec).metrics
        for path, offset in self._places.get(self._key(fit), ()):
            with path.open("rb") as file, suppress(ValueError, KeyError, zlib.error):  # cut short, or lacking
                file.seek(offset)
                record = json.loads(file.readline()[65:])
                batch, outcome = record.pop("batch"), _decode(record)
                if outcome.status == TIMED_OUT:
                    yield batch, outcome
                elif outcome.detail >= fit.spec.detail:
                    yield (
                        batch,
                        outcome._replace(values={name: outcome.values[digests[name]] for name in digests}),
                    )

    def put(self, fit: Fit, outcome: Outcome) -> None:
        """Keep an answer or a time-out. Other failures may come from the machine, and are tried again."""
        if outcome.status not in (ANSWERED, TIMED_OUT):
            return
        key, digests, trusted = self._key(fit), self._facts(fit.spec).metrics, self._facts(fit.spec).trusted
        if not any(trusted.values()):
            trusted[uuid.uuid4().hex] = True
        record = outcome._asdict() | {
            "predictions": outcome.predictions and [_encode(part) for part in outcome.predictions],
            "values": {digests[name]: value for name, value in outcome.values.items()},
            "reused": True,
            "batch": next(filter(trusted.get, trusted)),
        }
        try:
            with self._own.open("ab") as file:
                self._places[key].append((self._own, file.tell()))
                file.write(b"%s %s\n" % (key, json.dumps(record).encode()))
        except OSError as error:
            raise DatascapeError(f"{self._folder}: cannot be written: {error.strerror}") from None

    def _key(self, fit: Fit) -> bytes:
        spec, fold = fit.spec, fit.fold
        if fold not in self._folds:
            self._folds[fold] = _array_digest([*fold.table[:3], fold.train_rows, fold.test_rows])
        facts = [_own_code(), self._facts(spec).learner, self._folds[fold], fit.seed, _labels(fold)]
        if spec.needs_inner:
            facts.append(_array_digest([rows for split in fold.inner for rows in split]))
        if spec.inputs.may_take_table and fold.frame is not None:
            kinds = [
                (name, list(getattr(kind, "categories", ()))) for name, kind in fold.frame.dtypes.items()
            ]
            facts += [kinds, fold.given, [list(values) for values in spec.inputs.restored(fold).values()]]
        return hashlib.sha256(repr(facts).encode()).hexdigest().encode()

    def _facts(self, spec: FitSpec) -> _Facts:
        if spec not in self._specs:
            learner = (
                spec.learner,
                spec.model,
                spec.guide,
                spec.config,
                spec.calibrates,
                spec.inputs.published,
            )
            hasher = CodeHasher()
            digest = _digest(learner, hasher)
            metrics = {metric.name: _digest(metric.scorer, CodeHasher()) for metric in spec.model_metrics}
            self._specs[spec] = _Facts(digest, metrics, hasher.foreign or bool(metrics), {})
        return self._specs[spec]


def _digest(value: Any, hasher: CodeHasher) -> str:
    try:
        return hasher.fingerprint(value)
    except Exception:  # nothing shows that what cannot be pickled is unchanged
        return uuid.uuid4().hex


def _agree(stored: Outcome, repeated: Outcome) -> bool:
    """To within what another machine's rounding explains."""
    if not (stored.predictions and repeated.predictions) or stored.tuned != repeated.tuned:
        return False
    values = ((value, repeated.values[name]) for name, value in stored.values.items())
    return all(
        one is other if one is None or other is None else np.allclose(one, other, 1e-9, 1e-12, equal_nan=True)
        for one, other in (*zip(stored.predictions, repeated.predictions, strict=True), *values)
    )


def _labels(fold: Fold) -> list[Any]:
    return [np.asarray(labels).tolist() for labels in (fold.labels, fold.texts)]


@cache
def _own_code() -> str:
    here = Path(__file__).parent
    scoring = [here / f"{name}.py" for name in ("fits", "tuning", "calibration", "scorers", "metrics")]
    return source_digest([*Path(learners.__file__).parent.glob("*.py"), *scoring])


def _array_digest(arrays: Sequence[np.ndarray]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def _encode(array: np.ndarray | None) -> list[Any] | None:
    if array is None:
        return None
    return [array.dtype.str, array.shape, base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()]


def _array(kind: str, shape: list[int], text: str) -> np.ndarray:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), kind).reshape(shape)


def _decode(record: dict[str, Any]) -> Outcome:
    outcome = Outcome(**record)
    parts = record["predictions"]
    predictions = parts and Predictions(*(part and _array(*part) for part in parts))
    return outcome._replace(predictions=predictions, detail=Detail(outcome.detail))
