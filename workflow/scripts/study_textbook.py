from pathlib import Path

from job import logged

from datascape.competence.textbook import lay_out, probe_dominance
from datascape.evaluation.protocols import Scoring
from datascape.io.tables import load_tables, save_table
from datascape.learners.registry import LearnerSpec

with logged(snakemake):
    params, folder = snakemake.params, Path(snakemake.output.masks).parent
    learners = [LearnerSpec.from_config(*entry) for entry in params.learners.items()]
    scoring, offers = Scoring.from_config(params.scoring), load_tables(snakemake.input.offers)
    lay_out(folder, offers, snakemake.input.seeds, params.sets, params.sampling, scoring.seed)
    dominance, stability = probe_dominance(folder, learners, scoring, params.sampling["margin"])
    save_table(dominance, snakemake.output.dominance)
    save_table(stability, snakemake.output.stability)
