"""A run's one page: its claims, then every figure and table by chapter. It needs no network."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from datascape._utils.files import write_text
from datascape.plots.names import real_name, with_real_name
from datascape.thesis.exhibits import CLAIMS, EXHIBITS
from datascape.thesis.storage import load

TEMPLATE = Path(__file__).with_suffix(".html")


# By words of a claim: the exhibits, and the files of the run, that show its evidence.
EVIDENCE = {
    "decides the winner": ("Table 2.6", "Figure 2.5", "Figure 2.4"),
    "explains accuracy": ("Figure 6.3", "Figure 4.3", "measures/uci.csv"),
    "leaves gaps": ("Figure 5.4", "Figure 5.6", "Figure 7.2"),
    "more than UCI": ("Figure 7.2", "Figure 7.11", "Figure 6.1"),
    "of the variance": ("Table 7.1",),
    "standardised": ("Table 7.1", "Figure 7.1"),
    "are local": ("Figure 7.3", "Figure 7.4", "competence/dominance.csv"),
    "is stable": ("competence/stability.csv", "Figure 7.3"),
    "can be learnt": ("Table 4.1", "Figure 4.4", "Figure 4.5"),
    "favoured set": ("Table 7.3", "Figure 7.10"),
    "contrary": ("Figure 7.2", "Figure 7.8"),
}
_NUMBERED = re.compile(r"(?:Figure|Table) \w\.\d+")


def _numbers(column: pd.Series) -> pd.Series:
    """Equal decimals: three digits of a typical value, and enough that no share is rounded to 1."""
    sizes = column.abs()[np.isfinite(column) & (column != 0)]
    if (sizes % 1 == 0).all():
        return column.map("{:,.0f}".format)
    places = int(np.clip(2 - np.floor(np.log10(sizes.median())), 1, 4))
    while places < 6 and (sizes[sizes < 1 - 5e-7].round(places) == 1).any():
        places += 1

    def cell(value: float) -> str:
        if 0 < abs(value) < 10.0**-places or abs(value) >= 1e7:
            return f"{value:.1e}"
        return (
            f"> {1 - 10.0**-places:.{places}f}"
            if round(value, places) == 1 > value + 1e-12
            else f"{value:,.{places}f}"
        )

    return column.map(cell)


def _cells(column: pd.Series) -> pd.Series:
    if column.dtype == bool:
        return column.map({True: "yes", False: "no"})
    return (_numbers(column) if column.dtype.kind == "f" else column.astype(str)).where(column.notna(), "–")


def _describe(files: Sequence[Path], folder: Path, config: Mapping[str, Any]) -> dict[str, Any]:
    exhibit, by_suffix = EXHIBITS[files[0].stem], {file.suffix[1:]: file for file in files}
    table = load(by_suffix["csv"]) if exhibit.is_table else pd.DataFrame()
    cells = pd.DataFrame({name: _cells(column) for name, column in table.items()})
    # What is the same in every row of a long table is said once.
    same = [name for name in cells if len(cells) > 5 and cells[name].nunique() == 1 and exhibit != CLAIMS]
    return {
        "exhibit": exhibit,
        "chapter": exhibit.chapter,
        "caption": exhibit.caption_for(config),
        "links": {suffix: _link(file, folder) for suffix, file in by_suffix.items()},
        "run": by_suffix["csv"].parents[1],
        "numeric": {name: table[name].dtype.kind in "fiu" for name in table if name not in same},
        "throughout": {name: cells[name].iloc[0] for name in same},
        "rows": cells.drop(columns=same).to_dict("records"),
    }


def _link(file: Path, folder: Path) -> str:
    return quote(os.path.relpath(file, folder))


def write_index(files: Iterable[str | Path], config: Mapping[str, Any], target: str | Path) -> None:
    """`files` are all those of the exhibits to be shown, and `config` is their run's."""
    paths, folder, real = list(map(Path, files)), Path(target).parent, real_name(config)
    own = {name: [path for path in paths if path.stem == name] for name in EXHIBITS}
    entries = {name: _describe(own[name], folder, config) for name in own if own[name]}
    claims, chapters = entries.pop(CLAIMS.id, None), dict[str, list[Any]]()
    for entry in entries.values():
        chapters.setdefault(entry["chapter"], []).append(entry)
    anchors = {EXHIBITS[name].title: f"#{name}" for name in entries}

    def evidence(claim: str, run: Path) -> dict[str, str]:
        names = [name for words, names in EVIDENCE.items() if words in claim for name in names]
        links = {name: _link(run / name, folder) for name in names if (run / name).is_file()} | anchors
        return {name: links[name] for name in names if name in links}

    def linked(text: str) -> Markup:
        def link(found: re.Match[str]) -> str:
            return f'<a href="{anchors[found[0]]}">{found[0]}</a>' if found[0] in anchors else found[0]

        return Markup(_NUMBERED.sub(link, escape(with_real_name(text, real))))

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"linked": linked, "named": partial(with_real_name, name=real)}
    template = environment.from_string(TEMPLATE.read_text(encoding="utf-8"), {"evidence": evidence})
    left_out = [exhibit.title for name, exhibit in EXHIBITS.items() if not own[name]]
    page = template.render(name=config["name"], claims=claims, chapters=chapters, left_out=left_out)
    write_text(page, target)
