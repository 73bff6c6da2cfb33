"""`datascape init`: the workflow and its configs, in a folder of one's own."""

import argparse
import shlex
from pathlib import Path

from datascape._utils.messages import warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if need be; no file is overwritten")
    parser.add_argument(
        "--upgrade", action="store_true", help="renew the workflow in DIR, and keep its settings and results"
    )


def run(arguments: argparse.Namespace) -> None:
    from datascape.run.project import UNKNOWN_ORIGIN, missing_packages, origin, upgrade_project, write_project

    folder = arguments.folder
    if arguments.upgrade:
        old, kept = upgrade_project(folder)
        if old:
            print(f"The files that were replaced are in {old}; carry over any edit of yours.")
        if kept:
            print(f"Kept as they are, though this version's differ: {', '.join(map(str, kept))}")
    else:
        write_project(folder)
    if origin() == UNKNOWN_ORIGIN:
        warn(f"where datascape came from is not recorded; replace {UNKNOWN_ORIGIN} in environment.yml")
    if missing := missing_packages():
        install = f"pip install {shlex.quote(f'datascape[workflow] @ {origin()}')}"
        warn(f"the workflow needs the extra `workflow` ({', '.join(missing)}); add it with: {install}")
    print(f"The settings are in {folder / 'config' / 'config.yaml'}. To run the workflow:")
    print(f"  cd {shlex.quote(str(folder))} && snakemake")
