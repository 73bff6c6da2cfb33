from job import logged

from datascape.data.seeds import build_seed
from datascape.io.writing import write

with logged(snakemake):
    seed = build_seed(snakemake.wildcards.seed, snakemake.params.settings, snakemake.params.random_state)
    write(seed, snakemake.output[0])
