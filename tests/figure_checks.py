"""What every figure must meet."""

from matplotlib.backends.backend_agg import FigureCanvasAgg

from datascape.thesis.exhibits import EXHIBITS


def assert_fits_a_page(figure, widest):
    """It has axes, is at most `widest` by 9 inches, and nothing is cut off at its edges."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw_without_rendering()
    (width, height), content = figure.get_size_inches(), figure.get_tightbbox(renderer)
    assert figure.axes and width <= widest and height <= 9
    assert min(content.x0, content.y0, width - content.x1, height - content.y1) > -0.02


def exhibits_in(*topics):
    """The ids of the figures, and those of the tables, that these modules of `thesis` make."""
    own = [each for each in EXHIBITS.values() if each.table.split(":")[0].split(".")[1] in topics]
    return [each.id for each in own if not each.is_table], [each.id for each in own if each.is_table]
