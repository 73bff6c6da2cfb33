"""Whether a problem's complexity says more about accuracy than its size does."""

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, StandardScaler

from datascape.measures.registry import THESIS_MEASURES
from datascape.stats.rules import WITHOUT_ERROR_RATES
from datascape.thesis.competence.problems import Problems

# T2 is rows over attributes, so it counts as size.
_COMPLEXITY = [name for name in THESIS_MEASURES if name != "T2"]
PREDICTORS = {
    "size": ["rows", "attributes", "T2"],
    "complexity": _COMPLEXITY,
    "complexity_without_error_rates": [name for name in _COMPLEXITY if name in WITHOUT_ERROR_RATES],
}


def explained_variance(problems: Problems) -> pd.Series:
    """For each kind of predictor, the held-out R² of the learners' mean accuracy.

    A ridge regression on the predictors' quantiles predicts each group from the others. Its squared
    error is set against that of the others' mean, so 0 is no better than knowing nothing.
    """
    accuracy = problems.accuracy.mean(axis=1).to_numpy()
    errors, spread = pd.Series(0.0, list(PREDICTORS)), 0.0
    for test in problems.held_out():
        spread += np.sum((accuracy[test] - accuracy[~test].mean()) ** 2)
        for name, columns in PREDICTORS.items():
            meta_features = problems.meta_features[columns].to_numpy()
            model = make_pipeline(
                SimpleImputer(strategy="median", keep_empty_features=True),
                QuantileTransformer(n_quantiles=min(100, np.sum(~test)), subsample=None),
                StandardScaler(),
                Ridge(),
            ).fit(meta_features[~test], accuracy[~test])
            errors[name] += np.sum((accuracy[test] - model.predict(meta_features[test])) ** 2)
    return 1 - errors / (spread or np.nan)
