from job import logged

from datascape.io.tables import load_tables, save_table

with logged(snakemake):
    for study, path in snakemake.output.items():
        save_table(load_tables(snakemake.input[study]), path)
