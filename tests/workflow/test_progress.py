"""What the workflow tells a person."""

import re

import pytest
from workflow_runs import new_project, snakemake

from datascape.run.stages import STAGES, stage_of
from snakemake_logger_plugin_datascape import Progress, cause_in

SEED = "results/test/data/seeds/yinyang.parquet"


def test_a_run_shows_its_stages_and_leaves_snakemakes_output_to_the_log(tmp_path):
    output = snakemake(new_project(tmp_path), SEED)
    assert re.search(r"\d:\d\d +data +done +1 of 1 jobs\n$", output) and len(output.splitlines()) <= 3
    (log,) = tmp_path.glob(".snakemake/log/*")
    assert "Job stats" in log.read_text()


def test_a_failure_names_the_rule_the_cause_and_the_log(tmp_path):
    (tmp_path / "mine.csv").write_text("x,class\n1.5,a\n2.5,b,c\n3.5,b\n")
    with pytest.raises(AssertionError) as failure:
        snakemake(new_project(tmp_path), SEED, "--config", "seeds={yinyang: {file: mine.csv}}")
    output = str(failure.value).partition("\nassert")[0]
    assert output.count("rule build_seed failed: mine.csv: line 3") == 1
    assert (tmp_path / re.search(r"Its log: (.+)", output)[1]).is_file()
    assert "Stopped after 0 of 1 jobs" in output and "CalledProcessError" not in output


def test_the_cause_of_a_crash_is_its_last_exception(saved):
    trace = 'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\n    ^^^\n'
    log = saved(f"warning: odd\n{trace}KeyError: 1\n\nDuring that:\n\n{trace}ValueError: no\nmore\n", "a.log")
    assert cause_in([str(log)]) == "ValueError: no"
    assert cause_in([str(saved("warning: odd\n", "killed.log"))]) == cause_in(["never.log"]) == ""


def test_the_time_left_follows_each_rules_own_pace_and_the_cores():
    progress = Progress({"evolve": 11, "build_seed": 5, "all": 1, "total": 17}, now=0)
    progress.start(0, "evolve", 0)
    for job in (1, 2, 3):
        assert job > 2 or progress.seconds_left(20 * job - 20) is None
        progress.start(job, "build_seed", 20 * job - 20)
        progress.finish(job, 20 * job)
    progress.finish(0, 60)
    assert progress.seconds_left(60) == (10 * 60 + 2 * 20) / 2
    assert progress.line("data", 60) == "  1:00  data           3/5   4 of 16 jobs, about 5 min left"


def test_every_rule_of_a_run_has_a_stage(project):
    rules = re.findall(r"^(\w+) +\d+$", snakemake(project, "all", "reach", "-n", "--forceall"), re.MULTILINE)
    assert {stage_of(rule) for rule in rules} == {None, "compiling", *STAGES} - {"study", "transfer", "atlas"}
