from job import logged

from datascape.generation.sampling.collections import with_s4
from datascape.run.folder import Run
from datascape.thesis.competence.neighbourhoods import draw_s4

with logged(snakemake) as job:
    run, drawn = Run(job.wildcards.study), job.table("drawn")
    s4 = draw_s4(run, job.table("landscape"), drawn["id"], job.table("dominance"), job.params.size)
    job.save(s4=s4, collections=with_s4(drawn, s4))
