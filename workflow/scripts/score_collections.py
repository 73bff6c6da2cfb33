from job import logged
from job_scoring import learners, scoring

from datascape.run.folder import Run
from datascape.thesis.scoring import score_collections

with logged(snakemake) as job:
    run = Run(job.wildcards.study)
    job.save(score_collections(run, job.table("collections"), learners(job), *scoring(job)))
