from job import logged

from datascape.thesis.transfer import best_accuracies, ranks, verdicts

with logged(snakemake) as job:
    problems = job.table("problems").sort_values(["source", "dataset"], ignore_index=True)
    duels, settings = job.table("duels"), job.params.settings
    foretold = best_accuracies(problems, **settings)
    job.save(problems=problems, duels=duels, foretold=foretold, ranks=ranks(problems, settings["learners"]))
    job.save(verdicts=verdicts(problems, foretold, duels, **settings))
