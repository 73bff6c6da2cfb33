import pickle
from pathlib import Path

import pandas as pd
from job import logged

from datascape.toolkit.atlas.building import assemble
from datascape.toolkit.atlas.result import atlas

with logged(snakemake) as job:
    datasets, kept = pickle.loads(Path(job.input.plan).read_bytes())
    assemble(Path(job.output.tables), datasets, pd.concat(filter(len, [kept, job.table("fits")])))
    atlas(folder=job.output.tables).save(Path(job.output.page).parent)
