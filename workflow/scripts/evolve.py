from job import logged

from datascape.generation.plan import runs_of
from datascape.generation.runs import Generator
from datascape.io.tables import save_table

with logged(snakemake):
    generator = Generator([snakemake.input.seed], snakemake.params.settings)
    runs = runs_of(snakemake.wildcards.seed, snakemake.params.objectives)
    save_table(generator.offers(runs, snakemake.params.archive), snakemake.output[0])
