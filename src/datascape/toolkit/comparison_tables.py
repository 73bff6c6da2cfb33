"""The tables of a comparison."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from datascape.reports.blocks import Paragraph, Table
from datascape.stats.ranking import Ranking
from datascape.stats.wording import TITLES, p_statement, p_text
from datascape.toolkit.conclusions import difference_format, interval, method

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
    test = f" (Nemenyi, critical difference {ranking.critical_difference:.3f})" if not ranking.paired else ""
    return f"Learners that share a letter do not differ significantly{test}."


def _with_intervals(ranking: Ranking, duels: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, tuple[str, str]]]:
    spec = f"+{difference_format(ranking)}"
    ends = [
        interval(low, high, spec) if pd.notna(low) else None for low, high in duels[["low", "high"]].values
    ]
    columns = {"difference": ("Difference", spec), "ends": (f"{100 - 100 * ranking.alpha:g}% interval", "s")}
    return duels.assign(ends=ends), columns


def verdicts(ranking: Ranking) -> Table:
    frame, sizes = _with_intervals(ranking, ranking.effects)
    frame = frame.assign(
        record=_records,
        marked=_marked(frame["p_adjusted"], frame["significant"], ranking.alpha),
        detectable=frame["detectable"].where(~frame["significant"] & np.isfinite(frame["detectable"])),
    )
    columns = _LEARNER | {"other": _PAIR["other"]} | sizes | {"record": _PAIR["record"]}
    columns |= {"marked": ("Adjusted p  ", "s"), "detectable": ("Detectable", difference_format(ranking))}
    caption = (
        "The learner's lead (positive is better), and its wins, ties and losses; * is significant. "
        "A detectable difference would be found four times in five."
    )
    return Table(frame, columns, caption=caption)


def report(ranking: Ranking) -> Iterator[Table]:
    spec = _score_format(ranking)
    columns = _LEARNER | {"rank": ("Mean rank", ".3f"), "mean": ("Mean", spec), "median": ("Median", spec)}
    if ranking.paired:
        yield verdicts(ranking)
        yield Table(ranking.summary(), columns, caption="Ranks (1 is the best)")
    else:
        caption = f"Ranks (1 is the best). {_letters(ranking)}"
        yield Table(ranking.summary(), columns | {"groups": ("Groups", "s")}, caption=caption)
        yield from _every_test(ranking)
    if ranking.bayesian is not None:
        columns = _PAIR | {name: (name.capitalize(), ".3f") for name in ("better", "equivalent", "worse")}
        caption = f"Bayesian signed-rank test (probabilities, with a rope of {ranking.rope:g})"
        yield Table(ranking.bayesian, columns, caption=caption)


def _every_test(ranking: Ranking) -> Iterator[Table]:
    alpha, omnibus = ranking.alpha, ranking.omnibus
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

    difference = f"Bonferroni-Dunn's critical difference is {ranking.control_difference:.3f}"
    caption = f"Against the control (adjusted p-values; {difference})"
    yield _pairs(ranking, ["bonferroni_dunn", "holm", "hommel"], caption)
    caption = "Every pair (p-values adjusted for the number of pairs; all but Nemenyi's by Holm)"
    yield _pairs(ranking, ["wilcoxon", "nemenyi", "sign", "paired_t"], caption)


def overview(ranking: Ranking, subject: str, notes: str) -> Table:
    """A row per learner, with the control's record and p-value against it."""
    duels, alpha = ranking.against_control().set_index("other"), ranking.alpha
    duels = duels.assign(record=_records, p=[p_text(p, alpha) for p in duels["p_adjusted"]])
    columns = _LEARNER | {"rank": ("Mean rank", ".2f"), "mean": ("Mean score", _score_format(ranking))}
    lettered = ranking.post_hoc == "nemenyi" or (ranking.paired and not ranking.named_control)
    columns |= {"groups": ("Groups", "")} if lettered else {}
    columns |= {"record": _PAIR["record"]}
    test, heading = (
        f"Friedman test: {p_statement(ranking.p, alpha)}, α = {alpha:g}.",
        TITLES[ranking.control_test],
    )
    if ranking.paired:
        (duels, sizes), test, heading = _with_intervals(ranking, duels), method(ranking), "Adjusted"
        columns |= sizes
    frame = ranking.summary().join(duels.drop(columns="learner"), on="learner")
    caption = Paragraph(
        f"Ranks of {subject}.",
        f"The columns from W/T/L on are for {ranking.control} against each other learner.",
        test,
        _letters(ranking) * lettered,
        notes,
    )
    best = [(row, "rank") for row in frame.index[frame["rank"] == frame["rank"].min()]]
    return Table(frame, columns | {"p": (f"{heading} p", "s")}, caption=caption.text, bold=best)


def scores(ranking: Ranking, spreads: pd.DataFrame, subject: str, notes: str) -> Table:
    """Every score, and below them a row of mean ranks and one of the control's records."""
    largest = ranking.scores.abs().max(axis=1)
    spec = ".3f" if largest.median() < 10 else ".2f"
    spec = ".3g" if largest.median() < 0.01 or largest.max() >= 1e5 else spec
    cells = ranking.scores.map(lambda mean: format(mean + 0.0, spec))
    cells += spreads.map(lambda sd: f" ±{sd:{spec}}" if pd.notna(sd) else "")
    cells = cells.mask(ranking.failed, "failed")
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
