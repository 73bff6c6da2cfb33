"""The comparisons of a whole run, as tidy tables."""

from collections.abc import Collection, Iterator

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.evaluation.scores import Scores
from datascape.plots.names import seed_title
from datascape.stats.ranking import TESTS
from datascape.toolkit.comparison import Comparison

_KEYS = ["collection", "subset", "descriptive"]
_COLUMNS = {
    "conclusions": "metric protocol alpha datasets learners control conclusion",
    "ranks": "learner rank mean median groups",
    "omnibus": "test statistic df1 df2 p significant",
    "pairs": "test learner other wins ties losses statistic p p_adjusted significant",
    "diagrams": "learner rank bar_end control test critical_difference p alpha datasets",
    "left-out": "dataset learner reason",
}
_UCI_PANELS = {"sets": "UCI data sets", "families": "UCI, near copies averaged"}
_COMPANIONS = {"friedman": "iman_davenport", "anova": "anova_greenhouse_geisser"}


def _subsets(
    scores: Scores, metric: str, uci: pd.DataFrame, landscape: pd.DataFrame, collections: pd.DataFrame
) -> Iterator[tuple[tuple[str, str, bool], Scores]]:
    def on(datasets: pd.Series) -> Scores:
        return Scores(scores.fits[scores.fits["dataset"].isin(datasets)], metric=metric)

    yield ("uci", "sets", False), (real := on(uci["dataset"]))
    if uci["family"].duplicated().any():
        families = dict(zip(uci["dataset"], uci["family"], strict=True))
        complete = real.means(metric).dropna(axis=1, how="all").dropna()
        yield (
            ("uci", "families", False),
            Scores.from_means(complete, metric, families=families).by_family(metric),
        )

    # S4 was picked where one learner wins, so it would tilt every test.
    picked = collections.loc[collections["collection"] == "S4", "id"]
    generated = landscape[~landscape["id"].isin(picked)]
    for seed in sorted(landscape["seed"].astype(str).unique()):
        yield ("landscape", seed, False), on(generated.loc[generated["seed"].astype(str) == seed, "id"])
    yield ("landscape", "pooled", True), on(generated["id"])


def _description(comparison: Comparison) -> str:
    ranks = ", ".join(f"{learner} {rank:.2f}" for learner, rank in comparison.ranks.items())
    return (
        f"Mean ranks over {len(comparison.scores)} sets: {ranks}. This only describes them: sets cut from "
        "one seed are not independent, so the pooled p-values are no evidence."
    )


def _tables(comparison: Comparison, tests: Collection[str], descriptive: bool) -> dict[str, pd.DataFrame]:
    chosen = [*tests, *(_COMPANIONS[test] for test in tests if test in _COMPANIONS)]
    n, k = comparison.scores.shape
    conclusion = {
        "datasets": n,
        "learners": k,
        "control": comparison.control,
        "conclusion": _description(comparison) if descriptive else comparison.conclusion,
    }
    diagrams = [comparison.diagram(), *([comparison.diagram(control=True)] if k > 2 else [])]
    return {
        "conclusions": pd.DataFrame([conclusion]),
        "ranks": comparison.summary(),
        "omnibus": comparison.omnibus[comparison.omnibus["test"].isin(chosen)],
        "pairs": comparison.pairs[comparison.pairs["test"].isin(chosen)],
        "diagrams": pd.concat(diagrams),
        "left-out": comparison.left_out,
    }


def run_statistics(
    scores: pd.DataFrame,
    uci: pd.DataFrame,
    landscape: pd.DataFrame,
    collections: pd.DataFrame,
    metric: str = "accuracy",
    alpha: float = 0.05,
    tests: Collection[str] = TESTS,
    control: str | None = None,
) -> dict[str, pd.DataFrame]:
    """Compare the learners on the UCI collection, and on the landscape within each seed and pooled.

    A subset that is too small to compare gets a row in "conclusions" that says so.
    """
    run = Scores(scores).select(protocol=Scores(scores).protocol)
    settings = {"metric": metric, "protocol": run.protocol, "alpha": alpha}

    records: dict[str, list[dict]] = {name: [] for name in _COLUMNS}
    for keys, subset in _subsets(run, metric, uci, landscape, collections):
        present = control if control and control in subset.means(metric).dropna(axis=1, how="all") else None
        if present != control:
            warn(f"{keys[0]}, {keys[1]}: {control} has no score here, so the best ranked is the control")
        try:
            # The thesis's procedure: tests of mean ranks, over the sets on which no learner failed.
            post_hoc = "nemenyi" if present is None else "holm"
            comparison = Comparison(
                subset, complete_only=True, alpha=alpha, control=present, post_hoc=post_hoc
            )
            tables = _tables(comparison, tests, keys[2])
        except DatascapeError as error:
            warn(f"{keys[0]}, {keys[1]}: not compared: {error}")
            tables = {"conclusions": pd.DataFrame([{"conclusion": f"Not compared: {error}."}])}
        context = dict(zip(_KEYS, keys, strict=True)) | settings
        for name, table in tables.items():
            records[name] += [context | row for row in table.to_dict("records")]
    return {
        name: pd.DataFrame(records[name], columns=_KEYS + columns.split(), dtype=object).infer_objects()
        for name, columns in _COLUMNS.items()
    }


def diagram(diagrams: pd.DataFrame, on: str, control: bool = False) -> pd.DataFrame:
    """A panel for each subset that was tested: against the `control`, or pair by pair."""
    rows = diagrams[~diagrams["descriptive"].astype(bool) & (diagrams["collection"] == on)]
    rows = rows[rows["test"] != ("nemenyi" if control else "bonferroni_dunn")]
    panels = rows["subset"].map(_UCI_PANELS if on == "uci" else seed_title)
    return rows.drop(columns=["collection", "subset", "descriptive"]).assign(panel=panels)
