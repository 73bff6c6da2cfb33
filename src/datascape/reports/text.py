"""Sections as text for a terminal."""

import textwrap
from collections.abc import Container, Iterable, Sequence

import numpy as np

from datascape.reports.blocks import Block, Paragraph, Section, Table, Verbatim

WIDTH = 100


def render(sections: Iterable[Section]) -> str:
    parts = []
    for each in sections:
        if not each.page_only and (texts := list(filter(None, map(_block, each.blocks)))):
            parts.append(f"{each.title.upper()}\n" * bool(each.title) + "\n\n".join(texts))
    return "\n\n".join(parts)


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return paragraph(block.text)
    if isinstance(block, Table) and len(block.frame):
        table = aligned(block.rows(), right=np.flatnonzero(block.numeric).tolist(), indent=2)
        return "\n".join(filter(None, [paragraph(block.caption), table]))
    return block.text if isinstance(block, Verbatim) else ""


def aligned(rows: Iterable[Sequence[str]], right: Container[int] = (), indent: int = 0) -> str:
    """Rows of text in columns, flush left but for the positions in `right`. No line break ends it."""
    from tabulate import tabulate

    # A name must not move the terminal's cursor.
    cells = [["".join(c if c.isprintable() else " " for c in cell) for cell in row] for row in rows]
    sides = ["right" if position in right else "left" for position in range(len(cells[0]) if cells else 0)]
    text = tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True)
    return "\n".join((" " * indent + line).rstrip() for line in text.splitlines())


def paragraph(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)


def sentence(note: str) -> str:
    return f"{note[0].upper()}{note[1:]}."


def and_list(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figures(number: float) -> str:
    """Three significant figures, without an exponent."""
    return np.format_float_positional(number, 3, unique=False, fractional=False, trim="-")
