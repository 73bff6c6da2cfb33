"""Threads for long measurements, with a progress bar and a prompt stop on Ctrl-C.

The caller's thread only waits, so it hears Ctrl-C at once, whatever the workers are in the middle of.
They end at their next `advance`, `map` or look at their `signals`, or else with the process.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial, wraps
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from datascape._utils.checks import require_count

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 256

# Work is counted in pairs of rows × attributes; one core does some 10¹⁰ a second.
_WORTH_THREADS = 2e7
# Seconds before the bar appears, and between its updates.
_PACE_IN_A_TERMINAL, _PACE_IN_A_LOG = (2.0, 0.2), (15.0, 15.0)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_threads() -> int:
    """The cores this process may use, or fewer if OMP_NUM_THREADS says so."""
    cores = usable_cores()
    asked = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return min(int(asked), cores) if asked.isdecimal() and int(asked) > 0 else cores


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg.cython_lapack  # noqa: F401  (loads the BLAS that kernels call)

    return ThreadpoolController().select(user_api="blas")


class _BlasLimit:
    """The limit holds for the whole process, so the first thread to come sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = _thread_pools().limit(limits=1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_blas_limit = _BlasLimit()


def one_blas_thread(needed: bool) -> AbstractContextManager[Any]:
    """Keep BLAS to one thread, since its rounding changes with their number."""
    return _blas_limit if needed else nullcontext()


def once(make: Callable[[Any], Result]) -> Callable[[Any], Result]:
    """Keep what `make` gives for each owner, in its `parts`. Threads that ask meanwhile wait for it."""

    @wraps(make)
    def kept(owner: Any) -> Result:
        with owner.parts.setdefault((make, "lock"), threading.Lock()):
            if make not in owner.parts:
                owner.parts[make] = make(owner)
            return owner.parts[make]

    return kept


class _DaemonPool(Executor):
    """Unlike with ThreadPoolExecutor, Python can exit while a thread is in a long call to LAPACK."""

    def __init__(self, threads: int) -> None:
        self._threads, self._jobs = threads, SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None]()
        for _ in range(threads):
            threading.Thread(target=self._serve, name="datascape", daemon=True).start()

    def _serve(self) -> None:
        for future, job in iter(self._jobs.get, None):
            try:
                if future.set_running_or_notify_cancel():
                    future.set_result(job())
            except BaseException as error:
                future.set_exception(error)
            del future, job

    def submit(self, function: Callable[..., Result], /, *arguments: Any, **named: Any) -> Future[Result]:
        self._jobs.put((future := Future[Result](), partial(function, *arguments, **named)))
        return future

    def close(self) -> None:
        for _ in range(self._threads):
            self._jobs.put(None)


class Workers:
    """At most `threads` workers, or all usable. Outside `run`, all work stays in the calling thread."""

    def __init__(self, threads: int | None = 1) -> None:
        if threads is not None:
            require_count("threads", threads)
        self.threads, self._halted = min(int(threads or usable_threads()), MAX_THREADS), False
        self._signals: list[np.ndarray] = []
        self._pool: Executor | None = None

    def signals(self) -> np.ndarray:
        """A pair for one task: it stops once the first is set, and counts its steps in the second."""
        self._signals.append(pair := np.zeros(2, np.int64))
        pair[0] = self._halted
        return pair

    def advance(self, steps: int) -> None:
        """Count finished steps, and end the task here if the user has interrupted."""
        if self._halted:
            raise CancelledError
        if steps:
            self.signals()[1] = steps

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """`function` of each item. The caller works through them and idle workers help, so calls nest."""
        waiting, results = iter(range(len(items))), {}

        def drain() -> None:
            for position in waiting:
                self.advance(0)
                results[position] = function(items[position])

        spare = range(min(self.threads, len(items)) - 1)
        helpers = [self._pool.submit(drain) for _ in spare] if self._pool else []
        drain()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        return [results[position] for position in range(len(items))]

    def hand_out(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """The same for the task of `run`, which only waits: a worker that ends early is then free to help."""
        self.advance(0)
        return list((self._pool.map if self._pool else map)(function, items))

    def run(self, task: Callable[[], Result], work: float, steps: int) -> Result:
        """Run a task of about `steps` steps, leaving this thread free to draw the bar and hear Ctrl-C."""
        if work < _WORTH_THREADS:
            self.threads = 1
            return task()
        pool = _DaemonPool(self.threads + (self.threads > 1))  # one more, for `task` to wait in
        self._pool = pool if self.threads > 1 else None
        delay, pace = _PACE_IN_A_TERMINAL if sys.stderr and sys.stderr.isatty() else _PACE_IN_A_LOG
        try:
            running = pool.submit(task)
            if not _ends_within(running, delay):
                self._watch(running, steps, delay, pace)
            return running.result()
        finally:
            self._halted = True
            for pair in self._signals:
                pair[0] = 1
            pool.close()

    def _watch(self, running: Future[Any], steps: int, delay: float, pace: float) -> None:
        from tqdm import tqdm

        layout, hidden = "measuring {percentage:3.0f}%|{bar}| {elapsed}", not sys.stderr
        with tqdm(total=steps, bar_format=layout, leave=False, disable=hidden) as bar:
            bar.start_t = time.time() - delay
            while not running.done():
                bar.n = min(sum(int(pair[1]) for pair in self._signals), 0.99 * steps)
                bar.refresh()
                _ends_within(running, pace)


def _ends_within(running: Future[Any], seconds: float) -> bool:
    """Waits in short spells: a signal that the system hands to a worker does not wake this thread."""
    return any(wait([running], 0.2).done for _ in range(round(seconds / 0.2)))
