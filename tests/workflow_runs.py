"""Running the real workflow on config/test.yaml, in a folder of its own."""

import logging
import multiprocessing
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

from datascape.run.project import write_project

ROOT = Path(__file__).resolve().parents[1]
# Imports are most of a short run of Snakemake, so a server makes them once.
WARM = multiprocessing.get_context("forkserver")
WARM.set_forkserver_preload(
    ["snakemake.cli", "smart_open", "pandas", "jsonschema", "datascape.thesis.config"]
)


def command(*arguments, python=sys.executable):
    return [python, "-m", "snakemake", *arguments, "--configfile", "config/test.yaml"]


def start(folder, line, environment, log):
    """In a fork of the server."""
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = line[2:]
    try:
        runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
    finally:
        logging.shutdown()  # a fork ends without Python's own


def snakemake(folder, *arguments, python=sys.executable, **environment):
    line, settings = list(map(str, command(*arguments, python=python))), os.environ | environment
    with NamedTemporaryFile() as log:
        if python == sys.executable and not environment:
            (process := WARM.Process(target=start, args=(folder, line, settings, log.name))).start()
            process.join()
            status = process.exitcode
        else:  # the server's Python has read its settings already
            status = subprocess.call(line, cwd=folder, env=settings, stdout=log, stderr=log)
        output = Path(log.name).read_text()
    assert status == 0, output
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
