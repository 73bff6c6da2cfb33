"""From names in the registry to values."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from operator import call

from datascape.measures import _thesis
from datascape.measures._survey import columns, graph, neighbours
from datascape.measures._survey.problem import SurveyProblem
from datascape.measures._wide import MANY_ATTRIBUTES, WideProblem
from datascape.measures.problem import APART, TWO_CLASS, Function, Problem
from datascape.measures.registry import FAMILIES

_SURVEY_MODULES = {"neighbourhood": neighbours, "network": graph}
# For the progress bar, a step is one row of one pass, and a pair of classes counts as this many passes.
_PASSES_A_PAIR = 0.02


def _function(family: str, name: str) -> Function:
    group, function = FAMILIES[family][name][:2]
    module = _thesis if family == "thesis" else _SURVEY_MODULES.get(group, columns)
    return getattr(module, function) if isinstance(function, str) else function


def problem_type(family: str, attributes: int, classes: int) -> type[Problem]:
    if family == "survey":
        return SurveyProblem
    return WideProblem if attributes > (MANY_ATTRIBUTES if classes == 2 else 50) else Problem


def planned_steps(family: str, names: Sequence[str], rows: int, pairs: int) -> int:
    """Roughly what `compute` reports to the workers. A measure makes two passes, but most are shared."""
    whole = sum(_function(family, name) not in TWO_CLASS for name in names)
    return ceil(
        rows
        * (min(2 * whole, 6 if family == "thesis" else 3) + (whole < len(names)) * pairs * _PASSES_A_PAIR)
    )


def _in_turn(problem: Problem, functions: list[Function]) -> dict[Function, float]:
    values = {}
    for function in functions:
        problem.workers.advance(0)
        values[function] = function(problem)
    return values


def _means_over_pairs(problem: Problem, functions: list[Function]) -> dict[Function, float]:
    def measure_pair(make: Callable[[], Problem]) -> dict[Function, float]:
        values = _in_turn(make(), functions)
        problem.workers.advance(ceil(len(problem.sample.labels) * _PASSES_A_PAIR))
        return values

    pairs = problem.workers.map(measure_pair, problem.pairs())
    return {function: sum([pair[function] for pair in pairs]) / len(pairs) for function in functions}


def compute(problem: Problem, names: Sequence[str]) -> list[float]:
    """The named measures. What the user should know is left in `problem.remarks`."""
    problem, functions = problem.but(wanted=names), [_function(problem.family, name) for name in names]
    paired, apart = ([function for function in functions if function in kind] for kind in (TWO_CLASS, APART))
    rest = [function for function in functions if function not in TWO_CLASS and function not in APART]
    tasks = ((_in_turn, rest), (_means_over_pairs, paired), (_in_turn, apart))
    found = problem.workers.hand_out(call, [partial(task, problem, some) for task, some in tasks if some])
    values = {function: value for part in found for function, value in part.items()}
    return [values[function] for function in functions]
