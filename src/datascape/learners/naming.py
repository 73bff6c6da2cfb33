"""Several learners at once, each under a name of its own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from datascape.learners.registry import LearnerSpec, specify


def specify_all(learners: Any) -> list[LearnerSpec]:
    """One learner, a list of them, or a mapping from names to them. Equal names are numbered."""
    if isinstance(learners, Mapping):
        return [specify(learner, str(name)) for name, learner in learners.items()]
    several = (
        isinstance(learners, Iterable) and not isinstance(learners, str) and not hasattr(learners, "fit")
    )
    specs: dict[str, LearnerSpec] = {}
    for learner in learners if several else [learners]:
        spec = specify(learner)
        name, number = spec.name, 1
        while name in specs:
            number += 1
            name = f"{spec.name}-{number}"
        specs[name] = replace(spec, name=name)
    return list(specs.values())
