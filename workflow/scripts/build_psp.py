import json
from pathlib import Path

from job import logged

from datascape._utils.files import write_text
from datascape.io.tables import load_table
from datascape.proteins.sets import write_sets

with logged(snakemake):
    record = json.loads(Path(snakemake.input.record).read_bytes())
    record |= write_sets(
        load_table(snakemake.input.residues), snakemake.params.sets, snakemake.input.profiles
    )
    write_text(json.dumps(record), snakemake.output.record)
