from job import logged
from job_scoring import learners, scoring

from datascape.evaluation.validation import evaluate
from datascape.thesis.boards import boards, measure_boards

with logged(snakemake) as job:
    seed = job.params.scoring["seed"]
    job.save(measures=measure_boards(seed, **job.params.measuring))
    job.save(scores=evaluate(boards(seed), learners(job), *scoring(job)))
