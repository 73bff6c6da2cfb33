from job import logged

from datascape.io.tables import load_tables, save_table

with logged(snakemake):
    save_table(load_tables(snakemake.input), snakemake.output[0])
