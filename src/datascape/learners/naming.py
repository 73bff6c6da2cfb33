"""Several learners at once: each under a name of its own, and all tuned alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.learners.registry import LearnerSpec, Space, specify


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


def tuned_all(
    specs: Sequence[LearnerSpec], tune: int, search: Mapping[str, Space] | None = None
) -> list[LearnerSpec]:
    """The learners, each with `tune` candidates from its space in `search`, or else from its own."""
    search, names = {} if search is None else search, [spec.name for spec in specs]
    if not isinstance(search, Mapping):
        raise DatascapeError(f"search must map a learner's name to its space, not {search!r}")
    for name in search:
        if name not in names:
            raise DatascapeError(
                f"search names {name!r}, which is none of the learners: {listing(names, 20)}"
            )
    tuned = [spec.tuned(tune, search.get(spec.name)) for spec in specs]
    if search and tune < 2:
        raise DatascapeError("search needs tune, the number of candidates for every learner: 2 or more")
    if tune > 1 and (untuned := [spec.name for spec in tuned if not spec.space]):
        warn(f"not tuned, for want of a search space: {listing(untuned)}")
    return tuned
