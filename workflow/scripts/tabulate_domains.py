from job import logged

from datascape.competence.problems import Problems
from datascape.io.tables import load_table, load_tables
from datascape.thesis.domains import domain_tables
from datascape.thesis.storage import store
from datascape.thesis.winners import winner_tables

with logged(snakemake):
    files, params = snakemake.input, snakemake.params
    learners = params.competence["learners"]
    real = Problems.real(load_table(files.uci), load_tables(files.scores), learners)
    generated = Problems.generated(load_table(files.landscape), load_table(files.pool), learners)
    winners = winner_tables(real, params.competence["collection_size"], params.alpha, params.random_state)
    store(winners | domain_tables(real, generated, params.alpha), snakemake.output)
