from pathlib import Path

from job import logged

from datascape.run.folder import Run
from datascape.run.packaged import package

with logged(snakemake):
    folder = Path(snakemake.output[0])
    package(Run(folder.parent), folder)
