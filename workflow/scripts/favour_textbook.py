from pathlib import Path

from job import logged

from datascape.competence.favoured import favoured_sets
from datascape.evaluation.merging import merge_scores
from datascape.evaluation.protocols import Scoring
from datascape.io.tables import load_tables, save_table
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run

with logged(snakemake):
    learners = [LearnerSpec.from_config(*entry) for entry in snakemake.params.learners.items()]
    protocol, _, seed = Scoring.from_config(snakemake.params.scoring)
    run, pool = (
        Run(Path(snakemake.input.masks).parent),
        merge_scores(load_tables(snakemake.input.scores)),
    )
    save_table(pool, snakemake.output.pool)
    save_table(favoured_sets(run, pool, learners, protocol, seed), snakemake.output.favoured)
