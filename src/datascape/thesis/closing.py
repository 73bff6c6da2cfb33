"""The lines with which a run ends. The Snakefile imports this, so it stays light."""

import csv
from pathlib import Path

from datascape.plots.names import with_real_name


def verdict_lines(claims: Path, real: str = "UCI") -> list[str]:
    """A line for each claim in the stored table of the claims."""
    verdicts: dict[str, list[str]] = {}
    with claims.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            row = {key: with_real_name(cell, real) for key, cell in row.items()}
            verdicts.setdefault(row["claim"], []).append(f"{row['verdict']} ({row['on']})")
    width = max(map(len, verdicts))
    return [f"  {claim:{width}}  {', '.join(own)}" for claim, own in verdicts.items()]


def warnings_in(log: Path) -> list[str]:
    return [line for line in log.read_text(encoding="utf-8").splitlines() if line.startswith("warning: ")]
