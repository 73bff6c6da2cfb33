import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler

from datascape.learners._preparation import MOST_FEATURES, numeric_matrices, pooled_attributes
from datascape.learners.table import EncodedTable


def table(columns, levels):
    columns = np.array(columns, dtype=float)
    return EncodedTable(columns, np.array(levels), np.zeros(columns.shape[1], dtype=int), 1)


@pytest.mark.parametrize(
    ("scaling", "scaler"),
    [("range", MinMaxScaler), ("standard", StandardScaler), ("none", FunctionTransformer)],
)
def test_numbers_match_a_pipeline_fitted_on_the_training_rows(scaling, scaler):
    random = np.random.default_rng(0)
    X = np.where(random.random((60, 3)) < 0.2, np.nan, random.normal(size=(60, 3)))
    X[40:] += 100
    pipeline = make_pipeline(SimpleImputer(), scaler()).fit(X[:40])
    ours = numeric_matrices(table(X[:40].T, [0, 0, 0]), X[40:].T, scaling)
    np.testing.assert_allclose(np.vstack(ours), pipeline.transform(X), atol=1e-12)


def test_categories_become_indicators_and_a_missing_value_takes_the_commonest():
    train = table([[0, 1, 1, 2], [0, 0, 1, np.nan]], [4, 2])
    _, test = numeric_matrices(train, np.array([[np.nan, 3], [1, np.nan]]), "range")
    assert test.tolist() == [[0, 1, 0, 1], [0, 0, 0, 0]]


def test_an_attribute_that_is_constant_or_blank_in_training_is_zero_everywhere():
    train = table([[0.1, 0.1, 0.1, np.nan], [np.nan] * 4], [0, 0])
    assert not np.vstack(numeric_matrices(train, np.array([[5.0], [5.0]]), "standard")).any()


def test_features_follow_the_attributes_but_as_published_the_numbers_come_first():
    train, test = table([[0, 1, 2], [7, 8, 9]], [3, 0]), np.array([[1.0], [5.0]])
    assert numeric_matrices(train, test, "none")[1].tolist() == [[0, 1, 0, 5]]
    assert numeric_matrices(train, test, "none", published=True)[1].tolist() == [[5, 0, 1, 0]]


@pytest.mark.parametrize("levels", [MOST_FEATURES - 1, MOST_FEATURES, 3700])
def test_the_rarest_of_many_categories_share_a_feature_as_in_scikit_learn(levels):
    codes = np.random.default_rng(0).integers(0, levels, (5000, 1)).astype(float)
    encoder = OneHotEncoder(max_categories=MOST_FEATURES, handle_unknown="infrequent_if_exist")
    ours = numeric_matrices(table(codes[:4000].T, [levels]), codes[4000:].T, "none")
    np.testing.assert_array_equal(np.vstack(ours), encoder.fit(codes[:4000]).transform(codes).toarray())


def test_our_own_classifiers_get_as_few_categories_and_keep_their_missing_values():
    codes = [np.nan, 700, 700, *range(500)]
    train, test = pooled_attributes(table([codes, codes], [900, 0]), np.array([[700, 0, 899, np.nan]] * 2))
    assert train.levels.tolist() == [MOST_FEATURES, 0] and np.nanmax(train.columns[0]) == MOST_FEATURES - 1
    np.testing.assert_array_equal(test, [[48, 49, 49, np.nan], [700, 0, 899, np.nan]])
