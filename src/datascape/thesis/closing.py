"""The lines with which a run ends. The Snakefile imports this, so it stays light."""

import csv
from pathlib import Path


def verdict_lines(claims: Path) -> list[str]:
    """A line for each claim in the stored table of the claims."""
    verdicts: dict[str, list[str]] = {}
    with claims.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            verdicts.setdefault(row["claim"], []).append(f"{row['verdict']} ({row['on']})")
    width = max(map(len, verdicts))
    return [f"  {claim:{width}}  {', '.join(own)}" for claim, own in verdicts.items()]


def warnings_in(log: Path) -> list[str]:
    return [line for line in log.read_text(encoding="utf-8").splitlines() if line.startswith("warning: ")]
