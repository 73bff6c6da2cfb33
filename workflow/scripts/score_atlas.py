import pickle
from pathlib import Path

import pandas as pd
from job import logged

from datascape.evaluation.engine import Engine
from datascape.run.atlas import fit_rivals

with logged(snakemake) as job:
    file = Path(job.input[0])
    with Engine(jobs=0, store=file.parents[1] / "fits" / file.stem) as engine:
        fits = [fit_rivals(engine, dataset, [rival]) for dataset, rival in pickle.loads(file.read_bytes())]
    job.save(pd.concat(fits) if fits else pd.DataFrame())
