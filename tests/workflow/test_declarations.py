"""What a cluster needs to know of each rule, and the check that two runs agree."""

import re
import subprocess
import sys

from workflow_runs import ROOT


def rules():
    for file in [ROOT / "workflow/Snakefile", *ROOT.glob("workflow/rules/*.smk")]:
        yield from re.split(r"^(?= *(?:use rule |checkpoint |rule[ :]))", file.read_text(), flags=re.M)[1:]


def test_every_job_declares_memory_and_time():
    jobs = [rule for rule in rules() if re.search(r"^ +(script|shell|run):", rule, re.M)]
    assert len(jobs) > 25
    for rule in jobs:
        assert "resources:" in rule, rule
    for rule in rules():
        assert "resources:" not in rule or ("mem_mb=" in rule and "runtime=" in rule), rule


def test_comparing_runs_notices_any_table_but_the_timings(tmp_path):
    def compare(name, text):
        (tmp_path / "b" / name).write_text(text)
        line = [sys.executable, ROOT / "scripts/compare-runs", tmp_path / "a", tmp_path / "b"]
        done = subprocess.run(line, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    for run in ("a", "b"):
        (tmp_path / run / "timings").mkdir(parents=True)
        (tmp_path / run / "scores.csv").write_text("1\n")
        (tmp_path / run / "timings/fits.csv").write_text("1\n")
    assert compare("timings/fits.csv", "2\n") == (0, "1 tables are equal\n")
    assert compare("scores.csv", "2\n") == (1, "scores.csv differs\n")
    assert compare("more.csv", "1\n") == (1, "only one run has more.csv\nscores.csv differs\n")
