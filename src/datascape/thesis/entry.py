"""What is known of an exhibit: a figure or a table of the thesis, or one of ours."""

import re
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

from datascape.thesis.sources import Sources

CHAPTERS = {
    "claims": "Does it hold?",
    "2": "Chapter 2: three winners",
    "3": "Chapter 3: the measures",
    "4": "Chapter 4: domains of competence",
    "5": "Chapter 5: repositories",
    "6": "Chapter 6: generation",
    "7": "Chapter 7: the landscape",
    "a": "Tables of the appendix",
}


def function(name: str) -> Any:
    """The function of this package that is named as "module:function"."""
    return resolve_name(f"datascape.{name}")


class Exhibit(NamedTuple):
    id: str
    sources: Sources
    table: str  # a function of the sources; `tabulating` says how it gets them
    drawing: str  # from the stored table to a Figure, or to a table's `Float`
    caption: str  # braces hold keys of the config
    given: Mapping[str, Any] = {}  # more arguments of `table`
    look: Mapping[str, Any] = {}  # more arguments of `drawing`
    unpack: str | None = None  # applied to the stored table before it is drawn
    test: str | None = None  # the one of `statistics.tests` without which a run leaves it out
    name: str = ""  # its title, if the thesis has no number for it

    @property
    def is_table(self) -> bool:
        return self.id.startswith("table-")

    @property
    def csv(self) -> str:
        return f"{'tables' if self.is_table else 'figures'}/{self.id}.csv"

    @property
    def chapter(self) -> str:
        return CHAPTERS.get(self.id.split("-")[1], "Ranks and tests")

    @property
    def title(self) -> str:
        """Its number in the thesis, or else its name."""
        if not (parts := re.fullmatch(r"\w+-(\w)-(\d+)-?(\w*)", self.id)):
            return self.name
        number = f"{'Table' if self.is_table else 'Figure'} {parts[1].upper()}.{parts[2]}"
        return f"{number}, {parts[3]}" if parts[3] else number

    def caption_for(self, config: Mapping[str, Any]) -> str:
        return " ".join(self.caption.format_map(config).split())
