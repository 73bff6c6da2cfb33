from job import logged

from datascape.io.tables import save_table
from datascape.proteins.measuring import measure_family

with logged(snakemake):
    values, costs = measure_family(snakemake.params.sets, **snakemake.params.measuring)
    save_table(values, snakemake.output.measures)
    save_table(costs, snakemake.output.costs)
