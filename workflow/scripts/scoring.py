"""What the scripts that fit learners share."""

from datascape.evaluation.protocols import Scoring
from datascape.learners.registry import LearnerSpec


def learners(job):
    return [LearnerSpec.from_config(name, settings) for name, settings, _ in job.params.learners]


def scoring(job):
    return Scoring.from_config(job.params.scoring)
