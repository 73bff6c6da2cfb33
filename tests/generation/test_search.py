import numpy as np
import pytest
from examples import mixed_problem

from datascape import DatascapeError, measure
from datascape.datasets.seeds import builtin_seed, draw_seed
from datascape.generation._row_criteria import MARGIN, NEIGHBOURS, THRESHOLD
from datascape.generation.goals import Constraints, Goal
from datascape.generation.mutation_kernels import MOVES, Limits, mutate
from datascape.generation.search import Budget, offer, search
from datascape.generation.space import SearchSpace
from datascape.generation.store import rebuild
from datascape.measures.registry import THESIS_MEASURES


@pytest.mark.filterwarnings("ignore:filled")
@pytest.mark.parametrize("operators", ["guided", "textbook"])
@pytest.mark.parametrize(("encoding", "classes"), [("selection", 2), ("selection", 3), ("labelling", 2)])
def test_offered_sets_keep_the_limits_and_have_their_own_measures(operators, encoding, classes):
    space = SearchSpace(mixed_problem(classes=classes), Constraints(40, 0.2), encoding)
    outcome = search(space, Goal({"N1": True, "L1": False}), Budget(10, 6), 1, operators)
    sets = offer(space, outcome, from_archive=3)
    assert outcome.evaluations == 60
    assert len(sets) >= 10 and sets["id"].is_unique
    for _, entry in sets.iterrows():
        dataset = rebuild(space.seed, entry["id"], entry["mask"], entry["labels"])
        assert len(dataset) == entry["rows"] >= 40
        assert dataset.y.value_counts(normalize=True).min() == entry["minority"] >= 0.2
        expected = measure(dataset, preset="thesis")
        assert entry[list(THESIS_MEASURES)].to_numpy(float) == pytest.approx(expected.to_numpy(), abs=1e-9)


def test_a_run_depends_on_its_random_state_alone():
    space = SearchSpace(draw_seed("wave", rows=200), Constraints(50, 0.2))
    first, other, again = (search(space, Goal({"N3": True}), Budget(8, 4), state) for state in (1, 2, 1))
    assert np.array_equal(first.genomes, again.genomes)
    assert not np.array_equal(first.genomes, other.genomes)


def test_pareto_marks_exactly_the_undominated():
    goal = Goal({"N1": True, "T2": True})
    outcome = search(SearchSpace(draw_seed("spiral", rows=300), Constraints(50, 0.2)), goal, Budget(30, 2), 0)
    costs = goal.objectives(outcome.values)
    dominated = [((costs <= row).all(axis=1) & (costs < row).any(axis=1)).any() for row in costs]
    assert any(dominated)
    assert np.array_equal(outcome.pareto, ~np.array(dominated))


@pytest.mark.parametrize("maximise", [False, True])
def test_n1_on_pima_reaches_both_ends(maximise):
    outcome = search(SearchSpace(builtin_seed("pima"), Constraints()), Goal({"N1": maximise}), Budget(), 0)
    assert outcome.values[0, 0] >= 0.97 if maximise else outcome.values[0, 0] <= 0.03


def test_a_seed_with_one_possible_set_ends_the_search():
    space = SearchSpace(draw_seed("spiral", rows=12), Constraints(12, 0.2))
    outcome = search(space, Goal({"N1": True}), Budget(8, 50), 0)
    assert outcome.genomes.tolist() == [[True] * 12]


@pytest.mark.parametrize("encoding", ["selection", "labelling"])
@pytest.mark.parametrize("share", [0.0, 0.2, 0.45])
def test_every_move_ends_within_the_limits(encoding, share):
    space = SearchSpace(mixed_problem(), Constraints(60, share), encoding)
    rng = np.random.default_rng(0)
    genomes = rng.random((20 * MOVES, 160)) < rng.random((20 * MOVES, 1))
    mutate(
        genomes, np.arange(len(genomes)) % MOVES, 1.0, space.geometry, Limits(60, share, space.relabel), rng
    )
    assert not space.constraints.violation(space.class_counts(genomes)).any()


@pytest.mark.parametrize(
    ("kind", "name", "sign"), [(NEIGHBOURS, "N3", 1), (MARGIN, "N1", 1), (THRESHOLD, "F1", -1)]
)
def test_a_rule_eases_its_measure_and_its_opposite_hardens_it(kind, name, sign):
    space = SearchSpace(builtin_seed("pima"), Constraints())
    rng = np.random.default_rng(0)
    start = rng.random((40, 768)) < 0.5
    changes = []
    for move in (2 * kind, 2 * kind + 1):
        genomes = start.copy()
        mutate(genomes, np.full(40, move), 50.0, space.geometry, Limits(150, 0.2, False), rng)
        changes.append(sign * (space.score(genomes, [name]) - space.score(start, [name])).mean())
    assert changes[0] < min(0, changes[1])


def test_neighbours_match_a_full_sort():
    geometry = SearchSpace(draw_seed("yinyang", step=0.75), Constraints(10, 0.2)).geometry
    squared = ((geometry.points[:, None] - geometry.points) ** 2).sum(axis=2).astype(np.float32)
    np.fill_diagonal(squared, np.inf)
    assert np.array_equal(
        geometry.neighbours, np.argsort(squared, kind="stable")[:, : geometry.neighbours.shape[1]]
    )


@pytest.mark.parametrize(
    ("constraints", "encoding", "classes", "cause"),
    [
        (Constraints(161, 0.2), "selection", 2, "has 160 rows"),
        (Constraints(160, 0.5), "selection", 2, "smallest class has"),
        (Constraints(10, 0.4), "selection", 3, "smallest of 3 classes"),
        (Constraints(10, 0.1), "labelling", 3, "labelling needs two"),
    ],
)
def test_impossible_limits_are_refused(constraints, encoding, classes, cause):
    with pytest.raises(DatascapeError, match=cause):
        SearchSpace(mixed_problem(classes=classes), constraints, encoding)
