"""Finished fits on disk, so that none is made twice.

A fit is a line: a digest of all that decides it, a space, and its outcome as JSON. Each process appends
to a file of its own, so many can fill one folder, and a kill costs at most the line being written.
"""

import base64
import hashlib
import json
import uuid
import zlib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import joblib
import numpy as np

from datascape import learners
from datascape._utils.checksums import source_digest
from datascape._utils.errors import DatascapeError
from datascape.evaluation._fingerprints import fingerprint
from datascape.evaluation.fits import ANSWERED, TIMED_OUT, Fit, FitSpec, Outcome
from datascape.learners.fitting import Detail, Predictions
from datascape.learners.folds import Fold

FORMAT_VERSION = 1


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"v{FORMAT_VERSION}"
        self._own = self._folder / f"{uuid.uuid4().hex}.fits"
        self._places: dict[bytes, list[tuple[Path, int]]] = defaultdict(list)
        self._specs: WeakKeyDictionary[FitSpec, tuple[str, dict[str, str]]] = WeakKeyDictionary()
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

    def get(self, fit: Fit, time_limit: float | None) -> Outcome | None:
        """The stored outcome, if it has all that the spec needs. A time-out holds up to its own limit."""
        digests, timed_out = self._metric_keys(fit), None
        for path, offset in self._places.get(self._key(fit), ()):
            with path.open("rb") as file, suppress(ValueError, KeyError, zlib.error):  # cut short, or lacking
                file.seek(offset)
                outcome = _decode(json.loads(file.readline()[65:]))
                if outcome.status == TIMED_OUT and time_limit is not None and time_limit <= outcome.seconds:
                    timed_out = outcome
                elif outcome.status == ANSWERED and outcome.detail >= fit.spec.detail:
                    return outcome._replace(values={name: outcome.values[digests[name]] for name in digests})
        return timed_out

    def put(self, fit: Fit, outcome: Outcome) -> None:
        """Keep an answer or a time-out. Other failures may come from the machine, and are tried again."""
        if outcome.status not in (ANSWERED, TIMED_OUT):
            return
        key, digests = self._key(fit), self._metric_keys(fit)
        record = outcome._asdict() | {
            "predictions": outcome.predictions and [_encode(part) for part in outcome.predictions],
            "values": {digests[name]: value for name, value in outcome.values.items()},
            "reused": True,
        }
        try:
            with self._own.open("ab") as file:
                self._places[key].append((self._own, file.tell()))
                file.write(b"%s %s\n" % (key, json.dumps(record).encode()))
        except OSError as error:
            raise DatascapeError(f"{self._folder}: cannot be written: {error.strerror}") from None

    def _key(self, fit: Fit) -> bytes:
        if fit.fold not in self._folds:
            self._folds[fit.fold] = _fold_digest(fit.fold)
        facts = [_own_code(), self._digests(fit.spec)[0], self._folds[fit.fold], fit.seed]
        if fit.spec.wants_dataframe and fit.fold.frame is not None:
            kinds = fit.fold.frame.dtypes.items()
            facts.append([(name, list(getattr(kind, "categories", ()))) for name, kind in kinds])
        if fit.spec.guide:
            facts.append([np.asarray(fit.fold.labels).tolist(), joblib.hash(fit.fold.inner)])
        return hashlib.sha256(repr(facts).encode()).hexdigest().encode()

    def _metric_keys(self, fit: Fit) -> dict[str, str]:
        labels = zlib.crc32(repr(np.asarray(fit.fold.labels).tolist()).encode())
        return {name: f"{digest}-{labels}" for name, digest in self._digests(fit.spec)[1].items()}

    def _digests(self, spec: FitSpec) -> tuple[str, dict[str, str]]:
        """Of the learner, and by name of each metric that needs the model."""
        if spec not in self._specs:
            metrics = {metric.name: _digest(metric.scorer) for metric in spec.model_metrics}
            self._specs[spec] = _digest((spec.learner, spec.model, spec.guide, spec.config)), metrics
        return self._specs[spec]


def _digest(value: Any) -> str:
    try:
        return fingerprint(value)
    except Exception:  # nothing shows that what cannot be pickled is unchanged
        return uuid.uuid4().hex


@cache
def _own_code() -> str:
    here = Path(__file__).parent
    scoring = [here / f"{name}.py" for name in ("fits", "scorers", "metrics", "protocols")]
    return source_digest([*Path(learners.__file__).parent.glob("*.py"), *scoring])


def _fold_digest(fold: Fold) -> str:
    digest = hashlib.sha256()
    for array in (*fold.table[:3], fold.train_rows, fold.test_rows):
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
