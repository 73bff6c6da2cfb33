import pickle
from dataclasses import replace
from pathlib import Path

from job import logged

from datascape.evaluation.engine import Engine
from datascape.evaluation.scorers import as_metrics

with logged(snakemake) as job:
    settings, file = job.params.settings, Path(job.input[0])
    named = settings["arguments"]["metric"]
    with Engine(job.threads, settings["time_limit"], store=file.parents[1] / "fits") as engine:
        for part in pickle.loads(file.read_bytes()):
            replace(part, metrics=part.metrics or as_metrics(named)).score(engine)
