from job import logged

from datascape.generation.generator import Generator
from datascape.generation.plan import Search

with logged(snakemake) as job:
    searches = [Search(*search) for search in job.params.searches]
    job.save(Generator([job.input.seed], job.params.settings).offers(searches, job.params.archive))
