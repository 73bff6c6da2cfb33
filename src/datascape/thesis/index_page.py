"""A run's one page: its claims, then every figure and table by chapter. It needs no network."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
from jinja2 import Environment, StrictUndefined

from datascape._utils.files import write_text
from datascape.thesis.exhibits import CLAIMS, EXHIBITS
from datascape.thesis.storage import load

TEMPLATE = Path(__file__).with_suffix(".html")


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _describe(files: Sequence[Path], folder: Path, config: Mapping[str, Any]) -> dict[str, Any]:
    exhibit, by_suffix = EXHIBITS[files[0].stem], {file.suffix[1:]: file for file in files}
    table = load(by_suffix["csv"]) if exhibit.is_table else pd.DataFrame()
    return {
        "exhibit": exhibit,
        "chapter": exhibit.chapter,
        "caption": exhibit.caption_for(config),
        "links": {suffix: quote(os.path.relpath(file, folder)) for suffix, file in by_suffix.items()},
        "numeric": {name: pd.api.types.is_numeric_dtype(dtype) for name, dtype in table.dtypes.items()},
        "rows": table.astype(object).map(_cell).to_dict("records"),
    }


def write_index(files: Iterable[str | Path], config: Mapping[str, Any], target: str | Path) -> None:
    """`files` are all those of the exhibits to be shown, and `config` is their run's."""
    paths = list(map(Path, files))
    own = {name: [path for path in paths if path.stem == name] for name in EXHIBITS}
    entries = {name: _describe(own[name], Path(target).parent, config) for name in own if own[name]}
    claims, chapters = entries.pop(CLAIMS.id, None), dict[str, list[Any]]()
    for entry in entries.values():
        chapters.setdefault(entry["chapter"], []).append(entry)
    left_out = [exhibit.title for name, exhibit in EXHIBITS.items() if not own[name]]
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(TEMPLATE.read_text(encoding="utf-8"))
    write_text(
        template.render(name=config["name"], claims=claims, chapters=chapters, left_out=left_out), target
    )
