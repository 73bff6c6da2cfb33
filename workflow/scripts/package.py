from pathlib import Path

from job import logged

from datascape.run.packaged import save_reference
from datascape.run.reduction import reduce_run

with logged(snakemake):
    folder = Path(snakemake.output[0])
    save_reference(reduce_run(folder.parent), folder)
