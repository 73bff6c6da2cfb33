from job import logged

from datascape.thesis.proteins.measuring import measure_family

with logged(snakemake) as job:
    measures, costs = measure_family(job.params.sets, **job.params.measuring)
    job.save(measures=measures, costs=costs)
