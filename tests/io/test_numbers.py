import numpy as np
import pytest

from datascape.io.numbers import read_numbers

NAN = np.nan


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["0.9", " 80 %", "0,7", "−2", "(5)", "1e-3"], [0.9, 0.8, 0.7, -2, -5, 0.001]),
        (["1,234", "0,5", "2.000"], [1.234, 0.5, 2000]),
        (["1,234", "0.5", "2.000"], [1234, 0.5, 2]),
        (["1,234", "2.000", "1_000", "oops"], [NAN, 2, NAN, NAN]),
        (["－１．５", "10²"], [-1.5, NAN]),
        ([], []),
    ],
)
def test_numbers_follow_the_mark_that_their_column_shows(texts, numbers):
    found, gaps = read_numbers(texts)
    np.testing.assert_array_equal(found, numbers)
    assert not gaps.any()


def test_gaps_are_told_from_words():
    numbers, gaps = read_numbers(["", "?", "--", "—", "N/A", "nan", "None", "failed"])
    assert np.isnan(numbers).all()
    assert gaps.tolist() == [True] * 7 + [False]
