from job import logged

from datascape.io.stored import load_dataset
from datascape.measures.collection import measure_collection

with logged(snakemake) as job:
    table = measure_collection(map(load_dataset, job.input.datasets), **job.params.measuring)
    table.insert(1, "family", job.params.families)
    job.save(table)
