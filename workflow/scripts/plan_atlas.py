import pickle

from job import logged

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write
from datascape.learners.registry import RIVALS
from datascape.run.setup import full_mirror
from datascape.toolkit.atlas.building import problems, reusable

with logged(snakemake) as job:
    settings = job.params.settings
    for name in set(settings["rivals"] or []) - RIVALS.keys():
        raise DatascapeError(f"config: atlas.rivals: {name!r} is none of {', '.join(RIVALS)}")
    rivals = [RIVALS[name] for name in settings["rivals"] or RIVALS]
    datasets = problems(settings["data"], full_mirror())
    kept = reusable([] if settings["refit"] else datasets, rivals)
    done = kept.groupby(["dataset", "learner"]).groups
    # Dealt out in this order, each job gets its share of every rival, and of the large problems.
    by_size = sorted(datasets, key=lambda problem: problem.X.size)
    parts = [(each, rival) for rival in rivals for each in by_size if (each.name, rival.name) not in done]
    batches = {path: parts[at :: len(job.output.jobs)] for at, path in enumerate(job.output.jobs)}
    for path, content in (batches | {job.output.plan: (datasets, kept)}).items():
        with atomic_write(path) as scratch:
            scratch.write_bytes(pickle.dumps(content))
