from job import logged

from datascape.io.stored import load_dataset
from datascape.thesis.patterns import pattern_tables
from datascape.thesis.storage import store

with logged(snakemake):
    seeds = dict(zip(snakemake.params.seeds, map(load_dataset, snakemake.input), strict=True))
    store(pattern_tables(seeds, snakemake.params.seed), snakemake.output)
