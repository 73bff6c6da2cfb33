"""Whom a benchmark's learner meets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from datascape._utils.errors import DatascapeError
from datascape.learners.building import parts
from datascape.learners.presets import CANDIDATES
from datascape.learners.registry import RIVAL, TUNED, LearnerSpec


def distinct(own: Sequence[LearnerSpec], rivals: Iterable[LearnerSpec]) -> list[LearnerSpec]:
    """The user's learners, and then the rivals that are none of them, each under a name of its own."""
    if not own:
        raise DatascapeError("no learner was given")
    specs = {spec.name: spec for spec in own}
    for rival in rivals:
        if rival.name not in specs:
            specs[rival.name] = rival
        elif specs[rival.name] != rival or rival.estimator is not None:
            specs[rival.name + RIVAL] = replace(rival, name=rival.name + RIVAL)
    if len(specs) < 2:
        raise DatascapeError(f"{own[0].name} has no rival; name one with against")
    return list(specs.values())


def tunes_itself(spec: LearnerSpec) -> bool:
    """As GridSearchCV and LogisticRegressionCV do."""
    kinds = [] if spec.preset or spec.folder else [type(part).__name__ for part in parts(spec.build())]
    return any(kind.endswith("CV") and kind != "CalibratedClassifierCV" for kind in kinds)


def default_rivals(
    first: LearnerSpec,
    rivals: list[LearnerSpec],
    tune: int,
    stored_share: Callable[[list[LearnerSpec]], list[float]],
) -> list[LearnerSpec]:
    """Those that are installed or wholly stored, tuned if the `first` learner is or `tune` says so.

    Stored ones that tried more candidates than `tune` are taken as they are: that flatters no learner.
    """
    if tune > 1 or first.tune > 1 or tunes_itself(first):
        rivals = [replace(spec, name=spec.stream + TUNED, tune=max(tune, CANDIDATES)) for spec in rivals]
        if tune > 1 and not any(stored_share(rivals)):
            rivals = [replace(spec, tune=tune) for spec in rivals]
    shares = zip(rivals, stored_share(rivals), strict=True)
    return [spec for spec, share in shares if spec.is_installed or share == 1]
