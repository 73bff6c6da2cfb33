import fcntl
import os
from pathlib import Path

import pytest
from workflow_runs import new_project, snakemake


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A folder with an unbroken run on two cores. Tests only read it. .ci/run names one that it has made."""
    if made := os.environ.get("DATASCAPE_TEST_PROJECT"):
        return Path(made)
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "two cores"
    folder.mkdir(exist_ok=True)
    # The first of xdist's workers makes the run, and the others find nothing to do.
    with (folder / "turn").open("w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        snakemake(new_project(folder), "--cores", "2")
    return folder


@pytest.fixture(scope="session")
def run(project):
    return project / "results/test"
