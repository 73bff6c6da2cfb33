from job import logged

from datascape.io.tables import load_tables
from datascape.thesis.psp import psp_tables
from datascape.thesis.storage import load, store

with logged(snakemake):
    files = snakemake.input
    tables = psp_tables(load(files.psp), load(files.uci), load_tables(files.costs), load_tables(files.scores))
    store(tables, snakemake.output)
