from job import logged

from datascape.generation.coverage import coverage
from datascape.generation.landscape import assemble
from datascape.io.tables import load_table, load_tables, save_table

with logged(snakemake):
    collections = {"uci": load_table(snakemake.input.uci)}
    for operators in ("textbook", "guided"):
        collections[operators] = assemble(load_tables(snakemake.input[operators]), snakemake.params.size)
    save_table(coverage(collections), snakemake.output[0])
