"""Where one learner beats its rivals, and whether that carries over to families of problems left out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from datascape._utils.streams import shuffled_by_class, stream
from datascape.stats.rules import ALPHA, FAR, chance_of_hits, covered_when_held_out, learn_rules
from datascape.stats.significance import adjust

FEWEST_FAMILIES = 15
FOLDS = 10


@dataclass(frozen=True, eq=False)
class Strengths:
    """A family counts once throughout, with its mean lead and its median meta-features.

    leads: data sets × rivals; positive where the learner is better.
    trends: a row per rival and meta-feature: Spearman's `rho` of lead and it, and `p`, adjusted over all.
    rules: a row per rival and rule learnt from all families: the families it covers, and the wins among them.
    held_out: by rival, the `families` without a tie and the `wins` among them; how many are `covered` by
        rules learnt without them, and the `covered_wins`; `p`, adjusted over the rivals; `carries_over`.
    """

    leads: pd.DataFrame
    trends: pd.DataFrame
    rules: pd.DataFrame
    held_out: pd.DataFrame


def find_strengths(
    leads: pd.DataFrame, meta_features: pd.DataFrame, families: pd.Series, seed: int
) -> Strengths:
    """`meta_features` and `families` are by data set, as `leads` is."""
    families = families[leads.index]
    described = meta_features.loc[leads.index].astype(float).clip(upper=FAR).groupby(families).median()
    # A rule cannot name a meta-feature that some family lacks.
    complete = described.dropna(axis=1)
    trends, rules, tests = [], [], {}
    for rival, lead in leads.groupby(families).mean().items():
        won = lead[lead != 0] > 0
        known = complete.loc[won.index]
        enough = len(won) >= FEWEST_FAMILIES
        test = _held_out(known, won.to_numpy(), seed) if enough else (0, 0, np.nan)
        tests[rival] = (len(won), won.sum(), *test)
        if enough:
            trends += [(rival, name, *_trend(values, lead)) for name, values in described.items()]
            for rule in learn_rules(known, won.to_numpy()):
                covered = rule.covers(known)
                rules.append((rival, str(rule), covered.sum(), won[covered].sum()))
    columns = ["families", "wins", "covered", "covered_wins", "p"]
    held_out = _adjusted(pd.DataFrame(list(tests.values()), pd.Index(tests, name="rival"), columns))
    return Strengths(
        leads,
        _adjusted(pd.DataFrame(trends, columns=["rival", "meta_feature", "rho", "p"]).dropna()).astype(
            {"rho": float}
        ),
        pd.DataFrame(rules, columns=["rival", "rule", "families", "wins"]),
        held_out.assign(carries_over=held_out["p"] < ALPHA),
    )


def _adjusted(table: pd.DataFrame) -> pd.DataFrame:
    tested = table["p"].dropna().astype(float)
    return table.assign(p=pd.Series(adjust(tested.to_numpy(), "holm"), tested.index, float))


def _trend(values: pd.Series, lead: pd.Series) -> tuple[float, float]:
    values = values.dropna()
    if len(values) < FEWEST_FAMILIES or values.nunique() < 2 or lead[values.index].nunique() < 2:
        return np.nan, np.nan
    result = spearmanr(values, lead[values.index])
    return result.statistic, result.pvalue


def _held_out(meta_features: pd.DataFrame, won: np.ndarray, seed: int) -> tuple[int, int, float]:
    """The families covered when held out, the wins among them, and the chance of as many by luck."""
    folds = np.empty(len(won), int)
    folds[shuffled_by_class(won, stream(seed, "strengths"))] = np.arange(len(won)) % FOLDS
    covered = covered_when_held_out(meta_features, won, folds)
    picks, hits = int(covered.sum()), int(won[covered].sum())
    return picks, hits, chance_of_hits(hits, [(len(won), won.sum(), picks)])
