"""Worker processes, each of which can be killed alone.

loky starts them, since it neither forks nor runs the calling script again. Its executor will not do:
one crash there fails every pending task, and it has no time limit.
"""

import multiprocessing
import os
import pickle
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

from joblib import cpu_count
from joblib.externals.loky.backend import get_context

from datascape._utils.garbage import lasting_objects

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# LOKY_MAX_CPU_COUNT is what `n_jobs=-1` comes to.
ENVIRONMENT = dict.fromkeys([*_THREAD_COUNTS, "LOKY_MAX_CPU_COUNT", "PYTHONUNBUFFERED"], "1")
_IDLE_SECONDS = 300
_STARTED = "started"


class WorkerFailure(NamedTuple):
    """In place of a result: the task overran its limit, or else its process ended."""

    seconds: float
    timed_out: bool
    cause: str


class Unprepared(NamedTuple):
    """In place of a result: the task could not be made ready in a worker."""

    cause: str


def _serve(pipe: Connection, lifeline: Connection) -> None:
    # When the parent lets go of the lifeline, however it ends, the shell kills this session and all that
    # a learner started in it. A thread could not, while C code holds the interpreter's lock.
    os.setsid()
    guard = subprocess.Popen(["/bin/sh", "-c", "read _; kill -9 0"], stdin=lifeline.fileno())  # noqa: F841
    os.dup2(2, 1)
    with lasting_objects():  # now, and not once the first task has come
        import_module("datascape.evaluation._serialization")
    process = multiprocessing.current_process()
    with suppress(EOFError, ConnectionError):
        while pipe.poll(_IDLE_SECONDS):
            message = pipe.recv_bytes()
            # A daemon may start no process. A module that runs the engine on import would do so without end.
            process.daemon = True
            try:
                prepare, arguments = pickle.loads(message)
                task = prepare(*arguments)
            except (Exception, SystemExit) as error:
                pipe.send(Unprepared(f"{type(error).__name__}: {error}"))
                continue
            process.daemon = False
            pipe.send(_STARTED)
            pipe.send(task())
    os._exit(0)


class _Worker:
    def __init__(self) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        lifeline, self._lifeline = multiprocessing.Pipe(duplex=False)
        self.process = get_context("loky").Process(
            target=_serve, args=(far_end, lifeline), daemon=True, env=ENVIRONMENT | {"PYTHONSAFEPATH": "1"}
        )
        self.process.start()
        far_end.close()
        lifeline.close()
        self.tainted = False
        self.started: float | None = None

    def stop(self) -> None:
        self._lifeline.close()
        self.pipe.close()
        if self.process.is_alive():
            os.kill(self.process.pid, signal.SIGKILL)
        self.process.join()

    def cause_of_death(self) -> str:
        status = self.process.exitcode
        meaning = f" ({signal.strsignal(-status)})" if status < 0 else ""
        return f"its process ended with status {status}{meaning}"


class _Task(NamedTuple):
    tag: Any
    message: bytes
    taints: bool
    time_limit: float | None
    resent: bool = False


# Starting a worker takes seconds, so those that ran no foreign code wait here for the next pool.
_spares: list[_Worker] = []
os.register_at_fork(after_in_child=_spares.clear)


def start_spares() -> None:
    """One for each core, which then do their imports while this process does its own."""
    _spares.extend([_Worker() for _ in range(cpu_count() - len(_spares))])


class Pool:
    """Runs a task in each of at most `size` workers."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, _Task] = {}

    @property
    def running(self) -> int:
        return len(self._busy)

    def submit(
        self, tag: Any, prepare: Callable[..., Any], arguments: Any, taints: bool, time_limit: float | None
    ) -> None:
        """Have a free worker run `prepare(*arguments)()`, of which only the second call is timed."""
        self._send(_Task(tag, pickle.dumps((prepare, arguments)), taints, time_limit))

    def _free_worker(self) -> _Worker:
        while len(self._idle) + len(self._busy) < self._size:  # all at once, so that they start together
            try:
                self._idle.insert(0, _spares.pop())
            except IndexError:
                self._idle.insert(0, _Worker())
        worker = self._idle.pop()
        if worker.process.is_alive():
            return worker
        worker.stop()
        return self._free_worker()

    def _send(self, task: _Task) -> None:
        worker = self._free_worker()
        self._busy[worker] = task
        worker.started, worker.tainted = None, worker.tainted or task.taints
        with suppress(ConnectionError):  # `collect` will find it dead
            worker.pipe.send_bytes(task.message)

    def collect(self, deadline: float) -> list[tuple[Any, Any]]:
        """Wait until a task ends. Each gives its tag and its result, a `WorkerFailure` or `Unprepared`."""
        ended: list[tuple[Any, Any]] = []
        while not ended:
            if time.monotonic() > deadline:
                raise TimeoutError
            ready = wait([worker.pipe for worker in self._busy], timeout=0.05)
            for worker, task in list(self._busy.items()):
                if (result := self._attend(worker, task, worker.pipe in ready)) is not None:
                    ended.append((task.tag, result))
        return ended

    def _attend(self, worker: _Worker, task: _Task, ready: bool) -> Any:
        seconds = 0.0 if worker.started is None else time.monotonic() - worker.started
        if ready:
            with suppress(EOFError, OSError):
                return self._receive(worker)
            worker.process.join(1)
        elif worker.process.is_alive():  # a child of a dead worker may hold the pipe open
            if task.time_limit is None or seconds <= task.time_limit:
                return None
            self._discard(worker)
            return WorkerFailure(task.time_limit, True, f"timed out after {task.time_limit:g} s")
        self._discard(worker)
        if worker.started is not None:
            return WorkerFailure(seconds, False, worker.cause_of_death())
        if task.resent:
            return WorkerFailure(seconds, False, f"{worker.cause_of_death()} while loading")
        self._send(task._replace(resent=True))  # it may have tired of waiting just then
        return None

    def _receive(self, worker: _Worker) -> Any:
        message = worker.pipe.recv()
        if isinstance(message, str):
            worker.started = time.monotonic()
            return None
        del self._busy[worker]
        self._idle.append(worker)
        return message

    def _discard(self, worker: _Worker) -> None:
        del self._busy[worker]
        worker.stop()

    def cancel(self) -> None:
        for worker in list(self._busy):
            self._discard(worker)

    def close(self) -> None:
        self.cancel()
        while self._idle:
            worker = self._idle.pop()
            if worker.tainted:
                worker.stop()
            else:
                _spares.append(worker)
