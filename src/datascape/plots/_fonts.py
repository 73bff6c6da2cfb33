"""Finding installed fonts: by name, or for characters that the usual one lacks, as in Chinese names."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.font_manager import (
    FontProperties,
    findfont,
    findSystemFonts,
    font_family_aliases,
    fontManager,
    get_font,
)
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing


def installed(family: str) -> str:
    """Make a family such as "Arial" or "serif" known to matplotlib, or else say which there are."""
    if family in font_family_aliases or family in fontManager.get_font_names():
        return family
    for path, font in _system_fonts():
        if font.family_name.lower() == family.lower():
            fontManager.addfont(path)
    names = {name.lower(): name for name in sorted(fontManager.get_font_names())}
    if family.lower() not in names:
        near = [names[name] for name in get_close_matches(family.lower(), names, 5, cutoff=0)]
        raise DatascapeError(f"the font {family!r} is not installed; the nearest names are {listing(near)}")
    return names[family.lower()]


def _system_fonts() -> Iterator[tuple[str, FT2Font]]:
    """matplotlib's own list is made but once, and misses a font that was installed since."""
    for path in sorted(findSystemFonts()):
        with suppress(OSError, RuntimeError):
            if (font := FT2Font(path)).scalable:
                yield path, font


def _covered(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if font.get_char_index(ord(character))}


def lacking(figure: Figure) -> set[str]:
    """The characters of the figure that no font of the present settings has."""
    characters = set("".join(text.get_text() for text in figure.findobj(Text))) - {"\n"}
    for family in mpl.rcParams["font.family"]:
        characters -= _covered(get_font(findfont(FontProperties(family=[family]))), characters)
    return characters


def families_with(characters: set[str]) -> list[str]:
    """Few installed fonts that together have as many of the characters as any do."""
    covered: dict[str, set[str]] = {}
    for path, font in _system_fonts():
        if own := _covered(font, characters):
            fontManager.addfont(path)
            covered[font.family_name] = own
    families = []
    for family in sorted(covered, key=lambda name: (-len(covered[name]), "Serif" in name, name)):
        if covered[family] & characters:
            families.append(family)
            characters = characters - covered[family]
    return families
