"""What a report is made of: sections of sentences, tables and figures."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# By column, its heading and its format. The format "" marks text, and "s" text that aligns as numbers do.
Columns = Mapping[str, tuple[str, str]]


class Paragraph:
    """Sentences, of which empty ones are skipped. With a `key`, JSON has the text under it.

    lead: words that open it as a sentence of their own, in bold on a page.
    """

    def __init__(self, *sentences: str | None, key: str | None = None, lead: str = "") -> None:
        self.lead = lead and f"{lead}."
        self.text, self.key = " ".join(filter(None, [self.lead, *sentences])), key

    def __bool__(self) -> bool:
        return bool(self.text or self.key)


@dataclass(frozen=True, eq=False)
class Table:
    """It shows those of `columns` that the frame has, or its index. With a `key`, JSON has the whole frame.

    bold: the (row position, column) of each cell to stress where that is possible.
    """

    frame: pd.DataFrame
    columns: Columns
    key: str | None = None
    caption: str = ""
    bold: Collection[tuple[int, str]] = ()

    @property
    def shown(self) -> pd.DataFrame:
        frame = self.frame.reset_index(drop=not any(self.frame.index.names))
        return frame[[name for name in self.columns if name in frame]]

    @property
    def numeric(self) -> list[bool]:
        return [bool(self.columns[name][1]) for name in self.shown]

    def rows(self) -> list[tuple[str, ...]]:
        """The headings, and then the text of each row."""
        cells = []
        for name, values in self.shown.items():
            heading, spec = self.columns[str(name)]
            cells.append([heading, *("-" if pd.isna(value) else format(value, spec) for value in values)])
        return list(zip(*cells, strict=True))


@dataclass(frozen=True)
class Verbatim:
    """Lines that keep their layout, such as code."""

    text: str


@dataclass(frozen=True)
class Picture:
    """A figure, which only a page or a paper draws."""

    name: str
    draw: Callable[[], "Figure"]
    caption: str

    @cached_property
    def figure(self) -> "Figure":
        return self.draw()


@dataclass(frozen=True)
class Widget:
    """An interactive part of a page. `render` gives its HTML."""

    render: Callable[[], str]


Block = Paragraph | Table | Verbatim | Picture | Widget


class Section:
    """Blocks under a title, which may be empty. A string is a paragraph, and what is false is skipped.

    values: what JSON has besides the blocks with a key. They may be tables and other reports.
    page_only: whether a terminal and a notebook leave it out.
    """

    def __init__(
        self,
        title: str,
        *blocks: Block | str | None,
        values: Mapping[str, Any] | None = None,
        page_only: bool = False,
    ) -> None:
        self.title, self.values, self.page_only = title, dict(values or {}), page_only
        self.blocks = [Paragraph(block) if isinstance(block, str) else block for block in blocks if block]

    @property
    def is_empty(self) -> bool:
        return all(isinstance(block, Table) and block.frame.empty for block in self.blocks)
