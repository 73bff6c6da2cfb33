from job import logged

from datascape.io.reading import read
from datascape.io.tables import save_table
from datascape.measures.collection import measure_collection

with logged(snakemake):
    table = measure_collection(map(read, snakemake.input.datasets), **snakemake.params.measuring)
    table.insert(1, "family", snakemake.params.families)
    save_table(table, snakemake.output[0])
