from job import logged

from datascape.thesis.statistics import run_statistics
from datascape.thesis.storage import load, store

with logged(snakemake):
    inputs = {name: load(path) for name, path in snakemake.input.items()}
    store(run_statistics(**inputs, **snakemake.params.statistics), snakemake.output)
