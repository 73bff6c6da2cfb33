from job import logged
from job_scoring import learners, scoring

from datascape.run.folder import Run
from datascape.thesis.competence.dominance import favoured_sets

with logged(snakemake) as job:
    protocol, _, seed = scoring(job)
    job.save(favoured_sets(Run(job.wildcards.study), job.table("pool"), learners(job), protocol, seed))
