from pathlib import Path

import pandas as pd
from job import logged

from datascape.evaluation.engine import Engine
from datascape.thesis.transfer import duel

with logged(snakemake) as job, Engine(jobs=0, store=Path(job.output[0]).parents[1] / "fits") as engine:
    settings, favour = job.params.settings, job.wildcards.learner
    rivals = [name for name in settings["learners"] if name != favour]
    job.save(
        pd.concat(duel(engine, favour, over, settings["generations"], settings["seed"]) for over in rivals)
    )
