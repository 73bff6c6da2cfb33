from pathlib import Path

from job import logged

from datascape.reference.reduction import reduce_run
from datascape.reference.storage import save_reference

with logged(snakemake):
    folder = Path(snakemake.output[0])
    save_reference(reduce_run(folder.parent), folder)
