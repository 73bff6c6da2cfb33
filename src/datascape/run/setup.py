"""Preparing the processes of a workflow."""

import fcntl
import logging
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape.datasets.mirrors import without_password

_MIRROR = "DATASCAPE_FULL_MIRROR"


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


def shield_interpreter_path() -> None:
    """Snakemake hands the interpreter's path to the shell unquoted, so one with a space goes through PATH."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, os.environ.get("PATH", os.defpath)])


def hide_password(config: dict[str, Any], logger: logging.Logger) -> None:
    """Snakemake logs its command line and stores the config, so jobs get the mirror from the environment."""
    full = os.environ[_MIRROR] = str(config.get("mirror") or "")
    if (shown := without_password(full)) == full:
        return
    config["mirror"] = shown
    sys.argv[:] = [word.replace(full, shown) for word in sys.argv]

    def redact(record: logging.LogRecord) -> bool:
        vars(record).update(
            {k: v.replace(full, shown) for k, v in vars(record).items() if isinstance(v, str)}
        )
        return True

    logger.addFilter(redact)


def full_mirror() -> str | None:
    """In a job: the config's mirror, with its password."""
    return os.environ[_MIRROR] or None
