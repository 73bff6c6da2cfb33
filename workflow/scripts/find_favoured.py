from pathlib import Path

from job import logged

from datascape.competence.favoured import favoured_sets
from datascape.evaluation.protocols import Scoring
from datascape.io.tables import load_table, save_table
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run

with logged(snakemake):
    learners = [LearnerSpec.from_config(*entry) for entry in snakemake.params.learners.items()]
    protocol, _, seed = Scoring.from_config(snakemake.params.scoring)
    run, scores = Run(Path(snakemake.input.masks).parent), load_table(snakemake.input.pool)
    save_table(favoured_sets(run, scores, learners, protocol, seed), snakemake.output[0])
