"""A full disk, a table cut short, and a run of another format."""

import errno
import os
import shutil
import subprocess
import sys

import pytest
from workflow_runs import ROOT, new_project, snakemake

from datascape import DatascapeError
from datascape._utils.integrity import check_whole, record
from datascape.io.tables import load_table

# A rule's script, with a stand-in for the object that Snakemake gives it.
JOB = """
import resource, sys, types, warnings
from pathlib import Path
from job import logged
{imports}
log, source, target, room = sys.argv[1:]
if room:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), int(room)))
job = types.SimpleNamespace(log=[log], input=[source], output=[target], config={{"name": "test"}})
with logged(job):
    {work}
"""
WRITE = "Path(target).write_text('a\\n1\\n')"


@pytest.fixture
def job(tmp_path):
    (tmp_path / "results/test").mkdir(parents=True)

    def job(work=WRITE, imports="", log="job.log", source="none", target="results/test/out.csv", room=""):
        script = JOB.format(imports=imports, work=work)
        done = subprocess.run(
            [sys.executable, "-B", "-c", script, log, source, target, str(room)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": f"{ROOT}/workflow/scripts:{ROOT}/src"},
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stderr

    return job


def without_last_line(file):
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))


def test_the_cause_reaches_the_terminal_if_the_log_has_no_room(job, tmp_path):
    work = "write_text('a,b\\n' * 100, target)"
    status, terminal = job(work, "from datascape._utils.files import write_text", room=0)
    cause = f"cannot be written: {os.strerror(errno.EFBIG)}"
    assert status == 2
    assert terminal == f"warning: job.log: {cause}\nerror: results/test/out.csv: {cause}\n"
    assert not any((tmp_path / "results/test").iterdir())


def test_a_warning_is_not_lost_with_the_log(job):
    status, terminal = job(f"warnings.warn('beware'); {WRITE}", log="/dev/full")
    assert status == 0
    assert "/dev/full: cannot be written: No space left" in terminal and "warning: beware" in terminal


def test_a_log_that_cannot_be_made_is_named(job):
    assert job(log="results") == (1, "error: results: cannot be written: Is a directory\n")


def test_a_job_refuses_a_folder_with_a_file_cut_short(job, tmp_path):
    folder = "results/test/sets"
    assert job(f"Path(target).mkdir(); target += '/a.csv'; {WRITE}", target=folder) == (0, "")
    without_last_line(tmp_path / folder / "a.csv")
    assert job(source=folder) == (2, "")
    assert f"Delete {folder} and run the workflow again" in (tmp_path / "job.log").read_text()
    assert not (tmp_path / "results/test/out.csv").exists()


def test_a_job_clears_what_an_earlier_one_left(job, tmp_path):
    run = tmp_path / "results/test"
    (run / "out.csv").write_text("a\n1\n2\n")
    record(run, run / "out.csv")
    (run / ".123-out.csv").write_text("a\n")
    (run / ".123-left-out.csv").write_text("another job's")
    assert job(f"{WRITE}; check_whole(target)", "from datascape._utils.integrity import check_whole") == (
        0,
        "",
    )
    assert {file.name for file in run.iterdir()} == {"out.csv", ".written", ".123-left-out.csv"}


def test_any_table_or_figure_of_a_run_is_known_when_cut(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "run", ignore=shutil.ignore_patterns("timings"))
    check_whole(copy)
    files = [file for file in copy.rglob("*") if file.suffix in (".csv", ".parquet", ".png", ".pdf", ".tex")]
    assert len(files) > 100
    for file in files:
        without_last_line(file)
        with pytest.raises(DatascapeError, match="is cut short"):
            (load_table if file.suffix in (".csv", ".parquet") else check_whole)(file)


def test_a_job_names_a_cut_input_which_is_made_again_once_deleted(tmp_path):
    seed, user = "results/test/data/seeds/yinyang.parquet", "results/test/provenance.json"
    snakemake(new_project(tmp_path), seed)
    whole = (tmp_path / seed).read_bytes()
    (tmp_path / seed).write_bytes(whole[:1000])
    with pytest.raises(AssertionError, match=f"{seed} is cut short: it has 1,000 of .* Delete {seed} and"):
        snakemake(tmp_path, user)
    (tmp_path / seed).unlink()
    snakemake(tmp_path, seed)
    assert (tmp_path / seed).read_bytes() == whole


def test_the_workflow_leaves_a_run_of_an_unknown_format_alone(tmp_path):
    stored = tmp_path / "results/test/provenance.json"
    stored.parent.mkdir(parents=True)
    stored.write_text('{"format_version": 99}')
    with pytest.raises(AssertionError, match="format version 99 is unknown; this datascape reads 1 to 2"):
        snakemake(new_project(tmp_path), "data", "--forceall")
    assert list(stored.parent.iterdir()) == [stored]
    assert stored.read_text() == '{"format_version": 99}'
