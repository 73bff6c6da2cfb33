"""Finding installed fonts for the characters that the usual one lacks, such as those of Chinese names."""

from contextlib import suppress

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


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
    # matplotlib's own list is made but once, and misses a font that was installed since.
    for path in sorted(findSystemFonts()):
        with suppress(OSError, RuntimeError):
            font = FT2Font(path)
            if font.scalable and (own := _covered(font, characters)):
                fontManager.addfont(path)
                covered[font.family_name] = own
    families = []
    for family in sorted(covered, key=lambda name: (-len(covered[name]), "Serif" in name, name)):
        if covered[family] & characters:
            families.append(family)
            characters = characters - covered[family]
    return families
