from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import GroupKFold, TimeSeriesSplit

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


EVERY = [Protocol(), Protocol("holdout", test_share=0.25), Protocol("leave_one_out"), Protocol("reserved")]


def structured(seed=0, rows=600, units=None, times=None):
    random = np.random.default_rng(seed)
    return as_dataset(
        random.normal(size=rows),
        random.integers(3, size=rows),
        groups=random.integers(units, size=rows) if units else None,
        time=random.integers(times, size=rows) if times else None,
    )


@pytest.mark.parametrize("protocol", EVERY, ids=lambda protocol: protocol.name)
@pytest.mark.parametrize(("units", "times"), [(40, None), (None, 90), (None, 2), (20, 90), (900, 90)])
def test_no_split_mixes_groups_or_trains_on_the_future(protocol, units, times):
    for seed in range(3):
        dataset = structured(seed, units=units, times=times)
        outer = list(protocol.splits(dataset, seed))
        inner = protocol.inner(dataset, outer[-1].train, seed)
        assert all(set(split.train) | set(split.test) <= set(outer[-1].train) for split in inner)
        tested = np.concatenate([split.test for split in outer])
        assert len(set(tested)) == len(tested)
        for _, _, train, test in outer + (inner if times != 2 else []):
            assert len(train)
            assert len(test)
            assert not units or not set(dataset.groups[train]) & set(dataset.groups[test])
            assert not times or dataset.time[train].max() < dataset.time[test].min()


@pytest.mark.parametrize("units", [None, 50])
def test_whole_periods_test_every_row_once(units):
    dataset = structured(units=units, times=90)
    splits = list(Protocol(folds=5, forward=False).splits(dataset))
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(600))
    unit = dataset.time if units is None else dataset.groups
    assert not any(set(unit[split.train]) & set(unit[split.test]) for split in splits)
    assert (np.diff([dataset.time[split.test].mean() for split in splits]) > 0).all()


@pytest.mark.parametrize("units", [60, 3000])
def test_grouped_folds_are_stratified_and_change_with_the_repeat(units):
    groups = np.repeat(np.arange(units), 3)
    dataset = as_dataset(groups * 0.5, groups % 6 == 0, groups=groups)
    splits = list(Protocol("repeated_kfold", 10, 2).splits(dataset))
    assert np.ptp([np.sum(groups[split.test] % 6 == 0) for split in splits]) <= 6  # two groups
    assert splits[0].test.tolist() != splits[10].test.tolist()
    test = next(Protocol("holdout", test_share=0.4).splits(dataset)).test
    assert len(test) / len(groups) == pytest.approx(0.4, abs=0.01)


def test_a_sample_takes_whole_small_groups_and_part_of_every_large_one():
    rows = np.arange(3000)
    small, large = (as_dataset(rows * 0.5, rows // 5 % 2, groups=rows // size) for size in (5, 300))
    assert set(np.unique(Protocol().capped(small, 1000, 0).groups, return_counts=True)[1]) == {5}
    assert len(set(Protocol().capped(large, 1000, 0).groups)) == 10


def test_a_splitter_gets_the_groups_and_the_order_of_time():
    dataset = structured(units=30, times=90)
    expected = GroupKFold(4).split(dataset.X, groups=dataset.groups)
    for split, (_, test) in zip(Protocol(splitter=GroupKFold(4)).splits(dataset), expected, strict=True):
        assert split.test.tolist() == test.tolist()
    for split in Protocol(splitter=TimeSeriesSplit(4)).splits(dataset):
        assert dataset.time[split.train].max() < dataset.time[split.test].min()
    with pytest.raises(DatascapeError, match="name the groups"):
        next(Protocol(splitter=GroupKFold()).splits(structured()))


def test_one_time_cannot_be_split():
    with pytest.raises(DatascapeError, match="two different times are needed"):
        next(Protocol().splits(structured(times=1)))


def test_the_description_is_of_the_splits_that_are_made():
    twice = Protocol("repeated_kfold", 10, 2)
    assert twice.describe(structured()) == "2 times stratified 10-fold cross-validation"
    assert (
        twice.describe(structured(units=4))
        == "4-fold cross-validation that keeps each group's rows on one side"
    )
    assert twice.describe(structured(times=90)).startswith(
        "10-fold cross-validation that trains on earlier rows"
    )
