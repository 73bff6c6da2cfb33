"""The LaTeX and the figures of a paper's evaluation section."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import resources
from pathlib import Path

from datascape._utils.files import write_text
from datascape.reports.blocks import Picture
from datascape.reports.latex import latex_text, tolerant, with_minus
from datascape.toolkit.benchmark.methods import CITATION


def write(
    folder: Path,
    methods: Sequence[str],
    results: Sequence[str],
    tables: Mapping[str, str],
    pictures: Iterable[Picture],
) -> None:
    """`methods` are sentences, `results` paragraphs, and `tables` LaTeX by file."""
    # An earlier call's figure must not pass for this one's.
    for name in ("diagram", "leads", "leaderboard"):
        (folder / f"{name}.pdf").unlink(missing_ok=True)
    texts = {
        "methods": "".join(f"{_cited(sentence)}\n" for sentence in methods),
        "results": "\n".join(f"{latex_text(with_minus(text))}\n" for text in results if text),
        "figures": "".join(_float(picture, folder) for picture in pictures),
    }
    for name, text in ({name: tolerant(text) for name, text in texts.items()} | dict(tables)).items():
        write_text(text, folder / f"{name}.tex")
    for name in ("main.tex", "references.bib"):
        write_text((resources.files(__package__) / "templates" / name).read_text("utf-8"), folder / name)


def _cited(sentence: str) -> str:
    return "".join(
        rf"~\cite{{{part}}}" if at % 2 else " " * part.startswith(" ") + latex_text(part)
        for at, part in enumerate(CITATION.split(sentence))
    )


def _float(picture: Picture, folder: Path) -> str:
    """Save the figure, and give the LaTeX that places it."""
    from datascape.plots.style import laid_out, save

    save(laid_out(picture.figure), folder / f"{picture.name}.pdf")
    width = min(1, picture.figure.get_figwidth() / 5)
    return (
        "\\begin{figure}[htbp]\n\\centering\n"
        rf"\includegraphics[width={width:.2g}\linewidth]{{{picture.name}}}"
        f"\n\\caption{{{latex_text(picture.caption)}}}\\label{{fig:{picture.name}}}\n\\end{{figure}}\n"
    )
