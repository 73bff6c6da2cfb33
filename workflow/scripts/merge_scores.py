from job import logged

from datascape.evaluation.merging import merge_scores

with logged(snakemake) as job:
    job.save(merge_scores(job.table("scores")))
