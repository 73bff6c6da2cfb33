"""What the benchmarks share."""

import sys
from collections.abc import Callable
from pathlib import Path

import yaml

from datascape._utils.errors import DatascapeError

ROOT = Path(__file__).resolve().parents[2]
GENERATION = yaml.safe_load((ROOT / "config" / "config.yaml").read_text(encoding="utf-8"))["generation"]


def launch(benchmark: Callable[[], None]) -> None:
    try:
        benchmark()
    except DatascapeError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
