from job import logged

import datascape
from datascape.datasets.seeds import build_seed
from datascape.io.stored import save_dataset

with logged(snakemake) as job:
    settings = job.params.settings
    # `read` is not imported by name, so that only a seed from a file has the readers in its digest.
    given = datascape.read(settings["file"], settings.get("label")) if settings.get("file") else None
    save_dataset(build_seed(job.wildcards.seed, settings, job.params.random_state, given), job.output[0])
