import numpy as np
import pytest
from scipy.stats import gmean
from sklearn import metrics as peer

from datascape.evaluation.metrics import LOWER_IS_BETTER, METRICS, score


def scores_of(truth, probabilities):
    truth, probabilities = np.array(truth), np.array(probabilities, dtype=float)
    values = score(METRICS, truth, probabilities.argmax(axis=1), probabilities, probabilities)
    return dict(zip(METRICS, values, strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_every_metric_matches_scikit_learn(seed):
    random, n_classes = np.random.default_rng(seed), 2 + seed % 3
    truth = random.permutation([*range(n_classes), *random.integers(0, n_classes, 30)])
    probabilities = random.multinomial(4, [1 / n_classes] * n_classes, len(truth)) / 4  # ties and zeros
    predicted = probabilities.argmax(axis=1)
    ranked = probabilities[:, 1] if n_classes == 2 else probabilities
    assert scores_of(truth, probabilities) == pytest.approx(
        {
            "accuracy": peer.accuracy_score(truth, predicted),
            "balanced_accuracy": peer.balanced_accuracy_score(truth, predicted),
            "kappa": peer.cohen_kappa_score(truth, predicted),
            "f_measure": peer.f1_score(truth, predicted, average="macro"),
            "geometric_mean": gmean(peer.recall_score(truth, predicted, average=None)),
            "auc": peer.roc_auc_score(truth, ranked, multi_class="ovr"),
            "log_loss": peer.log_loss(truth, probabilities),
            "brier": peer.brier_score_loss(truth, probabilities),
        }
    )


def test_a_fold_of_one_class_has_no_auc_and_if_all_is_right_no_kappa():
    scores = scores_of([0, 0], [[1, 0], [1, 0]])
    assert [name for name, value in scores.items() if np.isnan(value)] == ["kappa", "auc"]
    assert scores["balanced_accuracy"] == scores["f_measure"] == scores["geometric_mean"] == 1


def test_each_metric_moves_in_its_stated_direction():
    good, bad = scores_of([0, 1], [[0.9, 0.1], [0.1, 0.9]]), scores_of([0, 1], [[0.1, 0.9], [0.9, 0.1]])
    assert {name for name in METRICS if good[name] < bad[name]} == LOWER_IS_BETTER
