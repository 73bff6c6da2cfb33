from job import logged
from job_scoring import learners

from datascape.thesis.proteins.baselines import score_family

with logged(snakemake) as job:
    chains = job.table("residues")["chain"] if job.input.residues else None
    job.save(score_family(job.params.sets, chains, learners(job), job.params.folds, job.params.seed))
