"""What the headers of a table of scores say, however they are spelled."""

import re
from collections.abc import Iterable

# Kinds of columns for `headed`: patterns with spaces between them, the likeliest first.
DATASETS = "dataset data problem task benchmark instance file set database corpus"
LEARNERS = (
    "learner classifier algorithm model method estimator algo alg clf scheme approach technique framework"
)
SETTINGS = r"param.* hyperparam.* (scheme)?option config(uration)? setting variant"
ROWS = r"(?!e?s$)(unnamed\d+)? row"  # a blank header too, and so a bare "id" or "name"
_FOLD = "fold|repeat|repetition|rep|replicat(e|ion)|run|seed|split|trial|iter(ation)?|resample|cv|randomstate"
FOLDS = f"(outer|inner|cv|random|rng|test|data|model|k)*({_FOLD})"
SIZES = (
    r"(n|no|num|number)?(of)?(row|inst|instance|sample|example|size|feature|att|attr|attribute|cl|class|ir) n"
)
SPREAD = re.compile(r"(?i)^(std|sd)_|(^|[\W_])(std|sd|stde?v|stddev|stderr)\W*$")

# These are searched for among a name's words.
_LOSS = (
    r"error|loss|brier|entropy|deviance|misclass|incorrect|\berr|\b(n?r?msl?e|m(ed)?ae|s?mape|(m*|b|e)ce)\b"
)
_MERIT = (
    r"accura|correct|precision|recall|sensitiv|specific|kappa|jaccard|matthews|log ?lik|geometric mean"
    r"|\b(b?acc|au[cp]\w*|(au)?roc\w*|f ?(\d|measure|score|beta)\w*|g ?mean|mcc|r2|m?ap|tpr|tnr|iou|dice)\b"
)
_TIME = r"times?\b|\bseconds\b|duration|latency"
_COST = (
    rf"{_TIME}|memory|regret|perplex|false (pos|neg)|\b(costs?|ranks?|risk|nll|f[pnd]r|[ebw]er|mcr|[ab]ic)\b"
)
_KNOWN_LEARNER = (
    r"forest|bayes|boost|tree|linear|logistic|neighbo|neural|perceptron|bagging|ensemble|baseline|xgb|gbm|sv[mc]"
    r"|\b(\w?nn|rf|g?nb|dt|lr|mlp|[lq]da|cart|j48|c4 5|ibk|smo|ours|proposed)\b"
)


def plain(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name).lower())


def words(name: object) -> str:
    """test_logLoss as "test log loss"."""
    return " ".join(re.split(r"[\W_]+|(?<=[a-z]{2})(?=[A-Z])", str(name))).lower().strip()


def headed(headers: Iterable[str], kinds: str) -> list[str]:
    """The headers of these kinds: for "dataset", also Key_Dataset, data sets, dataset_id, Dataset/Model."""
    spelled = {header: plain(re.split(r"[\\/]", header)[0]) for header in headers}
    patterns = (rf"(key)?({kind})(e?s)?(names?|ids?|no|nr|num|number|idx|index)?" for kind in kinds.split())
    found = (
        header for pattern in patterns for header, word in spelled.items() if re.fullmatch(pattern, word)
    )
    return list(dict.fromkeys(found))


def sounds_like_a_learner(name: str) -> bool:
    return bool(re.search(_KNOWN_LEARNER, words(name)))


def is_loss(metric: str) -> bool:
    """Whether the metric is, or negates, one that is never below zero and best when small."""
    said = words(metric)
    return bool(re.search(_LOSS, said)) and not re.search(r"skill|gain|reduction|improv|\bd2\b", said)


def lower_is_better(metric: str) -> bool | None:
    """What the metric's name says; None if it is not known."""
    said = words(metric)
    if stated := re.search(r"(↓|lower is|smaller is)|↑|higher is|larger is", metric.lower()):
        return bool(stated[1])
    negated = bool(re.search(r"\bneg|^1 (?!nn|shot)", re.sub(r"negative (?!log|mean|root)", "", said)))
    if is_loss(metric):
        return not negated
    if re.search(_MERIT, said):
        return negated
    if re.search(f"{_LOSS}|correlation", said):
        return False
    return not negated if re.search(_COST, said) else None


def is_aside(metric: str) -> bool:
    """Whether it is what programs record beside a score: a spread, a size, a time, a score in training."""
    named = re.search(rf"{_TIME}|\b(train|rank)", words(metric))
    return bool(named or SPREAD.search(metric) or headed([metric], SIZES))
