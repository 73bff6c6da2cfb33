from job import logged

from datascape.generation.sampling.collections import describe_draws, draw_collections

with logged(snakemake) as job:
    collections = draw_collections(job.table("landscape"), job.params.size, job.params.random_state)
    job.save(collections=collections, draws=describe_draws(collections, job.params.per_cell))
