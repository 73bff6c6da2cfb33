from pathlib import Path

from job import logged

from datascape.evaluation.protocols import Scoring
from datascape.evaluation.validation import evaluate
from datascape.io.tables import load_table, save_table
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run

with logged(snakemake):
    learners = [LearnerSpec.from_config(*entry) for entry in snakemake.params.learners.items()]
    run, collections = Run(Path(snakemake.input.masks).parent), load_table(snakemake.input.collections)
    ids = collections.query("collection == 'S1'")["id"].iloc[slice(*snakemake.params.span)]
    scores = evaluate(map(run.dataset, ids), learners, *Scoring.from_config(snakemake.params.scoring))
    save_table(scores, snakemake.output[0])
