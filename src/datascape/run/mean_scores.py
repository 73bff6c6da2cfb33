"""Use the methods of `Run`."""

from datascape.run.folder import Run

score_table, learners_on = Run.score_table, Run.learners_on
