"""The installed packages that decide some learners' scores, for a paper's methods and its provenance."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata

from datascape.evaluation._fingerprints import CodeHasher
from datascape.learners.building import parts
from datascape.learners.registry import LearnerSpec
from datascape.learners.sources import DISTRIBUTIONS, distributions


def packages(learners: Iterable[LearnerSpec]) -> dict[str, str]:
    """By distribution, the versions of ours, of those of every part, and of those that own code imports."""
    hasher = CodeHasher()
    for model in (spec.build() for spec in learners):
        hasher.modules |= {type(part).__module__ for part in parts(model)}
        with suppress(Exception):  # it cannot be pickled, so its parts must do
            hasher.hash(model)
    names = ["datascape", *DISTRIBUTIONS, *sorted(distributions(hasher.modules))]
    return {name: metadata.version(name) for name in names}
