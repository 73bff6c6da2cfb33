"""Who may enter a run's contest. The Snakefile imports this, so it stays light."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from datascape._utils.errors import DatascapeError
from datascape.learners.registry import BUILT_IN, LearnerSpec

# They take the place of the three teams of the 2010 contest, whose programs are not at hand.
STAND_INS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "Boosting": (
        "Gradient-boosted trees",
        "sklearn.ensemble:HistGradientBoostingClassifier",
        {"max_iter": 20, "learning_rate": 0.4, "max_leaf_nodes": 12, "min_samples_leaf": 5},
    ),
    "RBF-SVM": ("SVM with a Gaussian kernel", "sklearn.svm:SVC", {"C": 10.0}),
    "Dissimilarity": (
        "Linear, in dissimilarity space",
        "datascape.thesis.contest.dissimilarity:DissimilarityClassifier",
        {},
    ),
}


class Entrant(NamedTuple):
    spec: LearnerSpec
    method: str
    stand_in: bool


def entrant(name: str, settings: Mapping[str, Any] | None = None) -> Entrant:
    """A stand-in, a built-in learner or the user's own. `settings` are its entry under `learners`."""
    settings = settings or {}
    if "class" in settings or name in BUILT_IN:
        spec = LearnerSpec.from_config(name, settings)
        return Entrant(spec, spec.target.replace(":", ".").rpartition(".")[2], False)
    if name not in STAND_INS:
        raise DatascapeError(
            f"{name!r} is unknown; give its class under learners, or choose from "
            f"{', '.join([*STAND_INS, *BUILT_IN])}"
        )
    method, target, params = STAND_INS[name]
    spec = LearnerSpec(name, target, params)
    if changed := settings.get("params"):
        spec = LearnerSpec.from_config(name, {"class": target, "params": {**params, **changed}})
    return Entrant(replace(spec, scaling=settings.get("scaling", spec.scaling)), method, True)
