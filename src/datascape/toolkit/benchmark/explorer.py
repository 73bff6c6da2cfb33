"""The chart of a benchmark's page, in which a reader picks the rival and the meta-feature."""

import pandas as pd

from datascape.measures.registry import MEASURES
from datascape.plots.names import META_FEATURE_TITLES
from datascape.plots.style import COLOURS
from datascape.reports.html import template
from datascape.reports.report import plain


def explorer(name: str, metric: str, means: pd.DataFrame, leads: pd.DataFrame, datasets: pd.DataFrame) -> str:
    titles = META_FEATURE_TITLES | {n: f"{n}: {MEASURES[n].meaning}" for n in datasets if n in MEASURES}
    data = {
        "name": name,
        "metric": metric,
        "rivals": leads.columns,
        "learners": means.columns,
        "scores": means.loc[leads.index].to_numpy(),
        "leads": leads.to_numpy(),
        "problems": datasets.loc[leads.index].rename_axis("dataset"),
        "features": list(titles.items()),
        "colours": [COLOURS[0], "#777", COLOURS[3]],
    }
    return template("explorer.html", __package__).render(data=plain(data))
