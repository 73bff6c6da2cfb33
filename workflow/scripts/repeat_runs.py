from job import logged

from datascape.generation.plan import sample_searches
from datascape.generation.reach import compare_costs, compare_operators

with logged(snakemake) as job:
    params, seed = job.params, job.input.seed
    sample = sample_searches(params.seeds, params.objectives, params.reach["runs"], params.settings["seed"])
    searches = [search for search in sample if search.seed == job.wildcards.seed]
    job.save(operators=compare_operators(seed, params.settings, searches))
    job.save(costs=compare_costs(seed, params.settings, searches, params.reach["C"]))
