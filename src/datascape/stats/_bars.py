"""The bars of a critical-difference diagram: which learners of a ranking a test leaves alike."""

from collections.abc import Iterable, Sequence
from itertools import chain, combinations

import pandas as pd

from datascape._utils.messages import listing

Pairs = Iterable[tuple[str, str]]


def runs(ranking: Sequence[str], different: Pairs) -> list[list[str]]:
    """The longest runs of the ranking in which no two differ."""
    apart = set(map(frozenset, different))
    found: list[list[str]] = [[]]
    for learner in ranking:
        clashes = [at for at, other in enumerate(found[-1]) if {learner, other} in apart]
        if clashes:
            found.append(found[-1][clashes[-1] + 1 :])
        found[-1].append(learner)
    return [run for run in found if len(run) > 1]


def around(control: str, ranking: Sequence[str], different: Pairs) -> list[list[str]]:
    """The one bar of those that do not differ from the control, if there are any."""
    apart = set(chain(*(pair for pair in different if control in pair))) - {control}
    alike = [learner for learner in ranking if learner not in apart]
    return [alike] if len(alike) > 1 else []


def with_exceptions(diagram: pd.DataFrame, bars: list[list[str]], different: Pairs) -> pd.DataFrame:
    """Wilcoxon's verdicts need not follow the ranks, so neither a bar's ends nor all the bars tell them."""
    ranking, members = list(diagram["learner"]), {bar[0]: len(bar) for bar in bars}
    told = set(map(frozenset, chain(different, *(combinations(bar, 2) for bar in bars))))
    alike = (
        [other for other in ranking[at + 1 :] if {one, other} not in told] for at, one in enumerate(ranking)
    )
    return diagram.assign(
        bar_members=[members.get(one, 0) for one in ranking], also_alike=[*map(listing, alike)]
    )
