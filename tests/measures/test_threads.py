import os
import signal
import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from datascape.measures.threads import Workers, one_blas_thread, usable_threads


def test_threads_follow_the_environment(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    cores = usable_threads()
    for text, threads in (("1", 1), ("1,4", 1), ("4096", cores), ("many", cores), ("0", cores)):
        monkeypatch.setenv("OMP_NUM_THREADS", text)
        assert usable_threads() == threads


def test_ctrl_c_stops_every_worker():
    workers, ended = Workers(2), threading.Semaphore(0)

    def endless(position):
        try:
            if position == 1:
                os.kill(os.getpid(), signal.SIGINT)
            while True:
                workers.advance(0)
        finally:
            ended.release()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            workers.run(lambda: workers.hand_out(endless, [0, 1]), work=1e12, steps=1)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert ended.acquire(timeout=30) and ended.acquire(timeout=30)


@pytest.mark.parametrize("busy", [0, 1])
def test_a_worker_that_has_finished_helps_with_nested_work(busy):
    workers, both = Workers(2), threading.Barrier(2, timeout=30)

    def task(position):
        return sorted(workers.map(lambda _: both.wait(), range(2 * (position == busy))))

    assert workers.run(lambda: workers.hand_out(task, range(2)), work=1e12, steps=1)[busy] == [0, 1]


def test_a_failure_in_any_worker_reaches_the_caller():
    workers = Workers(3)
    with pytest.raises(ZeroDivisionError):
        workers.run(lambda: workers.map(lambda number: 1 / number, range(-20, 20)), work=1e12, steps=1)


def test_calls_that_overlap_leave_blas_as_it_was():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    first, second = one_blas_thread(True), one_blas_thread(True)
    with first:
        pass  # loads the libraries
    with threadpool_limits(2, "blas"):
        first.__enter__()
        second.__enter__()
        first.__exit__()
        assert 1 in counts()
        second.__exit__()
        assert counts() == {2}
