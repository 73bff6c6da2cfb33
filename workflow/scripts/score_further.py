from pathlib import Path

from job import logged
from job_scoring import learners, scoring

from datascape.evaluation.validation import evaluate
from datascape.generation.sampling.collections import in_random_order
from datascape.run.folder import Run

with logged(snakemake) as job:
    run = Run(Path(job.input.masks).parent)
    ids = in_random_order(run.ids, job.params.scoring["seed"])[slice(*job.params.span)]
    job.save(evaluate(map(run.dataset, ids), learners(job), *scoring(job)))
