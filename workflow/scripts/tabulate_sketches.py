from job import logged

from datascape.thesis.concepts import concept_tables
from datascape.thesis.costs import summary_table
from datascape.thesis.encodings import encodings_table
from datascape.thesis.storage import store

with logged(snakemake):
    seed = snakemake.params.seed
    tables = concept_tables(seed) | {"fig-6-5": encodings_table(seed), "table-3-1": summary_table()}
    store(tables, snakemake.output)
