from job import logged

from datascape.thesis.costs import cost_table
from datascape.thesis.storage import store

with logged(snakemake):
    store({"table-3-2": cost_table(snakemake.params.seed)}, snakemake.output)
