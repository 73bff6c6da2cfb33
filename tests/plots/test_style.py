import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.font_manager import fontManager

from datascape import DatascapeWarning
from datascape.plots import _fonts
from datascape.plots.panels import notice
from datascape.plots.style import save

NAME = "随机森林"


def font_with(characters, path):
    """A font in which each of the characters is a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    builder, glyphs = FontBuilder(1000), dict.fromkeys([".notdef", "triangle"], pen.glyph())
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "triangle"))
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular", "psName": path.stem})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


def test_characters_that_no_font_has_give_one_warning(monkeypatch, tmp_path):
    monkeypatch.setattr(_fonts, "findSystemFonts", list)
    with pytest.warns(DatascapeWarning, match="no installed font has .*林") as caught:
        figure = notice(NAME)
        save(figure, tmp_path / "a.pdf")
        figure.savefig(tmp_path / "a.png")
    assert len(caught) == 1


def test_installed_fonts_supply_what_the_usual_one_lacks(monkeypatch, tmp_path):
    (tmp_path / "broken.ttf").write_text("no font")
    fonts = [font_with(NAME[:3], tmp_path / "Most.ttf"), font_with(NAME[2:], tmp_path / "Rest.ttf")]
    monkeypatch.setattr(_fonts, "findSystemFonts", lambda: [*fonts, str(tmp_path / "broken.ttf")])
    monkeypatch.setattr(fontManager, "ttflist", list(fontManager.ttflist))
    with warnings.catch_warnings(action="error"):
        figure = notice(f"RF {NAME}")
        figure.draw_without_rendering()
        save(figure, tmp_path / "a.pdf")
    assert all(name in (tmp_path / "a.pdf").read_bytes() for name in (b"DejaVuSans", b"+Most", b"+Rest"))


def test_plain_savefig_embeds_no_type_3_font(tmp_path):
    notice("A label").savefig(tmp_path / "a.pdf")
    content = (tmp_path / "a.pdf").read_bytes()
    assert b"/CIDFontType2" in content and b"/Type3" not in content
