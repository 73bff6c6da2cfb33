import json
import sys
from pathlib import Path

from job import logged

from datascape._utils.files import write_text
from datascape.run.setup import full_mirror
from datascape.thesis.proteins.archive import retrieve_structures
from datascape.thesis.proteins.residues import fasta, residue_record, residue_table

with logged(snakemake) as job:
    cache = Path("results", ".downloads")
    structures, skipped = retrieve_structures(job.params.entries, cache, full_mirror())
    residues, left_out = residue_table(structures)
    record = {"source": "structures", "entries": len(structures), "skipped_entries": skipped}
    job.save(residues=residues)
    write_text(fasta(residues), job.output.sequences)
    write_text(json.dumps(record | residue_record(residues) | left_out), job.output.record)
if skipped:
    print(f"Skipped the retired or missing PDB entries {', '.join(skipped)}", file=sys.stderr)
