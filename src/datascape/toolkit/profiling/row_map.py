"""A map of the rows by their hardness, as HTML in which pointing at a row shows it."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex

from datascape._utils.streams import stream
from datascape.io.dataset import Dataset
from datascape.plots.placement import shortened
from datascape.reports.html import template

_MOST_DOTS, _MOST_COLUMNS = 1200, 8
_COLOURS = colormaps["viridis_r"]


def row_map(dataset: Dataset, table: pd.DataFrame, names: pd.Index, scope: str) -> str:
    """On the first two of the columns `names`. The hardest rows are drawn last."""
    random, suspect = stream(0, "map"), table["suspect"].to_numpy()
    drawn = random.permutation(len(table))
    drawn = np.union1d(drawn[:_MOST_DOTS], drawn[suspect[drawn]][: _MOST_DOTS // 4])
    drawn = drawn[np.argsort(table["hardness"].to_numpy()[drawn], kind="stable")]
    values, rows = dataset.take(drawn).X[names[:_MOST_COLUMNS]], table.iloc[drawn]
    columns = [*(values[name] for name in names[:2]), pd.Series("", values.index, name="")]
    (x, x_ticks), (y, y_ticks) = (_axis(column, random) for column in columns[:2])
    said = rows.reset_index().assign(hardness=rows["hardness"].map("{:.2f}".format).to_numpy())
    cells = pd.concat([said.drop(columns="suspect"), values], axis=1).astype(object).map(_cell)
    colours = map(to_hex, _COLOURS(rows["hardness"]))
    return template("map.html", __package__).render(
        dots=list(zip(x, y, colours, rows["suspect"], cells.to_numpy().tolist(), strict=True)),
        headings=[table.index.name.capitalize(), "Label", "Likeliest class", "Hardness", *map(_cell, values)],
        axes=[(_cell(columns[0].name), x_ticks), (_cell(columns[1].name), y_ticks)],
        scale=", ".join(map(to_hex, _COLOURS(np.linspace(0, 1, 9)))),
        is_sample=len(rows) < len(table),
        has_suspects=suspect.any(),
        scope=scope,
    )


def _axis(column: pd.Series, random: np.random.Generator) -> tuple[np.ndarray, list[tuple[float, str]]]:
    """Ranks from 0 to 1, with ties spread out, so that no outlier squeezes the rows and none is hidden."""
    codes = pd.factorize(column, sort=True, use_na_sentinel=False)[0]
    order = np.lexsort((random.random(len(codes)), codes))
    places = (np.argsort(order) + 0.5) / len(codes)
    marked = {codes[row]: row for row in order[len(order) * np.arange(1, 10, 2) // 10]}
    ticks = [(places[codes == code].mean(), _cell(column.iloc[row], 4, 10)) for code, row in marked.items()]
    return places, ticks


def _cell(value: Any, digits: int = 7, letters: int = 28) -> str:
    if isinstance(value, float) and not np.isnan(value):
        value = f"{value:.{digits}g}" if abs(value) < 10**digits else f"{value:.0f}"
    return "missing" if pd.isna(value) else shortened(value, letters)
