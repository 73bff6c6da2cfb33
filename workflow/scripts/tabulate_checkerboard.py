from job import logged

from datascape.thesis.checkerboard import collection_tables, tree_tables
from datascape.thesis.storage import load, store

with logged(snakemake):
    tables = collection_tables(load(snakemake.input.measures), load(snakemake.input.scores))
    store(tables | tree_tables(snakemake.params.seed), snakemake.output)
