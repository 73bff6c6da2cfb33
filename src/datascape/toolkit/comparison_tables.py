"""The tables of a comparison."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from datascape.reports.blocks import Paragraph, Table
from datascape.stats.ranking import Ranking
from datascape.stats.wording import TITLES, p_statement, p_text

_LEARNER = {"learner": ("Learner", "")}
_PAIR = _LEARNER | {"other": ("Against", ""), "record": ("W/T/L", "s")}


def _score_format(ranking: Ranking) -> str:
    largest = ranking.scores.mean().abs().max()
    return ".4f" if 0.01 <= largest < 10 else ".2f" if 10 <= largest < 1e6 else ".3g"


def _records(duels: pd.DataFrame) -> list[str]:
    return [f"{duel.wins}/{duel.ties}/{duel.losses}" for duel in duels.itertuples()]


def _marked(p: Iterable[float], significant: Iterable[bool], alpha: float) -> list[str]:
    return [p_text(one, alpha) + (" *" if star else "  ") for one, star in zip(p, significant, strict=True)]


def _pairs(ranking: Ranking, tests: list[str], caption: str) -> Table:
    duels = {test: ranking.duels(test) for test in ranking.pairs["test"].unique() if test in tests}
    marks = {
        test: _marked(own["p_adjusted"], own["significant"], ranking.alpha) for test, own in duels.items()
    }
    frame = duels[tests[0]].assign(record=_records, **marks)
    return Table(frame, _PAIR | {test: (f"{TITLES[test]}  ", "s") for test in marks}, caption=caption)


def _letters(ranking: Ranking) -> str:
    test = "Wilcoxon" if len(ranking.ranks) == 2 else "Wilcoxon-Holm"
    if ranking.pair_test == "nemenyi":
        test = f"Nemenyi, critical difference {ranking.critical_difference:.3f}"
    return f"Learners that share a letter do not differ significantly ({test})."


def report(ranking: Ranking) -> Iterator[Table]:
    alpha, omnibus, spec = ranking.alpha, ranking.omnibus, _score_format(ranking)
    columns = _LEARNER | {"rank": ("Mean rank", ".3f"), "mean": ("Mean", spec), "median": ("Median", spec)}
    caption = f"Ranks (1 is the best). {_letters(ranking)}"
    yield Table(ranking.summary(), columns | {"groups": ("Groups", "s")}, caption=caption)

    frame = omnibus.assign(
        test=omnibus["test"].map(TITLES),
        df=[
            ", ".join(f"{round(df, 1):g}" for df in own if np.isfinite(df))
            for own in omnibus[["df1", "df2"]].values
        ],
        p=_marked(omnibus["p"], omnibus["significant"], alpha),
    )
    columns = {"test": ("Test", ""), "statistic": ("Statistic", ".3f"), "df": ("df", "s"), "p": ("p  ", "s")}
    yield Table(frame, columns, caption=f"All learners at once (* is significant at alpha = {alpha:g})")

    caption = "The pair (p-values)"
    if ranking.control_difference is not None:
        difference = f"Bonferroni-Dunn's critical difference is {ranking.control_difference:.3f}"
        tests = ["bonferroni_dunn", "holm", "hommel"]
        yield _pairs(ranking, tests, f"Against the control (adjusted p-values; {difference})")
        caption = "Every pair (p-values adjusted for the number of pairs; all but Nemenyi's by Holm)"
    yield _pairs(ranking, ["wilcoxon", "nemenyi", "sign", "paired_t"], caption)

    if ranking.bayesian is not None:
        columns = _PAIR | {name: (name.capitalize(), ".3f") for name in ("better", "equivalent", "worse")}
        caption = f"Bayesian signed-rank test (probabilities, with a rope of {ranking.rope:g})"
        yield Table(ranking.bayesian, columns, caption=caption)


def overview(ranking: Ranking, subject: str, notes: str) -> Table:
    """A row per learner, with the control's record and p-value against it."""
    duels, alpha = ranking.against_control().set_index("other"), ranking.alpha
    duels = duels.assign(record=_records, p=[p_text(p, alpha) for p in duels["p_adjusted"]])
    frame = ranking.summary().join(duels[["record", "p"]], on="learner")
    columns = _LEARNER | {"rank": ("Mean rank", ".2f"), "mean": ("Mean score", _score_format(ranking))}
    columns |= {
        "groups": ("Groups", ""),
        "record": ("W/T/L", "s"),
        "p": (f"{TITLES[ranking.control_test]} p", "s"),
    }
    test = "Wilcoxon signed-ranks" if ranking.friedman_p is None else "Friedman"
    caption = Paragraph(
        f"Ranks of {subject}. {test} test: {p_statement(ranking.p, alpha)}, α = {alpha:g}.",
        _letters(ranking),
        f"The last two columns are for {ranking.control} against each other learner.",
        notes,
    )
    best = [(row, "rank") for row in frame.index[frame["rank"] == frame["rank"].min()]]
    return Table(frame, columns, caption=caption.text, bold=best)


def scores(ranking: Ranking, spreads: pd.DataFrame, subject: str, notes: str) -> Table:
    """Every score, and below them a row of mean ranks and one of the control's records."""
    largest = ranking.scores.abs().max(axis=1)
    spec = ".3f" if largest.median() < 10 else ".2f"
    spec = ".3g" if largest.median() < 0.01 or largest.max() >= 1e5 else spec
    cells = ranking.scores.map(lambda mean: format(mean + 0.0, spec))
    cells += spreads.map(lambda sd: f" ±{sd:{spec}}" if pd.notna(sd) else "")
    duels = ranking.against_control()
    records = pd.Series(_records(duels), duels["other"]).reindex(cells.columns, fill_value="")
    frame = pd.concat(
        [cells, pd.DataFrame([ranking.ranks.map("{:.2f}".format), records], ["Mean rank", "W/T/L"])]
    )
    ranks = np.vstack([ranking.ranks_by_dataset, ranking.ranks])
    best = {
        (row, f"_{frame.columns[at]}") for row, at in np.argwhere(ranks == ranks.min(axis=1, keepdims=True))
    }
    caption = Paragraph(
        f"Scores of {subject}.",
        "Mean ± standard deviation over the folds." if spreads.notna().any(axis=None) else "",
        "The best on each data set, before rounding, is in bold.",
        f"W/T/L: the wins, ties and losses of {ranking.control} against each other learner.",
        notes,
    )
    # The prefix keeps a learner's column apart from that of the names.
    columns = {"dataset": ("Data set", "")} | {f"_{name}": (name, "s") for name in frame}
    return Table(frame.add_prefix("_").rename_axis("dataset"), columns, caption=caption.text, bold=best)
