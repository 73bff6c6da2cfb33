"""A `Benchmark` as one HTML page that needs no network."""

from base64 import b64encode
from io import BytesIO
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure
from plotly.offline import get_plotlyjs

from datascape.measures.registry import MEASURES
from datascape.plots.maps import axis_labels
from datascape.plots.names import META_FEATURE_TITLES
from datascape.plots.style import COLOURS
from datascape.reports import benchmark
from datascape.reports.methods import methods_text
from datascape.reports.paper import captions
from datascape.reports.text import formatted, json_records

_MOST_BACKDROP_DOTS = 3000


def _image(figure: Figure) -> str:
    figure.savefig(buffer := BytesIO(), format="svg", dpi=150, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(buffer.getvalue()).decode()}"


def _table(table: pd.DataFrame, columns: benchmark.Columns) -> dict[str, Any]:
    """Each cell has its text, and the value by which it sorts."""
    texts = formatted(table, columns)[1:]
    values = [list(record.values()) for record in json_records(table[list(columns)])]
    return {
        "headings": [(heading, bool(spec)) for heading, spec in columns.values()],
        "rows": [list(zip(*row, strict=True)) for row in zip(texts, values, strict=True)],
    }


def _scores(result: Any) -> dict[str, Any]:
    learners = list(result.summary.index)
    means, spreads = result.means[learners], result.spreads[learners]
    best = means.min(axis=1) if result.plan.metrics[0].lower_is_better else means.max(axis=1)

    def cell(dataset: str, learner: str) -> tuple[Any, ...]:
        mean, spread = means.at[dataset, learner], spreads.at[dataset, learner]
        if pd.isna(mean):
            return "-", None
        return (
            f"{mean:.3f}" + (f" ± {spread:.3f}" if spread >= 0 else ""),
            mean,
            abs(mean - best[dataset]) < 1e-12,
        )

    return {
        "headings": [("Data set", False), *((learner, True) for learner in learners)],
        "rows": [[(name, name), *(cell(name, learner) for learner in learners)] for name in means.index],
    }


def _chart_data(result: Any) -> dict[str, Any] | None:
    if result.strengths is None:
        return None
    leads, place = result.strengths.leads, result.audit.run.map
    problems, spots = result.datasets.loc[leads.index], place.spots[["pc1", "pc2"]].round(2)
    traits = META_FEATURE_TITLES | {n: f"{n}: {MEASURES[n].meaning}" for n in problems if n in MEASURES}
    return {
        "name": result.name,
        "metric": result.metric,
        "rivals": list(leads),
        "learners": list(result.comparison.scores),
        "scores": result.comparison.scores.to_numpy().tolist(),
        "leads": leads.to_numpy().tolist(),
        "problems": json_records(problems.reset_index()),
        "traits": list(traits.items()),
        "axes": axis_labels(place.grid),
        "backdrop": spots.iloc[:: len(spots) // _MOST_BACKDROP_DOTS + 1].to_dict("list"),
        "colours": [COLOURS[0], COLOURS[3]],
    }


def page(result: Any, figures: dict[str, Figure]) -> str:
    rules, charts = benchmark.rules_table(result), _chart_data(result)
    environment = Environment(loader=PackageLoader("datascape.reports"), autoescape=True, trim_blocks=True)
    return environment.get_template("benchmark.html").render(
        name=result.name,
        setting=benchmark.setting(result),
        conclusion=result.conclusion,
        failures=benchmark.failures(result),
        where=" ".join(benchmark.where_it_wins(result)),
        coverage=" ".join(benchmark.coverage(result)),
        audit=str(result.audit),
        methods=methods_text(result),
        summary=_table(*benchmark.summary_table(result)),
        summary_note=benchmark.summary_note(result),
        rules=rules and _table(*rules),
        datasets=_table(*benchmark.datasets_table(result)),
        scores=_scores(result),
        images={name: _image(figure) for name, figure in figures.items() if name != "leads"},
        captions=captions(result),
        charts=charts,
        plotly=get_plotlyjs() if charts else "",
    )
