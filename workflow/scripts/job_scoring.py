"""What the scripts that fit learners share."""

from dataclasses import replace

from datascape.evaluation.protocols import Protocol
from datascape.learners.registry import LearnerSpec
from datascape.learners.sources import names_own_code


def learners(job):
    """The job's learners. A user's own code runs in a worker, where a crash costs only one score."""
    return [
        replace(LearnerSpec.from_config(name, settings), isolated=names_own_code(settings))
        for name, settings, _ in job.params.learners
    ]


def scoring(job):
    """The last three arguments of `evaluate`."""
    settings = job.params.scoring
    return Protocol.from_config(settings["protocol"], by_name=True), settings["metrics"], settings["seed"]
