"""Threads for long measurements, with a progress bar and a prompt stop on Ctrl-C."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 256

# Work is counted in pairs of rows × attributes; one core does some 10¹⁰ a second.
_WORTH_SHARING = 5e7
_WORTH_WATCHING = 1e9
_SECONDS_BEFORE_BAR = 2.0


def usable_threads() -> int:
    """The cores this process may use, or fewer if OMP_NUM_THREADS says so."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return min(int(asked), cores) if asked.isdecimal() and int(asked) > 0 else cores


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg.cython_lapack  # noqa: F401  (loads the BLAS that kernels call)

    return ThreadpoolController()


def one_blas_thread(needed: bool) -> AbstractContextManager[Any]:
    """Keep BLAS to one thread, since its rounding changes with their number."""
    return _thread_pools().limit(limits=1, user_api="blas") if needed else nullcontext()


@dataclass(eq=False)
class _Batch:
    function: Callable[[Any], Any]
    items: Sequence[Any]
    results: list[Any]
    taken: int = 0
    finished: int = 0


class Crew:
    """At most `threads` workers. A new crew works in the calling thread until `run` says otherwise."""

    def __init__(self, threads: int = 1) -> None:
        self.threads = threads
        self._signals: list[np.ndarray] = []
        self._news = threading.Condition()
        self._open: list[_Batch] = []  # those with an item that nobody has taken
        self._sharing = False
        self._halted = threading.Event()
        self._failure: BaseException | None = None

    def signals(self) -> np.ndarray:
        """A pair for one task: it stops once the first is set, and counts its steps in the second."""
        pair = np.zeros(2, np.int64)
        self._signals.append(pair)
        pair[0] = self._halted.is_set()
        return pair

    def advance(self, steps: int) -> None:
        """Count finished steps, and end the task here if the user has interrupted."""
        if self._halted.is_set():
            raise CancelledError
        self.signals()[1] = steps

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """`function` of each item. Calls may nest: a thread that waits takes on other work meanwhile."""
        if not self._sharing or len(items) < 2:
            return [function(item) for item in items]
        batch = _Batch(function, items, [None] * len(items))
        with self._news:
            self._open.append(batch)
            self._news.notify_all()
        self._work(until=batch)
        return batch.results

    def _work(self, until: _Batch | None = None) -> None:
        while True:
            with self._news:
                if self._halted.is_set():
                    raise CancelledError
                if until and until.finished == len(until.items):
                    return
                if not self._open:
                    self._news.wait()
                    continue
                batch = until if until and until in self._open else self._open[0]
                position, batch.taken = batch.taken, batch.taken + 1
                if batch.taken == len(batch.items):
                    self._open.remove(batch)
            batch.results[position] = batch.function(batch.items[position])
            with self._news:
                batch.finished += 1
                if batch.finished == len(batch.items):
                    self._news.notify_all()

    def _halt(self) -> None:
        with self._news:
            self._halted.set()
            self._news.notify_all()
        for pair in self._signals:
            pair[0] = 1

    def _halt_after(self, job: Callable[[], None]) -> None:
        try:
            job()
        except CancelledError:
            pass
        except BaseException as failure:
            self._failure = self._failure or failure
        self._halt()

    def run(self, task: Callable[[], Result], work: float, steps: int) -> Result:
        """Run a task of about `steps` steps, leaving this thread free to draw the bar and hear Ctrl-C."""
        if work < (_WORTH_SHARING if self.threads > 1 else _WORTH_WATCHING):
            self.threads = 1
            return task()
        results: list[Result] = []
        self._sharing = self.threads > 1
        try:
            for job in [lambda: results.append(task()), *[self._work] * (self.threads - 1)]:
                threading.Thread(target=self._halt_after, args=(job,), name="datascape").start()
            if not self._halted.wait(_SECONDS_BEFORE_BAR):
                self._watch(steps)
        finally:
            self._halt()
        if self._failure:
            raise self._failure
        return results[0]

    def _watch(self, steps: int) -> None:
        from tqdm import tqdm

        layout = "measuring {percentage:3.0f}%|{bar}| {elapsed}"
        with tqdm(total=steps, bar_format=layout, file=sys.stderr, disable=None, leave=False) as bar:
            while not self._halted.wait(0.2):
                bar.n = min(sum(int(pair[1]) for pair in self._signals), 0.99 * steps)
                bar.refresh()
