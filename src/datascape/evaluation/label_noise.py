"""From several learners' held-out probabilities to one opinion of each row, and to the labels that are wrong.

The constants were set on half of the UCI++ families; `scripts/benchmark hardness` judges them on the others.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit, ndtri, softmax
from scipy.stats import rankdata

# A forest's 0 means "under about this", and the weights stay near equal until the rows say otherwise.
_LEAST, _PULL = 0.1, 3.0
# The floors that are tried under a label's frequency, as shares of about the highest that there can be.
_FLOORS = (0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7)
# In log-likelihood: how much better a higher floor must fit, and the attributes than none.
_EVIDENCE, _LEARNT = 2.0, 6.0
_RIVAL_ODDS, _SHARE_OF_USUAL, _SURE = 3, 0.05, 0.75


def own(probabilities: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return probabilities[np.arange(len(classes)), classes]


def pooled(opinions: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Learners × rows × classes as rows × classes: a geometric mean, weighted to fit the labels best.

    With all weights 0 it gives the classes' shares. A class that no fit had seen keeps its probability of 0.
    """
    shares = np.bincount(classes) / len(classes)
    least, equal = _LEAST / len(shares), np.full(len(opinions), 1 / len(opinions))
    evidence = np.log((opinions + least) / (shares + least))
    start = np.where(opinions.any(axis=0), np.log(shares), -np.inf)
    seen = np.isfinite(own(start, classes))

    def mean(weights: np.ndarray) -> np.ndarray:
        return softmax(start + np.einsum("l,lrc->rc", weights, evidence), axis=1)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        found = mean(weights)
        errors = (found - np.eye(len(shares))[classes]) * seen[:, None]
        value = -np.log(own(found, classes)[seen] + 1e-300).sum() + _PULL * ((weights - equal) ** 2).sum()
        return value, np.einsum("lrc,rc->l", evidence, errors) + 2 * _PULL * (weights - equal)

    return mean(minimize(loss, equal, jac=True, bounds=[(0, None)] * len(equal)).x)


def is_learnt(probabilities: np.ndarray, classes: np.ndarray) -> bool:
    """Whether the probabilities foretell the labels clearly better than the classes' shares do."""
    gains = own(probabilities, classes) / (np.bincount(classes) / len(classes))[classes]
    return bool(np.log(gains[gains > 0]).sum() > _LEARNT)


def suspects(probabilities: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Another class is far likelier, and the label is a slip or far less likely than is usual in its class.

    The first alone holds for most rows of a rare class. The only row of a class is suspect, like a typo.
    """
    sizes, label = np.bincount(classes), own(probabilities, classes)
    if not is_learnt(probabilities, classes):
        return sizes[classes] == 1
    usual, shares = np.bincount(classes, label) / sizes, sizes / len(classes)
    # A class that is hardly told from the others has no usual look to depart from.
    skill = (usual - shares) / (1 - shares)
    unlikely = label < (_SHARE_OF_USUAL * usual * skill)[classes]
    for code, column in enumerate(probabilities.T):
        seen = column > 0  # a class that lies in one group is unknown to the fit that judges that group
        if (labelled := seen & (classes == code)).any() and (seen & ~labelled).any():
            unlikely[labelled] |= _chance_of_slip(column[seen], labelled[seen]) > _SURE
    outweighed = (label > 0) & (probabilities.max(axis=1) > _RIVAL_ODDS * label)
    return (unlikely & outweighed) | (sizes[classes] == 1)


def _chance_of_slip(probabilities: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """For each row `labelled` with a class, the chance of a slip, at the least rate that the rows demand.

    Where classes overlap, a label grows ever rarer the less a row resembles its class. Slips put a floor
    under that. Resemblance goes by rank, since a good learner's probabilities have the floor in them already.
    The curve also has a ceiling, for the class's own rows that were `lost` to other labels.
    """
    resemblance, share = ndtri(rankdata(probabilities) / (len(labelled) + 1)), labelled.mean()

    def loss(terms: np.ndarray, floor: float) -> tuple[float, np.ndarray]:
        slope, shift, lost = terms[0], terms[1], terms[2] / 30  # on like scales, for the optimiser
        true = expit(slope * resemblance + shift)
        chance = np.clip(floor + (1 - floor - lost) * true, 1e-12, 1 - 1e-12)
        errors = (chance - labelled) / (chance * (1 - chance))
        inner = errors * (1 - floor - lost) * true * (1 - true)
        gradient = [(inner * resemblance).sum(), inner.sum(), -(errors * true).sum() / 30]
        return -np.log(np.where(labelled, chance, 1 - chance)).sum(), np.array(gradient)

    fits, terms, bounds = [], np.array([2, logit(share), 0.3]), [(0, 50), (None, None), (0, 12)]
    for floor in np.multiply(_FLOORS, share * (1 - share)):
        fit = minimize(loss, terms, (floor,), jac=True, bounds=bounds, options={"ftol": 1e-6})
        fits.append((fit.fun, floor, terms := fit.x))
    best = min(value for value, *_ in fits)
    _, floor, (slope, shift, lost) = next(fit for fit in fits if fit[0] <= best + _EVIDENCE)
    true = expit(slope * resemblance[labelled] + shift)
    return floor * (1 - true) / (floor * (1 - true) + (1 - lost / 30) * true + 1e-300)
