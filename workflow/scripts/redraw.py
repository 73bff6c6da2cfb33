import json
from pathlib import Path

from job import logged

from datascape.thesis.drawing import draw_files
from datascape.thesis.index_page import write_index

with logged(snakemake) as job:
    draw_files(job.input.tables, job.output.drawn, job.threads, **job.params.look[0])
    if job.output.get("page"):
        config = json.loads(Path(job.input.provenance).read_bytes())["config"]
        write_index([*job.output.drawn, *job.input.tables], config, job.output.page)
