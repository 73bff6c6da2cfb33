"""A `Benchmark` as the LaTeX and the figures of a paper's evaluation section."""

from importlib import resources
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from datascape._utils.files import write_text
from datascape.plots.panels import wrapped
from datascape.plots.style import save
from datascape.reports import benchmark
from datascape.reports.latex import latex_text, tolerant
from datascape.reports.methods import methods_latex
from datascape.reports.text import formatted

_NAME_LETTERS = 24


def captions(result: Any) -> dict[str, str]:
    """By the name of each figure that the result has."""
    said = {}
    if result.comparison:
        rival = result.strengths.leads.columns[0]
        said["diagram"] = (
            f"Mean ranks by {result.metric}. A bar joins {result.name} to the learners "
            "that do not differ significantly from it."
        )
        said["leads"] = (
            f"The lead of {result.name} over {rival}, its best ranked rival: (a) on the first two principal "
            "components of the complexity measures, and (b-e) against a measure, size and class balance. "
            "Where there are enough families of problems, ρ is Spearman's over them, and (b) shows the "
            "measure that goes most with the lead."
        )
    marks = ", each marked by its best learner" if result.comparison else ""
    return said | {"testbed": f"The data sets on the landscape of generated problems{marks}."}


def figures(result: Any) -> dict[str, Figure]:
    drawn = {"diagram": result.comparison.plot(), "leads": result.plot()} if result.comparison else {}
    return drawn | {"testbed": result.audit.plot(count=0)}


def _floats(result: Any, drawn: dict[str, Figure]) -> str:
    return "".join(
        "\\begin{figure}[htbp]\n\\centering\n"
        rf"\includegraphics[width={min(1, drawn[name].get_figwidth() / 5):.2g}\linewidth]{{{name}}}"
        f"\n\\caption{{{latex_text(caption)}}}\\label{{fig:{name}}}\n\\end{{figure}}\n"
        for name, caption in captions(result).items()
    )


def _longtable(table: pd.DataFrame, columns: benchmark.Columns, caption: str, label: str) -> str:
    def cell(text: str, side: str) -> str:
        # A long name hangs below its numbers, and a long heading stands on its column.
        lines = [
            latex_text(line) for line in wrapped(text, _NAME_LETTERS if side == "l" else 10).splitlines()
        ]
        stack, place = r"\\".join(lines), "t" if side == "l" else "b"
        return (
            rf"\begin{{tabular}}[{place}]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}" if lines[1:] else stack
        )

    sides = "".join("r" if spec else "l" for _, spec in columns.values())
    header, *rows = (" & ".join(map(cell, row, sides)) + r" \\" for row in formatted(table, columns))
    head = [r"\toprule", header, r"\midrule"]
    lines = [
        r"% Needs \usepackage{booktabs,longtable}.",
        r"\begingroup\scriptsize\setlength{\tabcolsep}{3pt}\setlength{\LTcapwidth}{\linewidth}",
        rf"\begin{{longtable}}{{@{{}}{sides}@{{}}}}",
        rf"\caption{{{latex_text(caption)}}}\label{{{label}}} \\",
        *[
            *head,
            r"\endfirsthead",
            r"\caption[]{Continued.} \\",
            *head,
            r"\endhead",
            r"\bottomrule",
            r"\endfoot",
        ],
        *rows,
        r"\end{longtable}\endgroup",
    ]
    return "\n".join([*lines, ""])


def write_paper(result: Any, drawn: dict[str, Figure], folder: Path) -> None:
    described = (
        "The data sets. N1 is the share of rows on the class boundary, and N3 the leave-one-out error of the "
        "nearest neighbour."
    )
    findings = [benchmark.conclusion(result), benchmark.where_it_wins(result) if result.comparison else []]
    texts = {
        "methods.tex": methods_latex(result),
        "results.tex": "\n".join("".join(f"{latex_text(line)}\n" for line in lines) for lines in findings),
        "figures.tex": _floats(result, drawn),
        "datasets.tex": _longtable(*benchmark.datasets_table(result), described, "tab:datasets"),
    }
    texts = {name: tolerant(text) for name, text in texts.items()}
    if result.comparison:
        texts["scores.tex"] = result.comparison.table(label="tab:scores")
    else:
        caption = f"Each learner's {result.metric}, and the time of all its fits."
        texts["scores.tex"] = tolerant(_longtable(*benchmark.summary_table(result), caption, "tab:scores"))
    for name in ("main.tex", "references.bib"):
        texts[name] = (resources.files("datascape.reports") / "templates" / name).read_text(encoding="utf-8")
    for name, text in texts.items():
        write_text(text, folder / name)
    for name, figure in drawn.items():
        save(figure, folder / f"{name}.pdf")
    # An earlier call's figure must not pass for this one's.
    for name in {"diagram", "leads"} - set(drawn):
        (folder / f"{name}.pdf").unlink(missing_ok=True)
