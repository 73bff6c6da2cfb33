from job import logged

from datascape.io.tables import load_table, save_table
from datascape.learners.registry import LearnerSpec
from datascape.proteins.baselines import score_family

with logged(snakemake):
    params = snakemake.params
    learners = [LearnerSpec.from_config(name, settings) for name, settings in params.learners.items()]
    chains = load_table(snakemake.input.residues)["chain"] if snakemake.input.residues else None
    save_table(score_family(params.sets, chains, learners, params.folds, params.seed), snakemake.output[0])
