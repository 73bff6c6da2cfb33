from job import logged

from datascape.thesis.competence.neighbourhoods import stability

with logged(snakemake) as job:
    seeds = job.table("landscape").set_index("id")["seed"]
    job.save(stability(job.table("s4"), job.table("scores"), seeds, job.table("drawn")["id"]))
