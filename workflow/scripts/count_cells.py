from job import logged

from datascape.generation.coverage import coverage
from datascape.generation.landscape import assemble

with logged(snakemake) as job:
    landscapes = {name: assemble(job.table(name), job.params.size) for name in ("textbook", "guided")}
    job.save(coverage({"uci": job.table("uci")} | landscapes))
