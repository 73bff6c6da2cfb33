from pathlib import Path

from job import logged

from datascape.data.catalogue import collection_entries
from datascape.data.retrieval import retrieve
from datascape.io.writing import write

with logged(snakemake):
    catalogue = collection_entries(
        snakemake.config["data"]["collection"], snakemake.config["data"]["catalogue"]
    )
    for name, path in zip(snakemake.params.sources, snakemake.output, strict=True):
        write(retrieve(catalogue[name], Path("results", ".downloads"), snakemake.config["mirror"]), path)
