from job import logged

from datascape.io.reading import read
from datascape.thesis.patterns import pattern_tables
from datascape.thesis.storage import store

with logged(snakemake):
    seeds = dict(zip(snakemake.params.seeds, map(read, snakemake.input), strict=True))
    store(pattern_tables(seeds, snakemake.params.seed), snakemake.output)
