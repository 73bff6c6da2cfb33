"""Fits on a Dask cluster, which hands out the tasks and repeats those of a worker that is lost.

Each of its threads runs its fits in a process of ours, so the time limit and the guard against a crash hold.
"""

import multiprocessing
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from math import inf
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape._utils.importing import one_line
from datascape.evaluation._workers import Pool

_thread = threading.local()


def _guarded(*task: Any) -> Any:
    multiprocessing.current_process().daemon = False  # or it may start no process
    if not hasattr(_thread, "pool"):
        _thread.pool = Pool(1)
    _thread.pool.submit(None, *task)
    return _thread.pool.collect(inf)[0][1]


class Cluster:
    """As a `Pool`, for a `distributed.Client` or its scheduler's address."""

    def __init__(self, client: Any) -> None:
        self._own = None
        if isinstance(client, str):
            try:
                from distributed import Client

                client = self._own = Client(client, set_as_default=False, timeout=10)
            except (ImportError, OSError, ValueError) as error:
                raise DatascapeError(f"no Dask cluster at {client}: {one_line(error)}") from None
        self._executor = client.get_executor(pure=False)
        self._futures: dict[Future[Any], Any] = {}
        # Enough to keep every thread busy, and to make an adaptive cluster grow.
        self.size = max(32, 2 * sum(client.nthreads().values()))

    @property
    def running(self) -> int:
        return len(self._futures)

    def submit(
        self, tag: Any, prepare: Callable[..., Any], arguments: Any, taints: bool, time_limit: float | None
    ) -> None:
        self._futures[self._executor.submit(_guarded, prepare, arguments, taints, time_limit)] = tag

    def collect(self, deadline: float) -> list[tuple[Any, Any]]:
        while not (ended := wait(self._futures, 1, FIRST_COMPLETED).done):
            if time.monotonic() > deadline:
                raise TimeoutError
        for future in ended:
            # A fit's own failure is a result, so this one is the cluster's, and no learner's.
            if error := "it was cancelled" if future.cancelled() else future.exception():
                raise DatascapeError(f"the cluster lost a fit: {error}")
        return [(self._futures.pop(future), future.result()) for future in ended]

    def cancel(self) -> None:
        while self._futures:
            self._futures.popitem()[0].cancel()

    def close(self) -> None:
        self.cancel()
        if self._own:
            self._own.close()
