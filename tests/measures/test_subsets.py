import numpy as np
import pytest

from datascape import measure, read, write
from datascape.io.dataset import as_dataset
from datascape.measures.registry import THESIS_MEASURES
from datascape.measures.subsets import SubsetScorer

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


def masks_of(rows, count=4):
    return np.random.default_rng(0).random((count, rows)) < np.linspace(0.3, 1, count)[:, None]


@pytest.mark.parametrize(
    "options", [{}, {"scaling": "std", "nominal": "vdm", "missing": "overall", "C": 1, "random_state": 7}]
)
def test_a_subset_scores_as_its_own_file_measures(problems, options, tmp_path):
    for seed in range(3):
        _, y, _, frame = problems(seed, rows=(60, 200, 1400)[seed])
        dataset, masks = as_dataset(frame, y), masks_of(len(y), 2)
        for number, scores in enumerate(
            SubsetScorer(dataset, preset=None, **options).score(masks, THESIS_MEASURES)
        ):
            write(dataset.take(masks[number]), tmp_path / f"{seed}-{number}.arff")
            saved = read(tmp_path / f"{seed}-{number}.arff")
            np.testing.assert_allclose(scores, measure(saved.X, saved.y, **options), rtol=1e-12)


def test_a_measure_alone_equals_itself_among_others(problems):
    _, y, _, frame = problems(0, rows=200)
    scorer, masks = SubsetScorer(as_dataset(frame, y)), masks_of(200)
    alone = np.hstack([scorer.score(masks, [name]) for name in THESIS_MEASURES[::-1]])
    np.testing.assert_array_equal(alone, scorer.score(masks, THESIS_MEASURES[::-1]))


def test_each_subset_may_have_its_own_labels(problems):
    _, y, _, frame = problems(0, rows=80, classes=3)
    dataset, masks = as_dataset(frame, y), masks_of(80)
    labels = np.random.default_rng(1).integers(0, 3, masks.shape, np.int8)
    for mask, codes, scores in zip(
        masks, labels, SubsetScorer(dataset, preset=None).score(masks, THESIS_MEASURES, labels), strict=True
    ):
        np.testing.assert_allclose(scores, measure(frame[mask], codes[mask]), rtol=1e-12)


def test_fewer_than_two_classes_give_nan():
    scorer = SubsetScorer(as_dataset([1, 2, 3], [0, 0, 1]))
    assert np.isnan(scorer.score(np.array([[0, 0, 0], [1, 1, 0]], bool), THESIS_MEASURES)).all()
    assert scorer.score(np.empty((0, 3), bool), "N1,T2").shape == (0, 2)
