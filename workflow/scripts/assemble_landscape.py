from job import logged

from datascape.generation.landscape import SET_COLUMNS, assemble, summarise_runs
from datascape.generation.store import MASK_COLUMNS

with logged(snakemake) as job:
    offers = job.table("offers")
    landscape = assemble(offers, job.params.size, job.params.or_fewer)
    job.save(
        sets=landscape[SET_COLUMNS], masks=landscape[MASK_COLUMNS], runs=summarise_runs(offers, landscape)
    )
