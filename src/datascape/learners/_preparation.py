"""Input for classifiers that take only numbers. Everything is learnt from the training rows alone."""

import numpy as np

from datascape.learners.table import EncodedTable, unit_range


def numeric_matrices(
    train: EncodedTable, test_columns: np.ndarray, scaling: str
) -> tuple[np.ndarray, np.ndarray]:
    """The training and test rows as (rows, features), with no value missing.

    A missing value takes the mean or the commonest category. Numbers are then scaled. A nominal attribute
    becomes a 0/1 feature per category seen in training, or a single one if there are two.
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

    blocks = [numbers]
    for codes in columns[train.levels > 0]:
        seen = np.unique(codes[:n_train])
        blocks.append(codes == (seen[1:] if len(seen) == 2 else seen)[:, None])
    features = np.concatenate(blocks).T
    return np.ascontiguousarray(features[:n_train]), np.ascontiguousarray(features[n_train:])
