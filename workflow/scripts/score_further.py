from pathlib import Path

from job import logged

from datascape.evaluation.protocols import Scoring
from datascape.evaluation.validation import evaluate
from datascape.io.tables import save_table
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run
from datascape.sampling.collections import in_random_order

with logged(snakemake):
    learner = LearnerSpec.from_config(snakemake.wildcards.learner, snakemake.params.settings)
    protocol, metrics, seed = Scoring.from_config(snakemake.params.scoring)
    run = Run(Path(snakemake.input.masks).parent)
    datasets = map(run.dataset, in_random_order(run.ids, seed)[slice(*snakemake.params.span)])
    save_table(evaluate(datasets, [learner], protocol, metrics, seed), snakemake.output[0])
