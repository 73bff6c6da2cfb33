"""`datascape measure` on a small file in a new process: the first time ever, and later."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from launch import ROOT

import datascape
from datascape.datasets.retrieval import packaged_pima


def timed(words: list[str], source: Path, cache: Path) -> np.ndarray:
    """Wall and CPU seconds of a Python process that takes the package from `source`."""
    environment = {**os.environ, "PYTHONPATH": str(source), "NUMBA_CACHE_DIR": str(cache)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, *words], env=environment, capture_output=True, check=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return np.array([wall, sum(after[:2]) - sum(before[:2])])


def show(name: str, seconds: np.ndarray, baseline: np.ndarray) -> None:
    print(
        f"| {name} | {' | '.join(f'{number:.2f}' for number in (*seconds, *seconds / baseline))} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="also time the first run of this commit")
    parser.add_argument("--runs", type=int, default=9, help="of each later command, in turns")
    arguments = parser.parse_args()
    print("| A new process | Wall (s) | CPU (s) | Ratio, wall | Ratio, CPU |\n|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        datascape.write(packaged_pima(), folder / "pima.csv")
        measuring = ["-m", "datascape", "measure", str(folder / "pima.csv")]
        # A copy, as kernels that were compiled beside the sources would be found.
        source, cache = folder / "copy", folder / "cache"
        shutil.copytree(ROOT / "src", source, ignore=shutil.ignore_patterns("__pycache__"))
        first = baseline = timed(measuring, source, cache)
        if arguments.against:
            archive = subprocess.check_output(["git", "-C", ROOT, "archive", arguments.against, "src"])
            subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
            baseline = timed(measuring, folder / "src", folder / "old")
            show(f"The first `datascape measure` of {arguments.against}", baseline, baseline)
        show("The first `datascape measure`", first, baseline)

        later = {
            '`python -c "import pandas, numba"`': ["-c", "import pandas, numba"],
            "`datascape measure` on 768 × 8": measuring,
            "`datascape --help`": ["-m", "datascape", "--help"],
        }
        runs = [[timed(words, source, cache) for words in later.values()] for _ in range(arguments.runs)]
        medians = np.median(runs, axis=0)
        for name, seconds in zip(later, medians, strict=True):
            show(name, seconds, medians[0])


if __name__ == "__main__":
    main()
