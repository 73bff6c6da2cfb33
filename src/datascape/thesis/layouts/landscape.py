"""The measures of UCI, the generator's experiments, the landscape and the rank diagrams."""

from collections.abc import Callable

import pandas as pd
from matplotlib.figure import Figure

from datascape.plots import distributions, fronts, maps
from datascape.plots.critical_difference import critical_difference
from datascape.plots.patterns import patterns
from datascape.reports.latex import latex_text
from datascape.thesis.typesetting import GAP, five_wide, floats, measure_rows


def _projection(table: pd.DataFrame) -> str:
    titles = ("Thesis, as published", "This run, unstandardised", "This run, standardised")
    header = [
        "".join(rf" & \multicolumn{{3}}{{c}}{{{title}}}" for title in titles) + r" \\",
        r"\cmidrule{2-4}\cmidrule{5-7}\cmidrule{8-10}",
        "PC" + " & Std dev & Variance & Cumul." * len(titles) + r" \\",
    ]
    rows = [
        [
            f"PC{number}",
            *(GAP if pd.isna(value) else f"{value:.{5 if value < 10 else 4}f}" for value in values),
        ]
        for number, *values in table.itertuples(index=False)
    ]
    caption = (
        "Singular value decomposition of the measures F1v--T2 over the landscape: each principal component's "
        "standard deviation, proportion of the variance and cumulative proportion. The published values are "
        r"those of Maci\`a (2011), Table 7.1. The standardised projection "
        r"takes F1v and T2 as $\log(1 + x)$."
    )
    return floats("table-7-1", caption, "l" + "r" * 9, header, rows)


def _uci_measures(table: pd.DataFrame) -> str:
    caption = "Complexity measures of the UCI collection. A dash marks an undefined value."
    points = 7 if table["dataset"].str.len().max() <= 12 else 6
    return floats("table-a-2", caption, *measure_rows(table), points)


def _experiments(table: pd.DataFrame) -> str:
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
        cells = []
        for measure, direction in zip(objectives.split("-"), directions, strict=True):
            values = run.loc[run["measure"] == measure, ["minimum", "maximum", "acd"]].iloc[0]
            arrow = r"$\uparrow$" if direction == "1" else r"$\downarrow$"
            cells += [
                measure + arrow,
                *(GAP if value == float("inf") else five_wide(value) for value in values),
            ]
        lead = [str(experiment), latex_text(seed), str(run["pareto_size"].iloc[0])]
        for start in range(0, len(cells), 4 * across):
            rows.append([*([""] * 3 if start else lead), *cells[start : start + 4 * across]])
    caption = (
        r"The generator's experiments. Each row is a search that minimises ($\downarrow$) or maximises "
        r"($\uparrow$) each of its objectives, with the size of its Pareto set, and each objective's "
        "minimum, maximum and average crowding distance (ACD). A dash marks an undefined value."
    )
    return floats("table-6-3", caption, "llr" + r"@{\hspace{4pt}}lrrr" * across, header, rows)


TABLES: dict[str, Callable[[pd.DataFrame], str]] = {
    "table-6-3": _experiments,
    "table-7-1": _projection,
    "table-a-2": _uci_measures,
}


PLOTS: dict[str, Callable[[pd.DataFrame], Figure]] = {
    "fig-5-4": distributions.measure_distributions,
    "fig-5-5": distributions.correlation_matrix,
    "fig-5-8": patterns,
    "fig-6-7": fronts.objective_space,
    "fig-6-8": fronts.pareto_fronts,
    "fig-6-9": fronts.pareto_fronts,
    "fig-6-10": fronts.pareto_fronts,
    "fig-6-11": fronts.objective_space,
    "fig-6-12": patterns,
    "fig-6-13": patterns,
    "fig-6-14": patterns,
    "fig-7-1": maps.landscape_map,
    "fig-7-2": distributions.collection_boxes,
    "fig-7-3": maps.score_maps,
    "fig-7-4": maps.score_maps,
    "fig-7-5": maps.collection_maps,
    "fig-7-11": maps.seed_coverage,
    "cd-uci": critical_difference,
    "cd-uci-control": critical_difference,
    "cd-landscape": critical_difference,
    "cd-landscape-control": critical_difference,
}
