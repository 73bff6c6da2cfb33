from job import logged

from datascape.generation.generator import Generator
from datascape.generation.plan import Search
from datascape.io.tables import save_table

with logged(snakemake):
    generator = Generator([snakemake.input.seed], snakemake.params.settings)
    runs = [Search(*run) for run in snakemake.params.runs]
    save_table(generator.offers(runs, snakemake.params.archive), snakemake.output[0])
