import pickle
from pathlib import Path

from job import logged

from datascape._utils.files import atomic_write
from datascape.run.setup import full_mirror
from datascape.thesis.transfer import subjects

with logged(snakemake) as job:
    everything = list(
        subjects(**job.params.settings, mirror=full_mirror(), cache=Path("results", ".downloads"))
    )
    for batch, path in enumerate(job.output):
        with atomic_write(path) as scratch:
            scratch.write_bytes(pickle.dumps(everything[batch :: len(job.output)]))
