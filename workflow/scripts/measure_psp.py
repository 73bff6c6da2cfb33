from job import logged

from datascape.measures.proteins import measure_family
from datascape.tables import save_table

with logged(snakemake):
    values, costs = measure_family(snakemake.params.sets, **snakemake.params.measuring)
    save_table(values, snakemake.output.measures)
    save_table(costs, snakemake.output.costs)
