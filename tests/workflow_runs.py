"""Running the real workflow on config/test.yaml, in a folder of its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

from datascape.run.project import write_project

ROOT = Path(__file__).resolve().parents[1]


def command(*arguments, python=sys.executable):
    return [python, "-m", "snakemake", *arguments, "--configfile", "config/test.yaml"]


def snakemake(folder, *arguments, python=sys.executable, **environment):
    line = command(*arguments, python=python)
    done = subprocess.run(line, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    output = done.stdout + done.stderr
    assert done.returncode == 0, output
    return output


def planned(folder, *arguments, **environment):
    """The number of jobs that would run, by rule."""
    return jobs_in(snakemake(folder, *arguments, "--dry-run", **environment))


def jobs_in(output):
    jobs = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)}
    assert jobs or "Nothing to be done" in output
    return {rule: count for rule, count in jobs.items() if rule not in ("all", "default", "total")}


def new_project(folder):
    write_project(folder)
    return folder
