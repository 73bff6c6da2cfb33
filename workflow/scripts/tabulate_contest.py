from job import logged

from datascape.contest.entrants import entrant
from datascape.thesis.contest import contest_tables
from datascape.thesis.storage import load, store

with logged(snakemake):
    entrants = [entrant(*entry) for entry in snakemake.params.entrants.items()]
    inputs = {name: load(path) for name, path in snakemake.input.items()}
    store(contest_tables(entrants, **inputs), snakemake.output)
