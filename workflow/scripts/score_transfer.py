import pickle
from pathlib import Path

from job import logged

from datascape.evaluation.engine import Engine
from datascape.thesis.transfer import scored

with logged(snakemake) as job, Engine(jobs=0, store=Path(job.input[0]).parents[1] / "fits") as engine:
    job.save(scored(engine, pickle.loads(Path(job.input[0]).read_bytes()), **job.params.settings))
