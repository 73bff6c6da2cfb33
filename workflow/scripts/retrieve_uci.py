from pathlib import Path

from job import logged

from datascape.data.catalogue import Entry
from datascape.data.retrieval import retrieve
from datascape.io.writing import write

with logged(snakemake) as job:
    for entry, path in zip(job.params.entries, job.output, strict=True):
        write(retrieve(Entry(**entry), Path("results", ".downloads"), job.config["mirror"]), path)
