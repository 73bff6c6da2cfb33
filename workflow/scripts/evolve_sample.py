from job import logged

from datascape.generation.plan import Run
from datascape.generation.runs import Generator
from datascape.io.tables import save_table

with logged(snakemake):
    generator = Generator([snakemake.input.seed], snakemake.params.settings)
    runs = [Run(*run) for run in snakemake.params.runs]
    save_table(generator.offers(runs, snakemake.params.archive), snakemake.output[0])
