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

# A job of each rule is killed just before it would put such a file in its place.
VICTIMS = {
    "evolve": "generation/guided/yinyang/0.parquet",
    "score_uci": "evaluation/uci/_shared.parquet",
    "score_collections": "evaluation/S1-S3/_shared.parquet",
    "score_pool": "evaluation/pool/0.parquet",
    "find_dominance": "competence/dominance.csv",
    "tabulate_pool": "figures/fig-4-2.csv",
    "hold_contest": "contest/predictions/*/S3/*.csv",
}
# Every Python of the workflow starts with this. Jobs are too short to be caught by watching them.
TRAP = """
import os, pathlib, signal
def replace(scratch, target, replace=pathlib.Path.replace):
    for rule, pattern in {victims}.items():
        if pathlib.Path(target).match("results/test/" + pattern):
            pathlib.Path("victim").write_text(rule)
            os.killpg(0, signal.SIGSTOP)
    return replace(scratch, target)
pathlib.Path.replace = replace
"""
PATIENCE = 900


class Kill(NamedTuple):
    rule: str
    was_working: bool
    finished: dict


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def dates(run):
    """When each table of a finished job was written."""
    recorded = (run / record.relative_to(run / ".written") for record in run.glob(".written/**/*.crc"))
    return {file: file.stat().st_mtime_ns for file in (record.with_suffix("") for record in recorded)}


def kill_next(folder, targets, victims):
    """Run the workflow until one of the victims is at work, and kill its process group."""
    run, deadline = folder / "results/test", time.monotonic() + PATIENCE
    (folder / "trap/sitecustomize.py").write_text(TRAP.format(victims=victims))
    path = os.pathsep.join([str(folder / "trap"), str(ROOT / "src")])
    with (folder / "output.txt").open("w") as output:
        main = psutil.Popen(
            command(*targets, "--cores", "1"),
            cwd=folder,
            env=os.environ | {"PYTHONPATH": path},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        while main.status() != psutil.STATUS_STOPPED:
            assert main.poll() is None and time.monotonic() < deadline, (folder / "output.txt").read_text()
            time.sleep(0.05)
        jobs = main.children(recursive=True)
        held = {file.path for job in jobs if not has_ended(job) for file in job.open_files()}
    finally:
        with suppress(ProcessLookupError):
            os.killpg(main.pid, signal.SIGKILL)
        main.wait()
    while not all(map(has_ended, jobs)):
        assert time.monotonic() < deadline, "a job outlived the workflow"
        time.sleep(0.05)
    rule = (folder / "victim").read_text()
    return Kill(rule, any(path.startswith(f"{run}/logs/{rule}") for path in held), dates(run))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return new_project(tmp_path_factory.mktemp("one core"))


@pytest.fixture(scope="module")
def targets(run):
    """Every table. Drawing the figures again would take as long as all the rest."""
    exhibits = [*run.glob("figures/*.csv"), *run.glob("tables/*")]
    stages = ["data", "measures", "generation", "evaluation", "statistics", "competence", "contest"]
    return stages + [f"results/test/{file.relative_to(run)}" for file in exhibits]


@pytest.fixture(scope="module")
def kills(folder, targets):
    (folder / "trap").mkdir()
    kills = {}
    while waiting := {rule: file for rule, file in VICTIMS.items() if rule not in kills}:
        kill = kill_next(folder, targets, waiting)
        kills[kill.rule] = kill
    snakemake(folder, *targets, "--cores", "1")
    return kills


@pytest.mark.parametrize("rule", VICTIMS)
def test_a_kill_loses_only_the_job_in_flight(kills, rule):
    assert kills[rule].was_working
    finished = kills[rule].finished
    assert finished and {file: file.stat().st_mtime_ns for file in finished} == finished


@pytest.mark.usefixtures("kills")
def test_the_tables_equal_those_of_an_unbroken_run_on_two_cores(folder, run, targets):
    resumed = folder / "results/test"
    assert planned(folder, *targets) == {}
    for table in ("landscape.parquet", "collections.csv", "masks.parquet", "scores.parquet", "pool.parquet"):
        assert (resumed / table).is_file()
    compared = subprocess.run(
        [sys.executable, ROOT / "scripts/compare-runs", resumed, run], capture_output=True, text=True
    )
    assert compared.returncode == 0, compared.stderr
