from pathlib import Path

from job import logged

from datascape.datasets.catalogue import collection_entries
from datascape.datasets.retrieval import retrieve
from datascape.io.writing import write
from datascape.run.setup import full_mirror

with logged(snakemake) as job:
    entries = collection_entries(job.config["data"]["collection"], job.config["data"]["catalogue"])
    for name, path in zip(job.params.entries, job.output, strict=True):
        write(retrieve(entries[name], Path("results", ".downloads"), full_mirror()), path)
