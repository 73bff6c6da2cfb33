import json
from pathlib import Path

from job import logged

from datascape.generation.store import seed_checksum
from datascape.io.stored import load_dataset
from datascape.run.provenance import write_provenance

with logged(snakemake) as job:
    seeds = {seed.name: seed_checksum(seed) for seed in map(load_dataset, job.input.seeds)}
    inputs = {"seeds": seeds, "uci": job.params.uci}
    if job.input.psp:
        inputs["psp"] = json.loads(Path(job.input.psp[0]).read_bytes())
    write_provenance(job.output[0], job.params.config, inputs, job.params.learners)
