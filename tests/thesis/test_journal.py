import warnings

import pytest
from figure_checks import assert_fits_a_page
from matplotlib.text import Text
from workflow_runs import ROOT

from datascape import DatascapeError, DatascapeWarning
from datascape.plots.fitting import fit
from datascape.plots.panels import panel_grid
from datascape.plots.style import style
from datascape.thesis.drawing import draw, draw_files

FIGURES = ROOT / "results/reference/figures"


@pytest.mark.parametrize("name", ["fig-2-5", "fig-4-4", "fig-5-12", "fig-7-5"])
def test_a_figure_fits_one_column(name):
    with warnings.catch_warnings(action="error"):
        figure = draw(FIGURES / f"{name}.csv", width=3.3)
    assert figure.get_figwidth() == 3.3
    assert_fits_a_page(figure, widest=3.3)


def test_one_that_cannot_fit_says_so(tmp_path):
    with pytest.warns(DatascapeWarning, match="fig-5-11 does not fit 2 inches: its text shrinks below 5"):
        draw_files([FIGURES / "fig-5-11.csv"], [tmp_path / "fig-5-11.png"], width=2)


def test_text_that_is_cut_off_or_collides_is_named():
    with style():
        figure, (axes,) = panel_grid(1, 2, 2)
    axes.set_title("A title that is far too long for one line of so narrow a figure as this", loc="left")
    assert fit(figure, 3.5) is None and "\n" in axes.get_title("left")
    for word in ("one", "two"):
        axes.text(0.5, 0.5, word)
    assert fit(figure, 3.5) == "'one' runs into 'two'"
    figure.text(0.99, 0.5, "three")
    assert fit(figure, 3.5) == "'three' is cut off"


def test_the_font_and_formats_are_those_asked_for(tmp_path, caplog):
    figure = draw(FIGURES / "fig-3-7.csv", font="dejavu serif", formats=["eps", "pdf"], out=tmp_path)
    assert {text.get_fontname() for text in figure.findobj(Text) if text.get_text()} == {"DejaVu Serif"}
    postscript = (tmp_path / "fig-3-7.eps").read_text(encoding="latin-1")
    assert "/FontType 42" in postscript and "/FontType 3 " not in postscript
    assert "transparency" not in caplog.text
    assert b"DejaVuSerif" in (tmp_path / "fig-3-7.pdf").read_bytes()
    assert draw(FIGURES / "fig-3-3.csv").axes[0].xaxis.label.get_fontname() == "DejaVu Sans"


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"width": 84}, "1 to 20 inches"),
        ({"font": "DejaVu Serf"}, "DejaVu Serif"),
        ({"formats": "doc"}, r"\.eps"),
    ],
)
def test_a_wrong_option_is_named(option, cause):
    with pytest.raises(DatascapeError, match=cause):
        draw(FIGURES / "fig-3-3.csv", **option)
