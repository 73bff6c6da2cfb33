from job import logged

from datascape.data.seeds import build_seed
from datascape.io.reading import read
from datascape.io.writing import write

with logged(snakemake):
    settings = snakemake.params.settings
    given = read(snakemake.input[0], settings.get("label")) if snakemake.input else None
    seed = build_seed(snakemake.wildcards.seed, settings, snakemake.params.random_state, given)
    write(seed, snakemake.output[0])
