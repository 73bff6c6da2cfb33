from job import logged

with logged(snakemake) as job:
    job.save(**{name: job.table(name) for name, _ in job.output.items()})
