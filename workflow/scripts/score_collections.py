from pathlib import Path

from job import logged

from datascape.evaluation.protocols import Scoring
from datascape.io.tables import load_table, save_table
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run
from datascape.run.scoring import score_collections

with logged(snakemake):
    learner = LearnerSpec.from_config(snakemake.wildcards.learner, snakemake.params.settings)
    protocol, metrics, seed = Scoring.from_config(snakemake.params.scoring)
    run, collections = Run(Path(snakemake.input.masks).parent), load_table(snakemake.input.collections)
    scores = score_collections(run, collections, learner, protocol, metrics, seed)
    save_table(scores, snakemake.output[0])
