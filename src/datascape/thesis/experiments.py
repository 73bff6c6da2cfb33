"""Chapter 6: the generator's two experiments."""

import pandas as pd

from datascape.plots.names import seed_title
from datascape.reports.latex import latex_text
from datascape.thesis.typesetting import DASHES, GAP, Float, five_wide


def _sets(runs: pd.DataFrame) -> pd.DataFrame:
    """Which run made each set, and the measures that those runs aimed at."""
    measures = dict.fromkeys(
        name for objectives in runs["objectives"].unique() for name in objectives.split("-")
    )
    table = runs[["seed", "objectives", "directions", "pareto", "rows", *measures]]
    return table.assign(seed=table["seed"].astype(str).map(seed_title))


def one_search(experiments: pd.DataFrame, experiment: int, position: int = 0) -> pd.DataFrame:
    runs = experiments[experiments["experiment"] == experiment]
    return _sets(runs[runs.groupby(["seed", "objectives"], sort=False).ngroup() == position])


def all_seeds(experiments: pd.DataFrame, experiment: int) -> pd.DataFrame:
    """The searches with the first objectives that the experiment has in the config."""
    runs = experiments[experiments["experiment"] == experiment]
    return _sets(runs[runs["objectives"].isin(runs["objectives"].head(1))])


def fronts(summary: pd.DataFrame) -> pd.DataFrame:
    return summary.assign(seed=summary["seed"].map(seed_title))


def fronts_latex(table: pd.DataFrame) -> Float:
    runs = table.groupby(["experiment", "seed", "objectives", "directions"], sort=False)
    most = int(runs.size().max()) if len(table) else 1
    across = min(most, 3)
    header = [
        "& &" + r" & \multicolumn{4}{c}{Objective}" * across + r" \\",
        "".join(rf"\cmidrule{{{4 + 4 * block}-{7 + 4 * block}}}" for block in range(across)),
        "Exp. & Seed & Pareto" + " & Aim & Min & Max & ACD" * across + r" \\",
    ]
    rows: list[list[str]] = []
    previous = None
    for (experiment, seed, objectives, directions), run in runs:
        if previous not in (None, (experiment, seed, objectives)):
            rows.append([])
        previous = (experiment, seed, objectives)
        figures = []
        for measure, direction in zip(objectives.split("-"), directions, strict=True):
            values = run.loc[run["measure"] == measure, ["minimum", "maximum", "acd"]].iloc[0]
            arrow = r"$\uparrow$" if direction == "1" else r"$\downarrow$"
            figures += [
                measure + arrow,
                *(GAP if value == float("inf") else five_wide(value) for value in values),
            ]
        lead = [str(experiment), latex_text(seed), str(run["pareto_size"].iloc[0])]
        for start in range(0, len(figures), 4 * across):
            rows.append([*([""] * 3 if start else lead), *figures[start : start + 4 * across]])
    caption = (
        r"The generator's experiments. Each row is a search that minimises ($\downarrow$) or maximises "
        r"($\uparrow$) each of its objectives, with the size of its Pareto set, and each objective's "
        "minimum, maximum and average crowding distance (ACD). " + DASHES
    )
    return Float(caption, "llr" + r"@{\hspace{4pt}}lrrr" * across, header, rows)
