"""Preparing the processes of a workflow."""

import logging
import os
import shlex
import sys
from typing import Any

from datascape.datasets.mirrors import without_password

_MIRROR = "DATASCAPE_FULL_MIRROR"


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
