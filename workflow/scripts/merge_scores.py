from job import logged

from datascape.evaluation.merging import merge_scores
from datascape.io.tables import load_tables, save_table

with logged(snakemake):
    save_table(merge_scores(load_tables(snakemake.input)), snakemake.output[0])
