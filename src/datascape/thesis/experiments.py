"""Chapter 6: the generator's two experiments."""

import pandas as pd

from datascape.plots.names import seed_title


def _sets(runs: pd.DataFrame) -> pd.DataFrame:
    """Which run made each set, and the measures that those runs aimed at."""
    measures = dict.fromkeys(
        name for objectives in runs["objectives"].unique() for name in objectives.split("-")
    )
    table = runs[["seed", "objectives", "directions", "pareto", "rows", *measures]]
    return table.assign(seed=table["seed"].astype(str).map(seed_title))


def experiment_tables(experiments: pd.DataFrame, summary: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A figure shows one set of objectives: the first that its experiment has in the config."""
    first, second = (experiments[experiments["experiment"] == number] for number in (1, 2))

    def search(runs: pd.DataFrame, position: int) -> pd.DataFrame:
        return _sets(runs[runs.groupby(["seed", "objectives"], sort=False).ngroup() == position])

    return {
        "fig-6-7": search(first, 0),
        "fig-6-8": search(first, 0),
        "fig-6-9": search(second, 0),
        "fig-6-10": search(second, 1),
        "fig-6-11": _sets(second[second["objectives"].isin(second["objectives"].head(1))]),
        "table-6-3": summary.assign(seed=summary["seed"].map(seed_title)),
    }
