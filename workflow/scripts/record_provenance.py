import json
from pathlib import Path

from job import logged

from datascape.generation.store import seed_checksum
from datascape.io.reading import read
from datascape.run.provenance import write_provenance

with logged(snakemake):
    seeds = {seed.name: seed_checksum(seed) for seed in map(read, snakemake.input.seeds)}
    inputs = {"seeds": seeds, "uci": snakemake.params.uci}
    if snakemake.input.psp:
        inputs["psp"] = json.loads(Path(snakemake.input.psp[0]).read_bytes())
    write_provenance(snakemake.output[0], snakemake.params.config, inputs)
