from pathlib import Path

from job import logged

from datascape.run.folder import Run
from datascape.thesis.favoured import favoured_tables
from datascape.thesis.storage import load, store

with logged(snakemake):
    run = Run(Path(snakemake.input.masks).parent)
    names = ("favoured", "pool", "landscape", "grid", "components")
    inputs = {name: load(snakemake.input[name]) for name in names}
    store(favoured_tables(run, **inputs, kinds=snakemake.params.kinds), snakemake.output)
