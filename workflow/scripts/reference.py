from pathlib import Path

from job import logged

from datascape.thesis.publishing import publish

with logged(snakemake):
    target = Path(snakemake.output[0])
    publish(target.parent, snakemake.input.exhibits, snakemake.params.seeds, target)
