from pathlib import Path

from job import logged

from datascape.competence.dominance import find_dominance
from datascape.evaluation.protocols import Scoring
from datascape.io.tables import load_tables, save_table
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run

with logged(snakemake):
    learners = [LearnerSpec.from_config(*entry) for entry in snakemake.params.learners.items()]
    protocol, _, seed = Scoring.from_config(snakemake.params.scoring)
    run, scores = Run(Path(snakemake.input.masks).parent), load_tables(snakemake.input.scores)
    dominance = find_dominance(run, scores, learners, protocol, snakemake.params.margin, seed)
    save_table(dominance, snakemake.output[0])
