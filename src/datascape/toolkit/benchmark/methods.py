"""How a benchmark was run, as a paper's methods paragraph. `[@key]` cites templates/references.bib."""

import re
from collections import Counter

from datascape.learners.base import TableClassifier
from datascape.learners.building import wants_dataframe
from datascape.learners.registry import LearnerSpec
from datascape.reports.text import counted
from datascape.toolkit.benchmark.plan import Plan
from datascape.toolkit.comparison import Comparison

_SOURCES = {
    "packaged": "from the UCI repository, each with two classes, most as KEEL distributes them [@alcala2011]",
    "dcol": "from the two-class collection that comes with DCoL [@orriols2010]",
    "ucipp": "from UCI++ [@ucipp]",
    "own": "of our own",
    "S1": "evolved to cover the space of data complexity [@macia2011]",
    "designed": "drawn from datascape's designed distributions, which were shaped on UCI++ [@ucipp]",
    "recipes": "drawn from known distributions of our own design",
}
_SCALINGS = {"standard": "standardised", "range": "scaled to the range 0 to 1", "none": "left unscaled"}
CITATION = re.compile(r" \[@([a-z]+20\d\d|ucipp)\]")


def setting(plan: Plan) -> str:
    protocol, metric = plan.protocol, plan.metrics[0]
    times = f"{protocol.repeats} times " if protocol.name == "repeated_kfold" else ""
    how = f"{times}{protocol.folds}-fold stratified cross-validation"
    said = (
        f"{plan.name} and {counted(len(plan.learners) - 1, 'rival')} were scored by {metric.name} "
        f"({'lower' if metric.lower_is_better else 'higher'} is better) on "
        f"{counted(len(plan.datasets), 'data set')}, with "
        f"{how if protocol.splitter is None else type(protocol.splitter).__name__} on the same folds."
    )
    if cut := sum(bool(dataset.sampled_from) for dataset in plan.datasets):
        was = "was" if cut == 1 else "were each"
        said += f" {counted(cut, 'data set')} {was} cut to a stratified sample of {plan.max_rows:,} rows."
    return said


def _learner(spec: LearnerSpec) -> str:
    settings = ", ".join(f"{key}={value!r}" for key, value in spec.params.items())
    built = spec.target.replace(":", ".").rpartition(".")[2]
    described = [*([built] if built != spec.name else []), *([settings] if settings else [])]
    return f"{spec.name} ({': '.join(described)})" if described else spec.name


def _preparation(plan: Plan) -> list[str]:
    by_scaling: dict[str | None, list[str]] = {}
    for spec in plan.learners:
        as_it_is = isinstance(model := spec.build(), TableClassifier) or wants_dataframe(model)
        by_scaling.setdefault(None if as_it_is else spec.scaling, []).append(spec.name)
    raw = by_scaling.pop(None, [])
    said = [f"The attributes were given as they are to {', '.join(raw)}."] if raw else []
    if by_scaling:
        numbers = " and ".join(
            _SCALINGS[str(scaling)] + (f" for {', '.join(names)}" if len(by_scaling) > 1 else "")
            for scaling, names in by_scaling.items()
        )
        said.append(
            f"For {'the others' if raw else 'every learner'}, missing values were filled with the mean or "
            f"the mode, nominal attributes were one-hot encoded, and numeric ones were {numbers}, all from "
            "the training rows alone."
        )
    return said


def sentences(plan: Plan, comparison: Comparison | None) -> list[str]:
    counts = Counter(dataset.source for dataset in plan.datasets)
    sources = (
        f"{counted(count, 'data set')} {_SOURCES.get(name, f'from {name}')}" for name, count in counts.items()
    )
    tuned = [spec for spec in plan.learners if spec.tune]
    said = [
        f"We used {'; and '.join(sources)}.",
        setting(plan),
        f"We set {_learner(plan.learners[0])} against {', '.join(map(_learner, plan.learners[1:]))}.",
        f"In each training fold, the best of up to {tuned[0].tune} settings of "
        f"{', '.join(spec.name for spec in tuned)} was picked by random search, "
        "on a held-out third of its rows."
        if tuned
        else "The built-in learners were not tuned.",
        "Settings that are not named were the defaults.",
        *_preparation(plan),
    ]
    if comparison:
        tests = f"Friedman's test, followed by Holm's with {plan.name} as the control"
        tests = tests if len(comparison.ranks) > 2 else "Wilcoxon's signed-ranks test"
        said.append(
            f"The means over the folds were compared by {tests}, at α = {plan.alpha:g} [@demsar2006]."
        )
    versions = (
        f"{name} {version}" + " [@pedregosa2011]" * (name == "scikit-learn")
        for name, version in plan.versions.items()
    )
    return [
        *said,
        "The data were described by 14 complexity measures [@ho2002], in the form of Macià [@macia2011].",
        f"The software was {', '.join(versions)}, with the random seed {plan.seed}.",
    ]


def without_citations(sentences: list[str]) -> str:
    return CITATION.sub("", " ".join(sentences))
