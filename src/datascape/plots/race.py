"""The learners' race on a data set."""

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from datascape.evaluation.race import Race
from datascape.plots.panels import title
from datascape.plots.placement import key_below
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled


@styled
def race_panels(race: Race) -> Figure:
    figure = Figure(figsize=(PAGE_WIDTH, 2.8))
    left, right = figure.subplots(1, 2, width_ratios=(3, 2), gridspec_kw={"wspace": 0.06})
    pick, curve = race.learner, race.curve
    metric = "AUC" if race.metric == "auc" else race.metric.replace("_", " ")
    table = race.standings.assign(place=range(len(race.standings)))
    left.axvline(0, color="0.6", linewidth=0.6)
    for names, label, marker, colour, face in (
        ([pick], "The pick", "D", COLOURS[1], COLOURS[1]),
        (race.tied, "Not told apart from it", "o", COLOURS[0], COLOURS[0]),
        (table.index[table["high"] < 0], "Worse", "o", "0.4", "white"),
    ):
        if len(own := table.loc[names]):
            left.hlines(own["place"], own["low"], own["high"], color=colour, linewidth=1)
            left.plot(own["lead"], own["place"], marker, color=colour, mfc=face, markersize=4, label=label)
    left.set_yticks(table["place"], table.index)
    left.set(ylim=(len(table) - 0.5, -0.5), xlabel=f"Lead over {pick} in {metric}, with 95% intervals")
    left.locator_params("x", nbins=6)
    margin = left.secondary_yaxis("right")
    notes = [f"{row.trained:,} / {row.tested:,}" if row.tested else row.status for row in table.itertuples()]
    margin.set_yticks(table["place"], notes)
    left.text(1.012, 1.0, "Trained / tested", transform=left.transAxes, va="bottom", color="0.3", size=7)
    margin.tick_params(length=0, labelcolor="0.3")
    margin.spines["right"].set_visible(False)
    title(left, 0, "Each learner against the pick")

    value, low, high = race.expected
    right.axhspan(low, high, color="#F7DFCC", linewidth=0, label="Expected, with 95% interval")
    right.axhline(value, color=COLOURS[1], linewidth=0.6)
    right.axhline(race.majority, color="0.3", linewidth=0.8, linestyle="--", label="Majority rule")
    right.plot(curve.index, curve, "D-", color=COLOURS[1], markersize=4, linewidth=1)
    right.set(xscale="log", xlabel="Training rows", ylabel=metric[0].upper() + metric[1:])
    if len(curve) and curve.index[-1] < 50 * curve.index[0]:  # too short for powers of ten
        right.set_xticks(curve.index[[0, -1]], [f"{rows:,}" for rows in curve.index[[0, -1]]])
    right.xaxis.set_minor_locator(NullLocator())
    right.margins(0.15, 0.08)
    title(right, 1, f"{pick} with more rows")
    key_below(figure, 5)
    return figure
