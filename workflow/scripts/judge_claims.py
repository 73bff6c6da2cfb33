from job import logged

from datascape.io.tables import load_table, load_tables
from datascape.thesis.claims import Study, claims_table
from datascape.thesis.storage import load, store

with logged(snakemake):
    files, params = snakemake.input, snakemake.params
    studies = {title: files[title] for title in params.studies}
    table = claims_table(
        load_table(files.uci),
        load_tables(files.scores),
        load_tables(files.psp) if files.psp else None,
        load(files.winners),
        {name: Study(*map(load_table, paths)) for name, paths in studies.items()},
        params.learners,
        params.random_state,
    )
    store({"table-claims": table}, snakemake.output)
