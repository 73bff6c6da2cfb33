"""`LearnerSpec`, and what makes one from a name, a class or an estimator.

A built-in name without settings imports nothing heavy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.importing import short_name
from datascape.learners import presets

SCALINGS = ("standard", "range", "none")


@dataclass(frozen=True)
class LearnerSpec:
    """How to build a learner and prepare its input."""

    name: str
    target: str  # "module:Class"
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    scaling: str = "standard"  # our own classifiers take the attributes as they are, and ignore it
    # Whether each node tries log2(d) + 1 of the d attributes, as Weka's random trees do.
    samples_attributes: bool = False
    # What seeds its fits, if not its name: the published runs drew the thesis's forest as "RF".
    stream: str = field(default="", repr=False)
    # A user's own object, used instead of importing `target`: a class from a notebook has no path to import.
    estimator: Any = field(default=None, compare=False)
    # The values that tuning may try for each parameter, and how many candidates it draws from them.
    space: Mapping[str, Sequence[Any]] = field(default_factory=dict, hash=False, repr=False)
    tune: int = 0
    # Whether `evaluate` fits it in a worker, where a crash costs one score and not the caller's process.
    isolated: bool = False

    def tuned(self, candidates: int) -> "LearnerSpec":
        """The learner, tuned inside each training fold if it has a `space`."""
        require_count("tune", candidates, least=0)
        return replace(self, tune=candidates) if self.space else self

    def build(self) -> Any:
        """The unfitted classifier."""
        return _build(self.target, self.params) if self.estimator is None else self.estimator

    @classmethod
    def from_config(cls, name: str, settings: Mapping[str, Any] | None = None) -> "LearnerSpec":
        """A built-in learner with optional `params`, or by `class` whatever `specify` takes."""
        try:
            return _from_config(name, {} if settings is None else settings)
        except DatascapeError as error:
            raise DatascapeError(f"learner {name!r}: {error}") from error


def _from_config(name: str, settings: Mapping[str, Any]) -> LearnerSpec:
    if not isinstance(settings, Mapping):
        raise DatascapeError(f"its settings must be a mapping, not {settings!r}")
    for key in settings:
        if key not in ("class", "params", "scaling"):
            raise DatascapeError(f"unknown setting {key!r}; choose from class, params, scaling")
    params = settings.get("params") or {}
    if not isinstance(params, Mapping):
        raise DatascapeError(f"params must be a mapping, not {params!r}")
    if "class" not in settings and name not in BUILT_IN:
        raise DatascapeError(f"not built in; give its class, or choose from {', '.join(BUILT_IN)}")
    if not settings:
        return BUILT_IN[name]
    return specify(settings.get("class", name), name, params, settings.get("scaling"))


def specify(
    learner: Any,
    name: str | None = None,
    params: Mapping[str, Any] | None = None,
    scaling: str | None = None,
) -> LearnerSpec:
    """A learner from a built-in name, or from a class, a factory or an estimator object.

    Those three may be given as they are, or as `module:name`, `module.name` or `file.py:name`.
    An object is copied, and never changed. A mistake is refused here, before anything is fitted.
    """
    if scaling not in (None, *SCALINGS):
        raise DatascapeError(f"unknown scaling {scaling!r}; choose from {', '.join(SCALINGS)}")
    if isinstance(learner, str) and learner in BUILT_IN:
        learner = BUILT_IN[learner]
    if isinstance(learner, LearnerSpec):
        spec = _with_params(learner, params)
    else:
        spec = (_named if isinstance(learner, str) else _given)(learner, params or {})
    return replace(spec, name=name or spec.name, scaling=scaling or spec.scaling)


def _build(source: Any, params: Mapping[str, Any]) -> Any:
    from datascape.learners.building import build

    return build(source, params)


def _scaling(estimator: Any) -> str:
    from datascape.learners.building import needs_positive_input

    return "range" if needs_positive_input(estimator) else "standard"


def _with_params(spec: LearnerSpec, params: Mapping[str, Any] | None) -> LearnerSpec:
    if not params:
        return spec
    # What the user has set is not searched.
    space = {key: values for key, values in spec.space.items() if key not in params}
    spec = replace(spec, params={**spec.params, **params}, space=space)
    if spec.estimator is not None:
        return replace(spec, estimator=_build(spec.estimator, params))
    positive = _scaling(_build(spec.target, spec.params)) == "range"
    return replace(spec, scaling="range") if positive else spec


def _named(target: str, params: Mapping[str, Any]) -> LearnerSpec:
    if short_name(target) in ("", target) or target.endswith(".py"):
        raise DatascapeError(
            f"{target!r} names no class; give MODULE:CLASS, such as sklearn.svm:SVC, or FILE.py:NAME, "
            f"or one of {', '.join(BUILT_IN)}"
        )
    return LearnerSpec(short_name(target), target, dict(params), _scaling(_build(target, params)))


def _given(learner: Any, params: Mapping[str, Any]) -> LearnerSpec:
    estimator = _build(learner, params)
    kind, name = type(estimator), getattr(learner, "__name__", type(learner).__name__)
    name = kind.__name__ if name in ("<lambda>", "partial") else name
    target = f"{kind.__module__}:{kind.__qualname__}"
    return LearnerSpec(name, target, dict(params), _scaling(estimator), estimator=estimator)


BUILT_IN = {name: LearnerSpec(**preset._asdict()) for name, preset in presets.PRESETS.items()}
MODERN = {preset.name: BUILT_IN[preset.name] for preset in presets.BASELINES}
BASELINES = tuple(MODERN)
THESIS_LEARNERS = tuple(preset.name for preset in presets.THESIS)
LANDSCAPE_LEARNERS = ("C4.5", "IB3", "NB", "PART", "RT", "SMO")
POOL = (*THESIS_LEARNERS, *(preset.name for preset in presets.OTHERS))
