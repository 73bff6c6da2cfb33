import json
from pathlib import Path

from job import logged

from datascape._utils.files import write_text
from datascape.thesis.proteins.sets import write_sets

with logged(snakemake) as job:
    record = json.loads(Path(job.input.record).read_bytes())
    record |= write_sets(job.table("residues"), job.params.sets, job.input.profiles)
    write_text(json.dumps(record), job.output.record)
