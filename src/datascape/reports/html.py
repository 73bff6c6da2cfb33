"""Sections as HTML, in which users' text stays text."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from datascape.reports.blocks import Picture, Section

_MOST_NOTEBOOK_ROWS = 60


def template(name: str, package: str = "datascape.reports") -> Any:
    """One of a package's templates/. Jinja loads only now, since a terminal needs none."""
    from jinja2 import Environment, PackageLoader

    environment = Environment(loader=PackageLoader(package), autoescape=True, trim_blocks=True)
    environment.filters["image"] = _image
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template(name)


def _image(picture: Picture) -> str:
    from datascape.plots.style import laid_out

    laid_out(picture.figure).savefig(buffer := BytesIO(), format="svg", dpi=150, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(buffer.getvalue()).decode()}"


def fragment(sections: Sequence[Section], figures: bool = False) -> str:
    """For a notebook: no figures unless asked, and long tables cut short."""
    shown = [section for section in sections if not section.page_only]
    return template("sections.html").render(sections=shown, most_rows=_MOST_NOTEBOOK_ROWS, figures=figures)


def page(title: str, sections: Sequence[Section]) -> str:
    return template("page.html").render(title=title, sections=sections, is_page=True)
