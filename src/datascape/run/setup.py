"""Preparing the processes of a workflow."""

import fcntl
import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape._utils.integrity import check_whole
from datascape.generation.plan import search_count
from datascape.run.provenance import check_format


def check_stored_run(folder: Path) -> None:
    """Refuse to build on a run of another format, or on a file that was cut short."""
    check_format(folder)
    check_whole(folder)


def table_memory(config: Mapping[str, Any], learners: int) -> tuple[int, int, int]:
    """The megabytes that a job needs to hold all sets on offer, the landscape, and the scores beyond S1-S4.

    The sizes of a row are those of docs/reproduce/workflow.md, with room to spare.
    """
    generation, protocol = config["generation"], config["evaluation"]["protocol"]
    offers = search_count(generation) * (generation["population"] + generation["archive"])
    folds = {"kfold": protocol["folds"], "repeated_kfold": protocol["folds"] * protocol["repeats"]}
    scored = config["evaluation"]["landscape_share"] * generation["size"]
    scores = round(scored * learners * folds.get(protocol["name"], 1))
    return offers // 400, generation["size"] // 1000, scores // 2000


def lock_folder(folder: Path) -> None:
    """Keep other workflows out until this process ends, however it does."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder / ".lock", os.O_CREAT | os.O_WRONLY, 0o666)
    except OSError as error:
        raise DatascapeError(f"{folder}: cannot be written: {error.strerror}") from None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise DatascapeError(
            f"another Snakemake is writing {folder}; wait for it, or choose another name"
        ) from None
    except OSError as error:
        # Some clusters' file systems have no locks.
        print(f"warning: {folder} cannot be locked ({error.strerror}); start no second run", file=sys.stderr)


def allow_local_modules() -> None:
    """Let the config name a classifier from a file in the working folder, however Snakemake was started."""
    sys.path.append(str(Path.cwd()))


def shield_interpreter_path() -> None:
    """Snakemake hands the interpreter's path to the shell unquoted, so one with a space goes through PATH."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, os.environ.get("PATH", os.defpath)])
