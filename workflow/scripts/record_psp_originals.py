import json

from job import logged

from datascape.data.psp.originals import originals_record
from datascape.files import write_text

with logged(snakemake):
    write_text(json.dumps(originals_record(snakemake.params.settings)), snakemake.output[0])
