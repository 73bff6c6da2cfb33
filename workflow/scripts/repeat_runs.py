from job import logged

from datascape.generation.plan import sample_searches
from datascape.generation.reach import compare_costs, compare_operators
from datascape.io.tables import save_table

with logged(snakemake):
    params, seed = snakemake.params, snakemake.input.seed
    sample = sample_searches(params.seeds, params.objectives, params.reach["runs"], params.settings["seed"])
    runs = [run for run in sample if run.seed == snakemake.wildcards.seed]
    save_table(compare_operators(seed, params.settings, runs), snakemake.output.operators)
    save_table(compare_costs(seed, params.settings, runs, params.reach["C"]), snakemake.output.costs)
