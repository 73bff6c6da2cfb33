from job import logged

from datascape.generation.experiments import run_experiments, summarise_fronts
from datascape.generation.generator import Generator
from datascape.io.tables import save_table

with logged(snakemake):
    generator = Generator(snakemake.input.seeds, snakemake.params.settings)
    populations = run_experiments(generator, snakemake.params.experiments)
    save_table(populations, snakemake.output.populations)
    save_table(summarise_fronts(populations), snakemake.output.summary)
