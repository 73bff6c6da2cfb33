"""The charts of a benchmark's page, in which a reader picks the rival and the meta-feature."""

import pandas as pd

from datascape.measures.registry import MEASURES
from datascape.plots.maps import axis_labels
from datascape.plots.names import META_FEATURE_TITLES
from datascape.plots.style import COLOURS
from datascape.reports.html import template
from datascape.reports.report import plain
from datascape.run.map import Map

_MOST_BACKDROP_DOTS = 3000


def explorer(
    name: str, metric: str, means: pd.DataFrame, leads: pd.DataFrame, datasets: pd.DataFrame, place: Map
) -> str:
    from plotly.offline import get_plotlyjs

    spots = place.spots[["pc1", "pc2"]].round(2)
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
        "axes": axis_labels(place.grid),
        "backdrop": spots.iloc[:: len(spots) // _MOST_BACKDROP_DOTS + 1].to_dict("list"),
        "colours": [COLOURS[0], COLOURS[3]],
    }
    return template("explorer.html", __package__).render(data=plain(data), plotly=get_plotlyjs())
