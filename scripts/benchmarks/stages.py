"""The time that each stage of a finished run took, from Snakemake's log of it."""

import argparse
import re
from collections import Counter
from datetime import datetime
from pathlib import Path

from launch import ROOT, launch

from datascape._utils.errors import DatascapeError

EVENT = re.compile(r"^\[(.+)\]\n(?:Job (\d+):|Finished jobid: (\d+) \(Rule: (\w+)\))", re.MULTILINE)


def stages_by_rule() -> dict[str, str]:
    """A stage is a file of rules."""
    return {
        rule: file.stem
        for file in (ROOT / "workflow" / "rules").glob("*.smk")
        for rule in re.findall(r"^\s*(?:use rule \w+ as|rule) (\w+)", file.read_text(), re.MULTILINE)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a file in .snakemake/log/")
    log = parser.parse_args().log
    events = EVENT.findall(log.read_text()) if log.is_file() else []
    if not events:
        raise DatascapeError(f"{log} is not the log of a run")
    stages, started, times = stages_by_rule(), {}, []
    jobs, seconds, longest = Counter(), Counter(), Counter()
    for stamp, start, end, rule in events:
        times.append(datetime.strptime(stamp, "%c"))
        if start:
            started[start] = times[-1]
        elif end in started:
            stage, spent = stages.get(rule, "drawing"), (times[-1] - started[end]).total_seconds()
            jobs[stage] += 1
            seconds[stage] += spent
            longest[stage] = max(longest[stage], spent)
    print("| Stage | Jobs | Job minutes | Longest job (s) |\n|---|--:|--:|--:|")
    for stage, spent in seconds.most_common():
        print(f"| {stage} | {jobs[stage]} | {spent / 60:.1f} | {longest[stage]:.0f} |")
    print(f"| All | {jobs.total()} | {seconds.total() / 60:.1f} | |")
    print(f"\nFrom the first job to the last: {(times[-1] - times[0]).total_seconds() / 60:.1f} min")


if __name__ == "__main__":
    launch(main)
