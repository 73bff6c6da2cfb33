from dataclasses import replace

import numpy as np
import pytest

from datascape import DatascapeError
from datascape.evaluation.protocols import Protocol
from datascape.io.dataset import as_dataset


def splits_of(classes, seed=0, dataset="data", by_name=False, **settings):
    rows = as_dataset(np.zeros(len(classes)), classes, dataset)
    return list(Protocol.from_config(settings, by_name).splits(rows, seed))


@pytest.mark.parametrize("sizes", [(50, 50), (93, 7), (40, 1, 30), (3, 4)])
def test_folds_partition_the_rows_and_keep_each_class_even(sizes):
    classes = np.random.default_rng(0).permutation(np.repeat(range(len(sizes)), sizes))
    splits = splits_of(classes, name="kfold", folds=10)
    assert len(splits) == min(10, len(classes))
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(len(classes)))
    assert all(sorted([*split.train, *split.test]) == list(range(len(classes))) for split in splits)
    counts = np.array([np.bincount(classes[split.test], minlength=len(sizes)) for split in splits])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


def test_folds_change_with_seed_and_repeat_and_with_nothing_else():
    classes = np.arange(100) % 2
    first = splits_of(classes)[0].test.tolist()
    repeated = splits_of(classes, name="repeated_kfold", folds=10, repeats=2)
    assert [split[:2] for split in repeated] == [(r, f) for r in range(2) for f in range(10)]
    assert repeated[0].test.tolist() == first
    for other in (repeated[10], splits_of(classes, seed=1)[0]):
        assert other.test.tolist() != first
    for same in (splits_of(classes, dataset="other"), splits_of(1 - classes)):
        assert same[0].test.tolist() == first


def test_the_thesis_draws_folds_by_name():
    one, other = (splits_of(np.arange(100) % 2, dataset=name, by_name=True)[0].test for name in "ab")
    assert one.tolist() != other.tolist()


def test_a_group_stays_together_and_folds_differ_by_at_most_a_group():
    groups = np.random.default_rng(0).integers(0, 40, 900)
    dataset = replace(as_dataset(groups, groups % 2), groups=groups)
    splits = list(Protocol().splits(dataset, 1))
    assert not any(set(groups[split.train]) & set(groups[split.test]) for split in splits)
    assert np.ptp([len(split.test) for split in splits]) <= np.bincount(groups).max()
    assert len(list(Protocol().splits(replace(dataset, groups=groups % 3)))) == 3
    with pytest.raises(DatascapeError, match="two groups are needed"):
        next(Protocol().splits(replace(dataset, groups=groups * 0)))


@pytest.mark.parametrize(("share", "expected"), [(0.25, [20, 5]), (0.001, [1, 0]), (0.999, [79, 20])])
def test_holdout_is_stratified_and_leaves_neither_part_empty(share, expected):
    classes = np.repeat([0, 1], [80, 20])
    (split,) = splits_of(classes, name="holdout", test_share=share)
    assert np.bincount(classes[split.test], minlength=2).tolist() == expected
    assert sorted([*split.train, *split.test]) == list(range(100))


def test_leave_one_out_tests_each_row_alone():
    assert [split.test.tolist() for split in splits_of([0, 1, 0], name="leave_one_out")] == [[0], [1], [2]]


def test_the_settings_of_another_protocol_have_no_effect():
    assert len(splits_of(np.arange(40) % 2, name="kfold", folds=4, repeats=10, test_share=0.5)) == 4


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"name": "bootstrap"}, "bootstrap"),
        ({"folds": 1}, "folds"),
        ({"folds": "ten"}, "folds"),
        ({"name": "repeated_kfold", "repeats": 0}, "repeats"),
        ({"name": "holdout", "test_share": 1}, "test_share"),
        ({"k": 3}, "'k'"),
        ("kfold", "mapping"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(DatascapeError, match=cause):
        Protocol.from_config(settings)


def test_one_row_cannot_be_split():
    with pytest.raises(DatascapeError, match="data: at least two rows"):
        splits_of([0])
