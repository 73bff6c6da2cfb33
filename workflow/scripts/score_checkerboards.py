from job import logged

from datascape.evaluation.protocols import Scoring
from datascape.evaluation.validation import evaluate
from datascape.io.tables import save_table
from datascape.learners.registry import LearnerSpec
from datascape.thesis.boards import boards, measure_boards

with logged(snakemake):
    learners = [LearnerSpec.from_config(*entry) for entry in snakemake.params.learners.items()]
    scoring = Scoring.from_config(snakemake.params.scoring)
    save_table(measure_boards(scoring.seed, **snakemake.params.measuring), snakemake.output.measures)
    save_table(evaluate(boards(scoring.seed), learners, *scoring), snakemake.output.scores)
