from job import logged
from job_scoring import learners, scoring

from datascape.run.folder import Run
from datascape.thesis.competence.dominance import find_dominance

with logged(snakemake) as job:
    run, (protocol, _, seed) = Run(job.wildcards.study), scoring(job)
    job.save(find_dominance(run, job.table("scores"), learners(job), protocol, job.params.margin, seed))
