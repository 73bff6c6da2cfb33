"""One run on one core, killed in the middle of each heavy stage and resumed each time."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil
import pytest
from workflow_runs import ROOT, command, new_project, planned, snakemake

# A job of each rule is killed once there are so many of these files. A job opens its log after its imports.
VICTIMS = {
    "evolve": (2, "logs/evolve/**/*.log"),
    "score_uci": (3, "logs/score_uci/*.log"),
    "score_collections": (4, "logs/score_collections/*/*.log"),
    "score_pool": (1, "logs/score_pool/*.log"),
    "find_dominance": (1, "logs/find_dominance.log"),
    "tabulate_domains": (1, "logs/tabulate_domains.log"),
    "hold_contest": (3, "contest/predictions/*/*/*.csv"),
}
PATIENCE = 900


class Kill(NamedTuple):
    rule: str
    was_working: bool
    finished: dict


def is_due(run, rule):
    count, pattern = VICTIMS[rule]
    return len(list(run.glob(pattern))) >= count


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def dates(run):
    """When each table of a finished job was written."""
    recorded = (run / record.relative_to(run / ".written") for record in run.glob(".written/**/*.crc"))
    return {file: file.stat().st_mtime_ns for file in (record.with_suffix("") for record in recorded)}


def kill_next(folder, waiting):
    """Run the workflow until one of the waiting victims is at work, and kill its process group."""
    run, deadline = folder / "results/test", time.monotonic() + PATIENCE
    with (folder / "output.txt").open("w") as output:
        main = psutil.Popen(
            command("--cores", "1"), cwd=folder, stdout=output, stderr=output, start_new_session=True
        )
    try:
        while not (due := [rule for rule in waiting if is_due(run, rule)]):
            assert main.poll() is None and time.monotonic() < deadline, (folder / "output.txt").read_text()
            time.sleep(0.05)
        os.killpg(main.pid, signal.SIGSTOP)
        jobs = main.children(recursive=True)
        held = {file.path for job in jobs if not has_ended(job) for file in job.open_files()}
    finally:
        with suppress(ProcessLookupError):
            os.killpg(main.pid, signal.SIGKILL)
        main.wait()
    while not all(map(has_ended, jobs)):
        assert time.monotonic() < deadline, "a job outlived the workflow"
        time.sleep(0.05)
    return Kill(due[0], any(path.startswith(f"{run}/logs/{due[0]}") for path in held), dates(run))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return new_project(tmp_path_factory.mktemp("one core"))


@pytest.fixture(scope="module")
def kills(folder, project):
    # `project` goes first, so that the kernels are compiled.
    kills = {}
    while waiting := VICTIMS.keys() - kills.keys():
        kill = kill_next(folder, waiting)
        kills[kill.rule] = kill
    snakemake(folder, "--cores", "1")
    return kills


@pytest.mark.parametrize("rule", VICTIMS)
def test_a_kill_loses_only_the_job_in_flight(kills, rule):
    assert kills[rule].was_working
    finished = kills[rule].finished
    assert finished and {file: file.stat().st_mtime_ns for file in finished} == finished


@pytest.mark.usefixtures("kills")
def test_the_tables_equal_those_of_an_unbroken_run_on_two_cores(folder, run):
    resumed = folder / "results/test"
    assert planned(folder) == {}
    for table in ("landscape.parquet", "collections.csv", "masks.parquet", "scores.parquet", "pool.parquet"):
        assert (resumed / table).is_file()
    compared = subprocess.run(
        [sys.executable, ROOT / "scripts/compare-runs", resumed, run], capture_output=True, text=True
    )
    assert compared.returncode == 0, compared.stderr
