"""A result that describes itself once, and shows as text, HTML and JSON."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from datascape.reports import html, text
from datascape.reports.blocks import Paragraph, Section, Table


class Report(ABC):
    """A subclass gives `sections`. If it is a dataclass, it needs `repr=False`."""

    @abstractmethod
    def sections(self) -> list[Section]: ...

    @property
    def title(self) -> str:
        return type(self).__name__

    def __repr__(self) -> str:
        return text.render(self.sections())

    def _repr_html_(self) -> str:
        return html.fragment(self.sections())

    def to_html(self) -> str:
        """One page with the figures, which needs no network."""
        return html.page(self.title, self.sections())

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON: what is undefined or infinite is None. `text` has the sentences."""
        values: dict[str, Any] = {}
        sentences = []
        for section in self.sections():
            values |= section.values
            for block in section.blocks:
                if isinstance(block, Paragraph | Table) and block.key:
                    values[block.key] = block.text if isinstance(block, Paragraph) else block.frame
                if isinstance(block, Paragraph) and not section.page_only:
                    sentences.append(block.text)
        return plain(values | {"text": sentences})


def plain(value: Any) -> Any:
    """A table becomes its rows, with its index if that has a name."""
    if isinstance(value, Report):
        return value.to_dict()
    if isinstance(value, pd.DataFrame):
        return plain(value.reset_index(drop=not any(value.index.names)).to_dict("records"))
    if isinstance(value, Mapping | pd.Series):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray | pd.Index):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        return plain(value.item())
    return None if value is pd.NA or (isinstance(value, float) and not isfinite(value)) else value
