from job import logged

from datascape.thesis.index_page import write_index

with logged(snakemake) as job:
    write_index(job.input, job.config, job.output[0])
