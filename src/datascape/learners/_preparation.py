"""Input for classifiers that take no table as it is. Everything is learnt from the training rows alone."""

from typing import Any

import numpy as np
import pandas as pd

from datascape.learners.table import EncodedTable, unit_range

# Of one nominal attribute. Its rarest categories share the last.
MOST_FEATURES = 50


def numeric_matrices(
    train: EncodedTable, test_columns: np.ndarray, scaling: str, fill: bool = True, published: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The training and test rows as (rows, features), in the order of the attributes.

    A missing value takes the commonest category or, if they are to be filled, the mean. Numbers are then
    scaled. A nominal attribute becomes a 0/1 feature per category seen in training, or a single one if
    there are two. As `published`, the numbers come first and no categories share a feature.
    """
    n_train = len(train.classes)
    columns = np.concatenate([train.columns, test_columns], axis=1)
    missing = np.isnan(columns)
    for attribute in np.flatnonzero(missing.any(axis=1)):
        known = train.columns[attribute, ~missing[attribute, :n_train]]
        if len(known) == 0:
            columns[attribute] = 0.0
        elif train.levels[attribute]:
            columns[attribute, missing[attribute]] = np.bincount(known.astype(np.int64)).argmax()
        else:  # clipped, so that rounding cannot make a constant attribute vary
            columns[attribute, missing[attribute]] = np.clip(known.mean(), known.min(), known.max())

    numbers = columns[train.levels == 0]
    if scaling != "none":
        shift, divisor = unit_range(numbers[:, :n_train])
        numbers = (numbers - shift) / divisor
    if scaling == "standard":
        deviation = numbers[:, :n_train].std(axis=1, keepdims=True)
        numbers -= numbers[:, :n_train].mean(axis=1, keepdims=True)
        numbers /= np.where(deviation > 0, deviation, 1.0)

    if not fill:
        numbers[missing[train.levels == 0]] = np.nan

    blocks = [numbers, *(_indicators(codes, n_train, published) for codes in columns[train.levels > 0])]
    features = np.concatenate(blocks)
    if len(blocks) > 1 and not published:
        nominal = np.repeat(np.flatnonzero(train.levels), list(map(len, blocks[1:])))
        features = features[np.argsort([*np.flatnonzero(train.levels == 0), *nominal], kind="stable")]
    return np.ascontiguousarray(features.T[:n_train]), np.ascontiguousarray(features.T[n_train:])


def _indicators(codes: np.ndarray, n_train: int, published: bool) -> np.ndarray:
    codes = codes if published else _pooled(codes, n_train)
    seen = np.unique(codes[:n_train])
    return codes == (seen[1:] if len(seen) == 2 else seen)[:, None]


def _pooled(codes: np.ndarray, n_train: int) -> np.ndarray:
    """Codes below `MOST_FEATURES`, if the training rows have that many. The rarest share the last."""
    seen, counts = np.unique(codes[:n_train][~np.isnan(codes[:n_train])], return_counts=True)
    if len(seen) < MOST_FEATURES:
        return codes
    common = np.sort(seen[np.argsort(counts, kind="stable")[1 - MOST_FEATURES :]])
    return np.where(
        np.isnan(codes), np.nan, np.where(np.isin(codes, common), common.searchsorted(codes), len(common))
    )


def coded_frame(train: EncodedTable, columns: np.ndarray, most: int) -> pd.DataFrame:
    """The rows of `columns` for a learner that takes categories and missing numbers as they are.

    A nominal attribute has the `most` commonest categories of the training rows, and one more for all others
    and for a missing value, which CatBoost would refuse. Names are left out, as each library refuses some.
    """
    frame: dict[str, Any] = {}
    for at, (known, values) in enumerate(zip(train.columns, columns, strict=True)):
        if train.levels[at]:
            seen, counts = np.unique(known[~np.isnan(known)], return_counts=True)
            kept = np.sort(seen[np.argsort(counts, kind="stable")[-most:]])
            codes = np.where(np.isin(values, kept), kept.searchsorted(values), len(kept))
            frame[f"x{at}"] = pd.Categorical.from_codes(codes, pd.RangeIndex(len(kept) + 1))
        else:
            frame[f"x{at}"] = np.zeros(len(values)) if np.isnan(known).all() else values
    return pd.DataFrame(frame)


def pooled_attributes(train: EncodedTable, test_columns: np.ndarray) -> tuple[EncodedTable, np.ndarray]:
    """The same limit for our own classifiers, or PART would make a rule for each of thousands of values."""
    n_train, levels = len(train.classes), train.levels.copy()
    columns = np.concatenate([train.columns, test_columns], axis=1)
    for attribute in np.flatnonzero(levels > MOST_FEATURES):
        columns[attribute] = _pooled(columns[attribute], n_train)
        levels[attribute] = np.nanmax(columns[attribute], initial=0) + 1
    return train._replace(columns=columns[:, :n_train].copy(), levels=levels), columns[:, n_train:]
