import importlib
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from sklearn.dummy import DummyClassifier

from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import score_learners
from datascape.learners.naming import specify_all

FOLDS = Protocol(folds=2)

# No `if __name__` guard. Its third fit hangs in C code that holds the interpreter's lock.
SCRIPT = """
import ctypes, os, subprocess
from sklearn.dummy import DummyClassifier
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import score_learners
from datascape.io.dataset import as_dataset
from datascape.learners.registry import specify

class Mine(DummyClassifier):
    def fit(self, X, y):
        with open("fits.txt", "a") as log:
            hangs = log.tell() == 2
            log.write(".")
        if hangs:
            print(os.getpid(), subprocess.Popen(["sleep", "600"]).pid, flush=True)
            ctypes.PyDLL(None).sleep(600)
        return super().fit(X, y)

X = [0.3, 2.5, 0.1, 1.7, 0.3, 2.2, 0.9, 1.1]
with Engine(jobs=1, store="store") as engine:
    result = score_learners(engine, [as_dataset(X, [0, 1] * 4)], [specify(Mine)], Protocol(folds=4))
print(result.times["reused"].sum())
"""


def unruly(action):
    class Unruly(DummyClassifier):
        """Misbehaves on the fold with an odd number of rows."""

        def fit(self, X, y):
            if len(y) % 2:
                action()
            return super().fit(X, y)

        def predict(self, X):
            return np.random.randint(2, size=len(X))  # noqa: NPY002

    return Unruly


def test_a_fit_that_misbehaves_costs_only_its_own_score(labelled, tmp_path, capfd):
    data = [labelled(well=41, ill=20)]
    specs = specify_all(
        {
            "exits": unruly(lambda: sys.exit(0)),
            "crashes": unruly(lambda: os._exit(0)),
            "hangs": unruly(lambda: time.sleep(600)),
            "prints": unruly(lambda: os.write(1, b"noise")),
            "RT": "RT",
        }
    )
    with Engine(2, time_limit=2, store=tmp_path) as engine, pytest.warns(DatascapeWarning) as caught:
        result = score_learners(engine, data, specs, FOLDS)
    assert [str(warning.message) for warning in caught] == [
        "exits failed in 1 fit(s), first on clouds: SystemExit: 0",
        "crashes crashed in 1 fit(s), first on clouds: its process ended with status 0",
        "hangs timed out in 1 fit(s), first on clouds: timed out after 2 s",
    ]
    assert result.scores["accuracy"].isna().sum() == 3 and capfd.readouterr().out == ""
    alone = score_learners(Engine(0), data, specs[3:], FOLDS).scores
    assert alone.equals(result.scores.tail(4).reset_index(drop=True))
    with Engine(1, time_limit=1, store=tmp_path) as engine, pytest.warns(DatascapeWarning, match="timed out"):
        assert score_learners(engine, data, specs[2:], FOLDS).times["reused"].all()


def test_a_killed_script_leaves_no_worker_and_goes_on_where_it_stopped(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as script:
        left = [psutil.Process(int(pid)) for pid in script.stderr.readline().split()]
        while sum(len(file.read_bytes().splitlines()) for file in tmp_path.glob("store/*/*")) < 2:
            time.sleep(0.05)
        script.send_signal(signal.SIGKILL)
        script.stderr.read()  # ends when no process holds the pipe
    assert len(left) == 2 and not any(map(is_running, left))
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "2\n"
    assert Path(tmp_path, "fits.txt").read_text() == "." * 6  # with the one that checks the store


def is_running(process):
    try:
        return bool(process.cmdline())
    except psutil.NoSuchProcess:
        return False


def test_a_learner_that_cannot_be_pickled_runs_here(labelled):
    lock = threading.Lock()
    with Engine(1) as engine, pytest.warns(DatascapeWarning, match="Unruly cannot be sent to a worker"):
        result = score_learners(engine, [labelled()], specify_all(unruly(lambda: lock.locked())), FOLDS)
    assert result.scores["accuracy"].notna().all()


def test_progress_goes_to_stderr(labelled, capsys):
    score_learners(Engine(0, progress=True), [labelled()], specify_all(["RT", "CART"]), FOLDS)
    out, err = capsys.readouterr()
    assert out == "" and "0/4" in err


@pytest.mark.parametrize("options", [{"jobs": -3}, {"time_limit": 0}, {"jobs": 0, "time_limit": 1}])
def test_bad_options_are_refused(options):
    with pytest.raises(DatascapeError, match="jobs|time limit"):
        Engine(**options)


NOISY = """
import ctypes, sys
from sklearn.dummy import DummyClassifier
WORD = "as written"
class Noisy(DummyClassifier):
    def fit(self, X, y):
        print(WORD), print("warning", file=sys.stderr), ctypes.CDLL(None).printf(b"from C\\n")
        return super().fit(X, y)
"""


@pytest.mark.parametrize("jobs", [0, 1])
def test_what_a_learner_prints_goes_to_the_log_and_it_sees_a_setting_made_at_run_time(
    labelled, tmp_path, monkeypatch, capfd, jobs
):
    (tmp_path / f"noisy{jobs}.py").write_text(NOISY)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module(f"noisy{jobs}")
    module.WORD = "as set"
    with Engine(jobs, log=tmp_path / "new/learners.log") as engine:
        score_learners(engine, [labelled()], specify_all(module.Noisy), FOLDS)
    lines = (tmp_path / "new/learners.log").read_text().splitlines()
    assert sorted(lines) == sorted(["as set", "warning", "from C"] * 2) and capfd.readouterr() == ("", "")
