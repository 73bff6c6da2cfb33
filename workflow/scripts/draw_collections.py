from job import logged

from datascape.io.tables import load_table, save_table
from datascape.sampling.collections import describe_draws, draw_collections

with logged(snakemake):
    params = snakemake.params
    collections = draw_collections(load_table(snakemake.input[0]), params.size, params.random_state)
    save_table(collections, snakemake.output.collections)
    save_table(describe_draws(collections, params.per_cell), snakemake.output.draws)
