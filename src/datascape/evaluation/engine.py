"""The one engine that makes fits: on every core, each guarded from the others, and none of them twice."""

import multiprocessing
import sys
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from itertools import chain
from math import inf
from numbers import Real
from pathlib import Path
from typing import Any, Self

from joblib import cpu_count
from tqdm import tqdm

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.importing import one_line
from datascape._utils.messages import warn
from datascape.evaluation._cluster import Cluster
from datascape.evaluation._printing import printing_to
from datascape.evaluation._serialization import Payload, pack, prepare
from datascape.evaluation._store import Store
from datascape.evaluation._workers import Pool, Unprepared, WorkerFailure
from datascape.evaluation.fits import CRASHED, TIMED_OUT, Fit, FitSpec, Outcome, conditions


class Engine:
    """Use it in a `with` block, whose end stops its workers.

    jobs: the number of worker processes; None or -1 for one a core. With 0 the fits run in this
        process, where nothing guards against a crash or a hang. It may also be a Dask `Client` or its
        scheduler's address, if the workers share this machine's files and packages.
    time_limit: the seconds after which a fit is killed.
    store: a folder in which finished fits are kept, and from which they are reused.
    progress: whether to show a bar on stderr.
    log: a file to which all that a fit prints is appended, from C code too. Without one it goes to stderr.
    """

    def __init__(
        self,
        jobs: Any = None,
        time_limit: float | None = None,
        store: str | Path | None = None,
        progress: bool = False,
        log: str | Path | None = None,
    ) -> None:
        is_cluster = hasattr(jobs, "get_executor") or (isinstance(jobs, str) and ":" in jobs)
        cluster = Cluster(jobs) if is_cluster else None
        self.jobs: int = cluster.size if cluster else cpu_count() if jobs is None or jobs == -1 else jobs
        require_count("jobs", self.jobs, least=0)
        if multiprocessing.current_process().daemon:  # a worker of the caller's may start none
            self.jobs = 0
        if time_limit is not None and not (isinstance(time_limit, Real) and time_limit > 0):
            raise DatascapeError(f"the time limit must be a number of seconds above 0, not {time_limit!r}")
        if time_limit is not None and not self.jobs:
            raise DatascapeError("a time limit needs a worker process; set jobs to at least 1")
        self.time_limit: float | None = time_limit
        self.progress = progress
        self._store = None if store is None else Store(Path(store))
        self.log = None if log is None else Path(log).absolute()
        if self.log:
            try:
                self.log.parent.mkdir(parents=True, exist_ok=True)
                self.log.open("ab").close()
            except OSError as error:
                raise DatascapeError(f"{log}: cannot hold the log: {error.strerror}") from None
        self._pool = cluster or Pool(self.jobs)
        self._payloads: dict[FitSpec, Payload | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def run(
        self, fits: Iterable[Fit], total: int | None = None, deadline: float = inf
    ) -> Generator[tuple[Fit, Outcome], None, None]:
        """Each fit with its outcome, as they end. Closing the generator kills those still running.

        So does the `deadline`, a `time.monotonic()`, which raises `TimeoutError`.
        """
        with ExitStack() as stack:
            stack.callback(self._pool.cancel)
            bar = stack.enter_context(_bar(total)) if self.progress else None
            for fit, outcome in self._outcomes(fits, stack, deadline):
                if self._store and not outcome.reused:
                    self._store.put(fit, outcome)
                if bar is not None and outcome.reused and bar.total:
                    bar.total -= 1  # it must not flatter the estimate of the time left
                elif bar is not None:
                    bar.update()
                yield fit, outcome

    def _outcomes(
        self, fits: Iterable[Fit], stack: ExitStack, deadline: float
    ) -> Iterator[tuple[Fit, Outcome]]:
        here: set[FitSpec] = set()

        def attempt_here(fit: Fit) -> Outcome:
            if time.monotonic() > deadline:
                raise TimeoutError
            if fit.spec not in here:  # once, since that costs as much as a small fit
                here.add(fit.spec)
                stack.enter_context(conditions(fit.spec))
            with nullcontext() if fit.spec.inputs.is_built_in and not self.log else printing_to(self.log):
                return fit.spec.attempt(fit.fold, fit.seed, self._store is not None)

        def settle(fit: Fit, result: Any) -> tuple[Fit, Outcome]:
            if isinstance(result, Unprepared):
                self._keep_here(fit.spec, result.cause)
                return fit, attempt_here(fit)
            if isinstance(result, WorkerFailure):
                return fit, Outcome(TIMED_OUT if result.timed_out else CRASHED, result.seconds, result.cause)
            return fit, result

        def start(fit: Fit) -> Iterator[tuple[Fit, Outcome]]:
            if not (payload := self._payload(fit.spec)):
                yield fit, attempt_here(fit)
                return
            # The freed worker gets its next fit first, so that it does not wait for the caller.
            ended = self._pool.collect(deadline) if self._pool.running == self.jobs else []
            unused: dict[str, Any] = {} if fit.spec.inputs.may_take_table else {"frame": None, "spare": None}
            arguments = (payload.content, replace(fit.fold, **unused), fit.seed, bool(self._store), self.log)
            self._pool.submit(fit, prepare, arguments, payload.foreign, self.time_limit)
            yield from (settle(*each) for each in ended)

        def finish() -> Iterator[tuple[Fit, Outcome]]:
            while self._pool.running:
                yield from (settle(*each) for each in self._pool.collect(deadline))

        for fit in fits:
            stored, doubted = self._store.get(fit, self.time_limit) if self._store else (None, False)
            if self._store and doubted:
                for each, outcome in chain(start(fit), finish()):
                    yield each, self._store.check(fit, outcome) if each is fit else outcome
            else:
                yield from [(fit, stored)] if stored else start(fit)
        yield from finish()

    def _payload(self, spec: FitSpec) -> Payload | None:
        if self.jobs and spec not in self._payloads:
            try:
                self._payloads[spec] = pack(spec)
            except Exception as error:  # pickling runs the user's code
                self._keep_here(spec, one_line(error))
        return self._payloads.get(spec)

    def _keep_here(self, spec: FitSpec, cause: str) -> None:
        if self._payloads.get(spec, True):
            warn(
                f"{spec.learner.name} cannot be sent to a worker ({cause}), so it runs in this process, "
                "with no time limit and no guard against a crash"
            )
        self._payloads[spec] = None


def _bar(total: int | None) -> tqdm:
    # A log gets a line now and then, and not ten a second.
    pace = 0.1 if sys.stderr.isatty() else 10
    return tqdm(total=total, desc="fitting", unit="fit", leave=False, mininterval=pace, smoothing=0)
