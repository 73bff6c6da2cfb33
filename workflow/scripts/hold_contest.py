from pathlib import Path

from job import logged

from datascape.run.folder import Run
from datascape.thesis.contest.entrants import entrant
from datascape.thesis.contest.hosting import hold
from datascape.thesis.contest.problems import Contest

with logged(snakemake) as job:
    entrants = [entrant(name, settings).spec for name, settings, _ in job.params.entrants]
    run = Run(Path(job.input.masks).parent)
    contest = Contest(run, job.table("collections"), job.params.seed, job.params.time_limit)
    job.save(results=hold(contest, entrants, Path(job.input.public), Path(job.output.predictions)))
