"""`LearnerSpec`, and what makes one from a name, a class or an estimator.

A built-in name without settings imports nothing heavy.
"""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.importing import short_name
from datascape.learners import presets

SCALINGS = ("standard", "range", "none")
_MOST_CHECKED = 20
TUNED, RIVAL = " (tuned)", " (rival)"
# By parameter, a list of values or a distribution of SciPy's.
Space = Mapping[str, Any]


@dataclass(frozen=True)
class LearnerSpec:
    """How to build a learner and prepare its input."""

    name: str
    target: str  # "module:Class"
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    scaling: str | None = None  # of the numbers, for a learner that gets those; by default as its tags say
    # The built-in learner that it is, under whatever name and with whatever parameters.
    preset: str = field(default="", repr=False)
    # A user's own object, used instead of importing `target`: a class from a notebook has no path to import.
    estimator: Any = field(default=None, compare=False)
    # The values that tuning may try for each parameter, and how many candidates it draws from them.
    space: Space = field(default_factory=dict, hash=False, repr=False)
    tune: int = 0
    # Whether `evaluate` fits it in a worker, where a crash costs one score and not the caller's process.
    isolated: bool = False
    # Where its predictions lie, if another program made them.
    folder: Path | None = field(default=None, repr=False)

    def tuned(self, candidates: int, space: Space | None = None) -> "LearnerSpec":
        """The learner, tuned inside each training fold if it has a `space` or is given one."""
        require_count("tune", candidates, least=0)
        candidates = candidates or self.tune
        if space is None:
            return replace(self, tune=candidates) if self.space else self
        try:
            _check_space(self.build(), space)
        except DatascapeError as error:
            raise DatascapeError(f"the search space of {self.name}: {error}") from error
        return replace(self, tune=candidates, space=space)

    @property
    def samples_attributes(self) -> bool:
        return self.preset in presets.SAMPLE_ATTRIBUTES and "max_features" not in self.params

    @property
    def stream(self) -> str:
        """The name that seeds its fits. The published runs drew the thesis's forest under RF."""
        return "RF" if self.name == "WekaRF" else self.name.removesuffix(RIVAL).removesuffix(TUNED)

    @property
    def is_installed(self) -> bool:
        return self.preset not in presets.BOOSTING or find_spec(self.target.partition(":")[0]) is not None

    def build(self) -> Any:
        """The unfitted classifier."""
        if self.folder:
            raise DatascapeError(f"{self.folder} is a folder; only `benchmark` takes one, of predictions")
        if not self.is_installed:
            raise DatascapeError(f'{self.preset} is not installed; it comes with the extra "boosting"')
        return _build(self.target, self.params) if self.estimator is None else self.estimator

    @classmethod
    def from_config(cls, name: str, settings: Mapping[str, Any] | None = None) -> "LearnerSpec":
        """A built-in learner with optional `params`, or by `class` whatever `specify` takes."""
        try:
            settings = _checked({} if settings is None else settings, ("class", "params", "scaling"))
            if "class" not in settings and name not in BUILT_IN | RIVALS:
                raise DatascapeError(f"not built in; give its class, or choose from {', '.join(BUILT_IN)}")
            return specify(settings.get("class", name), name, settings.get("params"), settings.get("scaling"))
        except DatascapeError as error:
            raise DatascapeError(f"learner {name!r}: {error}") from error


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
    spec = (BUILT_IN | RIVALS).get(learner, learner) if isinstance(learner, str) else learner
    if not isinstance(spec, LearnerSpec):
        spec = _new(learner, dict(params or {}))
    elif params:
        # What the user has set is not searched.
        space = {key: values for key, values in spec.space.items() if key not in params}
        estimator = None if spec.estimator is None else _build(spec.estimator, params)
        spec = replace(spec, params={**spec.params, **params}, space=space, estimator=estimator)
        spec.build()
    return replace(spec, name=name or spec.name, scaling=scaling or spec.scaling)


