from job import logged

from datascape.io.tables import load_table, save_table
from datascape.sampling.projection import project

with logged(snakemake):
    tables = project(load_table(snakemake.input[0]), snakemake.params.projection, snakemake.params.bins)
    for name, table in tables._asdict().items():
        save_table(table, snakemake.output[name])
