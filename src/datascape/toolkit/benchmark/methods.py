"""How a benchmark was run, as a paper's methods paragraph. `[@key]` cites templates/references.bib."""

import re
from collections import Counter
from typing import Any

from datascape.evaluation.scores import Scores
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
CITATION = re.compile(r" \[@([a-z]+20\d\d|ucipp)\]")


def setting(plan: Plan, scores: Scores) -> list[str]:
    """All that a reader must know before the first number."""
    metric, splits = plan.metrics[0], Counter(map(plan.protocol.describe, plan.datasets))
    how = (f"{way} ({count} of them)" if len(splits) > 1 else way for way, count in splits.most_common())
    said = [
        f"{plan.name} and {counted(len(plan.learners) - 1, 'rival')} were scored by {metric.name} "
        f"({'lower' if metric.lower_is_better else 'higher'} is better) on the same folds of "
        f"{counted(len(plan.datasets), 'data set')}, with {' or '.join(how)}."
    ]
    if plan.why_metric:
        said.append(f"Accuracy would mislead, since {plan.why_metric}.")
    if cut := sum(bool(dataset.sampled_from) for dataset in plan.datasets):
        was = "was" if cut == 1 else "were each"
        said.append(f"{counted(cut, 'data set')} {was} cut to a stratified sample of {plan.max_rows:,} rows.")
    if tuned := [spec for spec in plan.learners if spec.tune > 1]:
        untuned = ", ".join(spec.name for spec in plan.learners if spec not in tuned)
        said.append(
            f"{f'Every learner but {untuned}' if untuned else 'Every learner'} was tuned for {metric.name}: "
            f"a random search tried up to {tuned[0].tune} settings, the defaults among them, by "
            "cross-validation inside each training fold."
        )
    if len(calibrated := scores.fits.loc[scores.fits["calibrated"], "learner"].unique()):
        said.append(
            f"The probabilities of {', '.join(calibrated)} are margins, calibrated inside each training fold."
        )
    return said


def _learner(spec: LearnerSpec) -> str:
    settings = ", ".join(f"{key}={value!r}" for key, value in spec.params.items())
    built = spec.target.replace(":", ".").rpartition(".")[2]
    described = [*([built] if built != spec.name else []), *([settings] if settings else [])]
    return f"{spec.name} ({': '.join(described)})" if described else spec.name


def _preparation(scores: Scores) -> str:
    answered = scores.fits[scores.fits["given"] != ""]
    given = answered.groupby("learner", sort=False)["given"].agg(lambda forms: " or ".join(forms.unique()))
    who = (
        f"{'Every learner' if given.nunique() == 1 else ', '.join(alike.index)} got {what}"
        for what, alike in given.groupby(given, sort=False)
    )
    return (
        f"{'; '.join(who)}. Numbers are prepared from the training rows alone: a missing value becomes the "
        "mean or the mode, and a nominal attribute is one-hot encoded."
    )


def _search_space(spec: LearnerSpec) -> str:
    def values(space: Any) -> str:
        if not hasattr(space, "dist"):
            return repr([float(f"{each:.3g}") if isinstance(each, float) else each for each in space])
        arguments = [*map(str, space.args), *(f"{key}={value}" for key, value in space.kwds.items())]
        return f"{space.dist.name}({', '.join(arguments)})"

    return (
        f"{spec.name} searched {', '.join(f'{key} in {values(each)}' for key, each in spec.space.items())}."
    )


def sentences(plan: Plan, scores: Scores, comparison: Comparison | None) -> list[str]:
    counts = Counter(dataset.source for dataset in plan.datasets)
    sources = (
        f"{counted(count, 'data set')} {_SOURCES.get(name, f'from {name}')}" for name, count in counts.items()
    )
    searched = [_search_space(spec) for spec in plan.learners if spec.tune > 1]
    others = ", ".join(metric.name for metric in plan.metrics[1:])
    said = [
        f"We used {'; and '.join(sources)}.",
        *setting(plan, scores),
        *([f"The same fits were also scored by {others}."] if others else []),
        f"We set {_learner(plan.learners[0])} against {', '.join(map(_learner, plan.learners[1:]))}.",
        *(searched or ["No search was made for better settings."]),
        "Settings that are not named were the defaults.",
        _preparation(scores),
    ]
    if comparison:
        said.append(f"{comparison.method.removesuffix('.')} [@demsar2006] [@benavoli2016].")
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
