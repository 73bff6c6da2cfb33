from pathlib import Path

from job import logged

from datascape.contest.problems import Contest
from datascape.contest.publishing import publish
from datascape.io.tables import load_table
from datascape.run.folder import Run

with logged(snakemake):
    run, collections = Run(Path(snakemake.input.masks).parent), load_table(snakemake.input.collections)
    contest = Contest(run, collections, snakemake.params.seed, snakemake.params.time_limit)
    publish(contest, Path(snakemake.output.public).parent)
