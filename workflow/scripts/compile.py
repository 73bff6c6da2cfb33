from importlib import import_module

from job import logged

with logged(snakemake) as job:
    import_module(job.params.module).warm_up()
