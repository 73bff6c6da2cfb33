from pathlib import Path

from job import logged

from datascape.contest.entrants import entrant
from datascape.contest.hosting import hold
from datascape.contest.problems import Contest
from datascape.io.tables import load_table, save_table
from datascape.run.folder import Run

with logged(snakemake):
    entrants = [entrant(*entry).spec for entry in snakemake.params.entrants.items()]
    run, collections = Run(Path(snakemake.input.masks).parent), load_table(snakemake.input.collections)
    contest = Contest(run, collections, snakemake.params.seed, snakemake.params.time_limit)
    results = hold(contest, entrants, Path(snakemake.input.public), Path(snakemake.output.predictions))
    save_table(results, snakemake.output.results)
