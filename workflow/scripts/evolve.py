from job import logged

from datascape.generation.generator import Generator
from datascape.generation.plan import searches_of
from datascape.io.tables import save_table

with logged(snakemake):
    generator = Generator([snakemake.input.seed], snakemake.params.settings)
    runs = searches_of(snakemake.wildcards.seed, snakemake.params.objectives)
    save_table(generator.offers(runs, snakemake.params.archive), snakemake.output[0])
