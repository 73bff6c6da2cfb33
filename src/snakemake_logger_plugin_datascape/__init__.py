"""`snakemake --logger datascape`: stages, the time left, and a failure's cause.

Snakemake finds its plugins by this package's name, and still writes its own log.
"""

import shutil
import sys
from collections import Counter, defaultdict
from logging import ERROR, WARNING, LogRecord
from pathlib import Path
from statistics import fmean
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from datascape.run.stages import stage_of

SECONDS_BETWEEN_LINES = 30  # where a line cannot be redrawn


class Progress:
    """The jobs of a run, by rule."""

    def __init__(self, planned: dict[str, int], now: float) -> None:
        self.planned = Counter({rule: jobs for rule, jobs in planned.items() if stage_of(rule)})
        self.began = now
        self.running: dict[int, tuple[str, float]] = {}
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def start(self, job: int, rule: str, now: float) -> None:
        self.running[job] = rule, now

    def finish(self, job: int, now: float) -> None:
        rule, since = self.running.pop(job)
        self.seconds[rule].append(now - since)

    def count(self, stage: str | None = None) -> tuple[int, int]:
        """The jobs that are done and those planned, of one stage or of all."""
        rules = [rule for rule in self.planned if stage in (None, stage_of(rule))]
        return sum(len(self.seconds[rule]) for rule in rules), sum(self.planned[rule] for rule in rules)

    def seconds_left(self, now: float) -> float | None:
        """A job should take as long as its rule's others, or failing those as another rule's."""
        finished = [seconds for each in self.seconds.values() for seconds in each]
        if len(finished) < max(2, self.planned.total() / 10):
            return None
        means = [fmean(each) for each in self.seconds.values() if each]
        usual = {rule: fmean(self.seconds[rule] or means) for rule in self.planned}
        work = sum((jobs - len(self.seconds[rule])) * usual[rule] for rule, jobs in self.planned.items())
        work -= sum(min(now - since, usual[rule]) for rule, since in self.running.values())
        spent = sum(finished) + sum(now - since for _, since in self.running.values())
        return work * (now - self.began) / spent

    def line(self, stage: str, now: float) -> str:
        (done, jobs), (all_done, all_jobs) = self.count(stage), self.count()
        minutes, seconds = divmod(int(now - self.began), 60)
        state = "done" if done == jobs else f"{done}/{jobs}"
        line = f"{minutes:3}:{seconds:02}  {stage:<11}{state:>7}   {all_done} of {all_jobs} jobs"
        if all_done == all_jobs or (left := self.seconds_left(now)) is None:
            return line
        return f"{line}, {'under a minute' if left < 60 else f'about {left / 60:.0f} min'} left"


def cause_in(logs: list[str]) -> str:
    """The error that ends a job's log: datascape's own, or a traceback's last exception."""
    text = "".join(Path(log).read_text("utf-8", "replace") for log in logs[:1] if Path(log).is_file())
    if "Traceback (most recent call last):" in text:
        lines = text.rpartition('\n  File "')[2].splitlines()[1:]
        return next((line for line in lines if not line.startswith(" ")), "")
    return f"\n{text}".partition("\nerror: ")[2].strip()


class LogHandler(LogHandlerBase):
    writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def __post_init__(self) -> None:
        self.progress: Progress | None = None
        self.failed: set[int] = set()
        # Snakemake's own words, for when nothing better can be said.
        self.remarks: list[str] = []
        self.errors: list[str] = []
        self.last_line = 0.0

    @property
    def writes_to_stream(self) -> bool:
        """If not, Snakemake prints as it does without a plugin."""
        asked = self.common_settings
        quiet = {str(kind) for kind in asked.quiet or ()} - {"reason", "host"}
        return not (quiet or asked.verbose or asked.dryrun or asked.debug_dag or asked.printshellcmds)

    def emit(self, record: LogRecord) -> None:
        if not self.writes_to_stream:
            return
        facts, event = vars(record), getattr(record, "event", None)
        if event == LogEvent.RUN_INFO and "stats" in facts:
            self.progress = Progress(facts["stats"], record.created)
        elif event == LogEvent.JOB_ERROR:
            self.name_failure(facts)
        elif self.progress and event in (LogEvent.JOB_INFO, LogEvent.JOB_FINISHED):
            self.advance(self.progress, facts, record.created)
        elif self.progress and record.levelno >= ERROR:
            self.errors.append(record.getMessage())
        elif record.levelno >= WARNING:
            self.say(record.getMessage())
        elif event is None:
            self.remarks.append(record.getMessage())
        if record.levelno >= ERROR and not self.progress:
            self.remarks.clear()

    def advance(self, progress: Progress, facts: dict[str, Any], now: float) -> None:
        if facts["event"] == LogEvent.JOB_INFO and (rule := facts["rule_name"]) in progress.planned:
            progress.start(facts["jobid"], rule, now)
        elif facts.get("job_id") in progress.running:
            rule = progress.running[facts["job_id"]][0]
            progress.finish(facts["job_id"], now)
        else:
            return
        stage = stage_of(rule) or rule
        done, jobs = progress.count(stage)
        if done == jobs or (not sys.stderr.isatty() and now - self.last_line > SECONDS_BETWEEN_LINES):
            self.say(progress.line(stage, now))
            self.last_line = now
        if sys.stderr.isatty() and progress.running:
            latest = [*progress.running.values()][-1][0]
            line = progress.line(stage_of(latest) or latest, now)
            self.say(line[: shutil.get_terminal_size().columns - 1], end="")

    def name_failure(self, facts: dict[str, Any]) -> None:
        if self.progress:
            self.progress.running.pop(facts["jobid"], None)
        if facts["jobid"] not in self.failed:  # Snakemake tells each again as it ends
            self.failed.add(facts["jobid"])
            # A job that was killed logs nothing. A cluster's executor then gives the reason.
            cause = cause_in(facts["log"]) or facts["rule_msg"] or "\n".join(self.errors).strip()
            logs = "".join(f"\n  Its log: {log}" for log in facts["log"])
            self.say(f"error: rule {facts['rule_name']} failed: {cause}{logs}")
        self.errors.clear()

    def say(self, text: str, end: str = "\n") -> None:
        print("\r\033[K" * sys.stderr.isatty() + text, end=end, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self.progress is None:
            lines = self.remarks
        elif self.failed or self.errors or len(set(self.progress.count())) > 1:
            lines = [] if self.failed else self.errors
            if self.failed or self.progress.running:
                lines += [
                    "Stopped after {} of {} jobs. The same command resumes.".format(*self.progress.count())
                ]
            lines += [remark for remark in self.remarks if remark.startswith("Complete log")]
        else:
            lines = []
        for line in lines:
            self.say(line)
        self.__post_init__()  # Python closes every handler again at exit
        super().close()