def _new(learner: Any, params: Mapping[str, Any]) -> LearnerSpec:
    if isinstance(learner, str | Path) and learner and os.path.isdir(learner) and not params:  # noqa: PTH112
        return LearnerSpec(Path(learner).resolve().name, "", folder=Path(learner))
    if isinstance(learner, str):
        if short_name(learner) in ("", learner) or learner.endswith(".py"):
            raise DatascapeError(
                f"{learner!r} names no class; give MODULE:CLASS, such as sklearn.svm:SVC, or FILE.py:NAME, "
                f"or one of {', '.join(BUILT_IN)}"
            )
        _build(learner, params)
        return LearnerSpec(short_name(learner), learner, params)
    estimator = _build(learner, params)
    kind, name = type(estimator), getattr(learner, "__name__", type(learner).__name__)
    name = kind.__name__ if name in ("<lambda>", "partial") else name
    target = f"{kind.__module__}:{kind.__qualname__}"
    return LearnerSpec(name, target, params, estimator=estimator)


def _checked(settings: Any, keys: Sequence[str]) -> Mapping[str, Any]:
    if not isinstance(settings, Mapping):
        raise DatascapeError(f"its settings must be a mapping, not {settings!r}")
    for key in settings:
        if key not in keys:
            raise DatascapeError(f"unknown setting {key!r}; choose from {', '.join(keys)}")
    if not isinstance(settings.get("params") or {}, Mapping):
        raise DatascapeError(f"params must be a mapping, not {settings['params']!r}")
    return settings


def _check_space(model: Any, space: Any) -> None:
    if not (isinstance(space, Mapping) and space):
        raise DatascapeError(f"expected a mapping such as {{'C': [0.1, 1, 10]}}, not {space!r}")
    for key, values in space.items():
        if hasattr(values, "rvs"):
            values = [values.rvs(random_state=0)]
        if isinstance(values, str | Mapping | set) or not (isinstance(values, Collection) and len(values)):
            raise DatascapeError(f"{key} needs a list of values or a SciPy distribution, not {values!r}")
        for value in list(values)[:_MOST_CHECKED]:
            _build(model, {key: value})


def _build(source: Any, params: Mapping[str, Any]) -> Any:
    from datascape.learners.building import build

    return build(source, {key: _argument(value) for key, value in params.items()})


def _argument(value: Any) -> Any:
    """A parameter's value, in which a mapping with a `class` is an estimator of its own."""
    from datascape.learners.building import make

    if isinstance(value, Mapping) and "class" in value:
        source, params = _checked(value, ("class", "params"))["class"], value.get("params") or {}
        if isinstance(source, str) and source in BUILT_IN:
            source, params = BUILT_IN[source].target, {**BUILT_IN[source].params, **params}
        return make(source, {key: _argument(each) for key, each in params.items()})
    return [_argument(item) for item in value] if isinstance(value, list) else value


def _built_in(name: str, target: str, params: Mapping[str, Any], scaling: str = "standard") -> LearnerSpec:
    return LearnerSpec(name, target, params, scaling, preset=name, space=presets.SPACES.get(name, {}))


BUILT_IN = {
    name: _built_in(name, *row)
    for name, row in (presets.THESIS | presets.OTHERS | presets.BASELINES | presets.BOOSTING).items()
}
BASELINES = tuple(presets.BASELINES)
MODERN = {name: BUILT_IN[name] for name in BASELINES}
# Those of the atlas.
UNTUNED = {name: BUILT_IN[name] for name in (*BASELINES, *presets.BOOSTING)}
RIVALS = UNTUNED | {
    name + TUNED: replace(spec, name=name + TUNED, tune=presets.CANDIDATES) for name, spec in UNTUNED.items()
}
THESIS_LEARNERS = tuple(presets.THESIS)
LANDSCAPE_LEARNERS = ("C4.5", "IB3", "NB", "PART", "RT", "SMO")
POOL = (*THESIS_LEARNERS, *presets.OTHERS)
