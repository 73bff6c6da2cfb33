from pathlib import Path

from job import logged

from datascape.run.folder import Run
from datascape.thesis.contest.problems import Contest
from datascape.thesis.contest.publishing import publish

with logged(snakemake) as job:
    run = Run(Path(job.input.masks).parent)
    contest = Contest(run, job.table("collections"), job.params.seed, job.params.time_limit)
    publish(contest, Path(job.output.public).parent)
