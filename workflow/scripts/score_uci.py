from job import logged

from datascape.evaluation.protocols import Scoring
from datascape.evaluation.validation import evaluate
from datascape.io.reading import read
from datascape.io.tables import save_table
from datascape.learners.registry import LearnerSpec

with logged(snakemake):
    learner = LearnerSpec.from_config(snakemake.wildcards.learner, snakemake.params.settings)
    protocol, metrics, seed = Scoring.from_config(snakemake.params.scoring)
    scores = evaluate(map(read, snakemake.input.datasets), [learner], protocol, metrics, seed)
    save_table(scores, snakemake.output[0])
