from job import logged

from datascape.generation.mutation_kernels import warm_up

with logged(snakemake):
    warm_up()
