import json

from job import logged

from datascape._utils.files import write_text
from datascape.thesis.proteins.originals import originals_record

with logged(snakemake) as job:
    write_text(json.dumps(originals_record(job.params.settings)), job.output[0])
