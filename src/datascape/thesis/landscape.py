"""Chapter 7: where the generated sets lie.

A map's table starts with rows whose `panel` is "grid". They hold the edges of the sampling grid and
each component's share of the variance, so that the map can be drawn from its own table alone.
"""

from collections.abc import Sequence

import pandas as pd

from datascape.generation.sampling.projection import AXES, LATTICE, grid_rows
from datascape.measures.registry import THESIS_MEASURES
from datascape.plots.names import seed_title
from datascape.thesis.typesetting import GAP, Float, cells

# Table 7.1 of Macià (2011): standard deviation, proportion of variance, cumulative proportion.
PUBLISHED_PROJECTION = (
    (13.1970, 0.93820, 0.93820),
    (3.34290, 0.06020, 0.99830),
    (0.44700, 0.00108, 0.99943),
    (0.24744, 0.00033, 0.99976),
    (0.11871, 0.00008, 0.99983),
    (0.10236, 0.00006, 0.99989),
    (0.09201, 0.00005, 0.99994),
    (0.08173, 0.00004, 0.99997),
    (0.05791, 0.00002, 0.99999),
    (0.03747, 0.00001, 1.00000),
    (0.01696, 0.00000, 1.00000),
    (0.01510, 0.00000, 1.00000),
    (0.00447, 0.00000, 1.00000),
)
edges = grid_rows  # by the name under which the tables take it
_SPREAD = ["std_dev", "variance", "cumulative"]


def stacked(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The parts one below another, with counts kept whole where other parts lack them."""
    nullable = [part.astype(dict.fromkeys(part.select_dtypes("integer"), "Int64")) for part in parts]
    return pd.concat(nullable, ignore_index=True)


def scaled_grid(grid: pd.DataFrame, components: pd.DataFrame, scores: pd.Series, **more: str) -> pd.DataFrame:
    """The grid's rows, with the ends of a colour scale that stops short of the few extreme scores."""
    low, high = scores.quantile([0.02, 0.98]) if scores.notna().any() else (0, 1)
    return grid_rows(grid, components).assign(**more, low=low, high=high)


def _dots(sets: pd.DataFrame, panel: str, edges: pd.DataFrame) -> pd.DataFrame:
    """The lattice points that hold a set, with the number of `sets` on each and of `cells` they reach."""
    low = edges[AXES].min()
    step = ((edges[AXES].max() - low) / LATTICE).replace(0, 1)
    snapped = (((sets[AXES] - low) / step).round() * step + low).round(4)
    dots = snapped.groupby(AXES).size().reset_index(name="sets")
    return dots.assign(panel=panel, cells=sets["cell"].nunique())


def whole_and_s1(landscape: pd.DataFrame, collections: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    training = landscape[landscape["id"].isin(collections.loc[collections["collection"] == "S1", "id"])]
    return stacked([edges, _dots(landscape, "Landscape", edges), _dots(training, "Collection S1", edges)])


def by_seed(landscape: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    seeds = landscape.groupby("seed", observed=True)
    return stacked([edges, *(_dots(sets, seed_title(seed), edges) for seed, sets in seeds)])


def boxes(values: pd.DataFrame, collection: str) -> pd.DataFrame:
    quantiles = values[list(THESIS_MEASURES)].quantile([0, 0.25, 0.5, 0.75, 1]).T
    quantiles.columns = ["minimum", "q1", "median", "q3", "maximum"]
    return quantiles.rename_axis("measure").reset_index().assign(collection=collection, sets=len(values))


def beside_uci(uci: pd.DataFrame, landscape: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([boxes(uci, "UCI"), boxes(landscape, "Landscape")])


def projection_table(components: pd.DataFrame) -> pd.DataFrame:
    """The thesis's published values beside ours, for its projection and for the standardised one."""
    numbers = pd.RangeIndex(1, len(PUBLISHED_PROJECTION) + 1, name="component")
    parts = [pd.DataFrame(PUBLISHED_PROJECTION, index=numbers, columns=_SPREAD).add_prefix("published_")]
    for projection, prefix in (("thesis", "unstandardised_"), ("standardised", "standardised_")):
        ours = components[components["projection"] == projection].set_index("component")
        parts.append(ours[_SPREAD].add_prefix(prefix))
    return pd.concat(parts, axis=1).reset_index()


def projection_latex(table: pd.DataFrame) -> Float:
    titles = ("Thesis, as published", "This run, unstandardised", "This run, standardised")
    header = [
        "".join(rf" & \multicolumn{{3}}{{c}}{{{title}}}" for title in titles) + r" \\",
        r"\cmidrule{2-4}\cmidrule{5-7}\cmidrule{8-10}",
        "PC" + " & Std dev & Variance & Cumul." * len(titles) + r" \\",
    ]
    rows = cells(table, "PC{}".format, lambda x: GAP if pd.isna(x) else f"{x:.{5 if x < 10 else 4}f}")
    caption = (
        "Singular value decomposition of the measures F1v--T2 over the landscape: each principal component's "
        "standard deviation, proportion of the variance and cumulative proportion. The published values are "
        r"those of Maci\`a (2011), Table 7.1. The standardised projection "
        r"takes F1v and T2 as $\log(1 + x)$."
    )
    return Float(caption, "l" + "r" * 9, header, rows)
