"""The one way to name a learner, in a config, a command or Python."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape._utils.importing import short_name
from datascape.learners.building import build, default_scaling, name_of
from datascape.learners.registry import BUILT_IN, LearnerSpec, check_scaling


def specify(
    learner: Any,
    name: str | None = None,
    params: Mapping[str, Any] | None = None,
    scaling: str | None = None,
    built_in: Mapping[str, LearnerSpec] = BUILT_IN,
) -> LearnerSpec:
    """A learner from a name in `built_in`, or from a class, a factory or an estimator object.

    Those three may be given as they are, or as `module:name`, `module.name` or `file.py:name`.
    An object is copied, and never changed. A mistake is refused here, before anything is fitted.
    """
    check_scaling(scaling)
    if isinstance(learner, str) and learner in built_in:
        learner = built_in[learner]
    if isinstance(learner, LearnerSpec):
        spec = _with_params(learner, params)
    else:
        spec = (_named if isinstance(learner, str) else _given)(learner, params or {})
    return replace(spec, name=name or spec.name, scaling=scaling or spec.scaling)


def specify_all(learners: Any, built_in: Mapping[str, LearnerSpec] = BUILT_IN) -> list[LearnerSpec]:
    """One learner, a list of them, or a mapping from names to them. Equal names are numbered."""
    if isinstance(learners, Mapping):
        return [specify(learner, str(name), built_in=built_in) for name, learner in learners.items()]
    several = (
        isinstance(learners, Iterable) and not isinstance(learners, str) and not hasattr(learners, "fit")
    )
    specs: dict[str, LearnerSpec] = {}
    for learner in learners if several else [learners]:
        spec = specify(learner, built_in=built_in)
        name, number = spec.name, 1
        while name in specs:
            number += 1
            name = f"{spec.name}-{number}"
        specs[name] = replace(spec, name=name)
    return list(specs.values())


def _with_params(spec: LearnerSpec, params: Mapping[str, Any] | None) -> LearnerSpec:
    if not params:
        return spec
    # What the user has set is not searched.
    space = {key: values for key, values in spec.space.items() if key not in params}
    spec = replace(spec, params={**spec.params, **params}, space=space)
    if spec.estimator is not None:
        return replace(spec, estimator=build(spec.estimator, params))
    positive = default_scaling(build(spec.target, spec.params)) == "range"
    return replace(spec, scaling="range") if positive else spec


def _named(target: str, params: Mapping[str, Any]) -> LearnerSpec:
    if short_name(target) in ("", target) or target.endswith(".py"):
        raise DatascapeError(
            f"{target!r} names no class; give MODULE:CLASS, such as sklearn.svm:SVC, or FILE.py:NAME, "
            f"or one of {', '.join(BUILT_IN)}"
        )
    return LearnerSpec(short_name(target), target, dict(params), default_scaling(build(target, params)))


def _given(learner: Any, params: Mapping[str, Any]) -> LearnerSpec:
    estimator = build(learner, params)
    kind, name = type(estimator), name_of(learner)
    name = kind.__name__ if name in ("<lambda>", "partial") else name
    target = f"{kind.__module__}:{kind.__qualname__}"
    return LearnerSpec(name, target, dict(params), default_scaling(estimator), estimator=estimator)
