from job import logged

from datascape.generation.sampling.projection import project

with logged(snakemake) as job:
    job.save(**project(job.table("sets"), job.params.projection, job.params.bins)._asdict())
