from pathlib import Path

from job import logged
from job_benchmark import arguments

from datascape._utils.files import write_text
from datascape.toolkit.benchmark.running import benchmark

with logged(snakemake) as job:
    engine = {"jobs": job.threads, "time_limit": job.params.settings["time_limit"], "progress": False}
    result = benchmark(**arguments(job), **engine, out=Path(job.output.page).parent)
    write_text(f"{result}\n", job.output.text)
    print(f"{result.conclusion}\nThe report is {job.output.page}")
