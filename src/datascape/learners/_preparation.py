"""Input for classifiers that take only numbers. Everything is learnt from the training rows alone."""

import numpy as np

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
    seen, counts = np.unique(codes[:n_train], return_counts=True)
    if published or len(seen) < MOST_FEATURES:
        return codes == (seen[1:] if len(seen) == 2 else seen)[:, None]
    common = codes == np.sort(seen[np.argsort(counts, kind="stable")[1 - MOST_FEATURES :]])[:, None]
    return np.vstack([common, ~common.any(axis=0)])
