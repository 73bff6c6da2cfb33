import pickle
from dataclasses import replace

from job import logged
from job_benchmark import arguments

from datascape._utils.files import atomic_write
from datascape.toolkit.benchmark.plan import plan_benchmark

with logged(snakemake) as job:
    plan = plan_benchmark(**arguments(job))
    # Dealt out in this order, each job gets its share of every learner, and of the large problems.
    problems = sorted(plan.datasets, key=lambda problem: problem.X.size)
    # Named metrics are left to each job, since a user's scorer may not pickle.
    metrics = () if job.params.settings["arguments"]["metric"] else plan.metrics
    parts = [
        replace(plan, learners=[learner], datasets=[problem], metrics=metrics, stored=None, others=None)
        for learner in plan.learners
        for problem in problems
        if (problem.name, learner.name) not in plan.done
    ]
    for batch, path in enumerate(job.output):
        with atomic_write(path) as scratch:
            scratch.write_bytes(pickle.dumps(parts[batch :: len(job.output)]))
