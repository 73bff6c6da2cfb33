from job import logged

from datascape.generation.experiments import run_experiments, summarise_fronts
from datascape.generation.generator import Generator

with logged(snakemake) as job:
    populations = run_experiments(Generator(job.input.seeds, job.params.settings), job.params.experiments)
    job.save(populations=populations, summary=summarise_fronts(populations))
