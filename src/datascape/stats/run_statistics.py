"""The comparisons of a whole run, as tidy tables."""

from collections.abc import Collection, Iterator

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.scores import Scores, usual_protocols
from datascape.stats.findings import TESTS, Findings
from datascape.stats.score_tables import tabulate_scores

_KEYS = ["collection", "subset", "descriptive"]
_COLUMNS = {
    "conclusions": "metric protocol alpha datasets learners control conclusion",
    "ranks": "learner rank mean median groups",
    "omnibus": "test statistic df1 df2 p significant",
    "pairs": "test learner other wins ties losses statistic p p_adjusted significant",
    "diagrams": "learner rank bar_end control test critical_difference p alpha datasets",
    "left-out": "dataset learner reason",
}
_COMPANIONS = {"friedman": "iman_davenport", "anova": "anova_greenhouse_geisser"}


def _subsets(
    means: pd.DataFrame, metric: str, uci: pd.DataFrame, landscape: pd.DataFrame, collections: pd.DataFrame
) -> Iterator[tuple[tuple[str, str, bool], pd.DataFrame]]:
    real = means[means["dataset"].isin(uci["dataset"])]
    yield ("uci", "sets", False), real
    if uci["family"].duplicated().any():
        # Near copies count once. Sets that some learner failed on stay out of their family's mean.
        scored = real[real.groupby("learner")[metric].transform("count") > 0]
        whole = scored[~scored[metric].isna().groupby(scored["dataset"]).transform("any")]
        families = whole["dataset"].map(uci.set_index("dataset")["family"])
        yield (
            ("uci", "families", False),
            whole.assign(dataset=families)
            .groupby(["dataset", "learner"], sort=False, as_index=False)[metric]
            .mean(),
        )

    # S4 was picked where one learner wins, so it would tilt every test.
    picked = collections.loc[collections["collection"] == "S4", "id"]
    generated = means[means["dataset"].isin(landscape["id"]) & ~means["dataset"].isin(picked)]
    seeds = generated["dataset"].map(landscape.set_index("id")["seed"].astype(str))
    for seed in sorted(landscape["seed"].astype(str).unique()):
        yield ("landscape", seed, False), generated[seeds == seed]
    yield ("landscape", "pooled", True), generated


def _description(comparison: Findings) -> str:
    ranks = ", ".join(f"{learner} {rank:.2f}" for learner, rank in comparison.ranks.items())
    return (
        f"Mean ranks over {len(comparison.scores)} sets: {ranks}. This only describes them: sets cut from "
        "one seed are not independent, so the pooled p-values are no evidence."
    )


def _tables(comparison: Findings, tests: Collection[str], descriptive: bool) -> dict[str, pd.DataFrame]:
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
    if unknown := [test for test in tests if test not in TESTS]:
        raise DatascapeError(f"unknown test {unknown[0]!r}; the tests are {listing(TESTS, len(TESTS))}")
    means = Scores(scores).averaged(metric)
    if control is not None and control not in set(means["learner"]):
        raise DatascapeError(f"the control {control!r} is not among {listing(means['learner'].unique(), 20)}")
    settings = {"metric": metric, "protocol": usual_protocols(scores["protocol"])[0], "alpha": alpha}

    records: dict[str, list[dict]] = {name: [] for name in _COLUMNS}
    for keys, rows in _subsets(means, metric, uci, landscape, collections):
        present = control if control in set(rows.dropna(subset=metric)["learner"]) else None
        if present != control:
            warn(f"{keys[0]}, {keys[1]}: {control} has no score here, so the best ranked is the control")
        try:
            found = tabulate_scores(rows, metric=metric, include=rows["dataset"].unique())
            tables = _tables(Findings.of(found, alpha, control=present), tests, keys[2])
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
