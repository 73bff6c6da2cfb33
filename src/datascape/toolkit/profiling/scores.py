"""What the race shows: can it be learnt, what score can I expect, and would more rows help?"""

from functools import partial

import pandas as pd

from datascape._utils.messages import listed
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.race import LINEAR, Race
from datascape.evaluation.race_folds import FOLDS
from datascape.plots import profiling as plots
from datascape.reports.blocks import Paragraph, Picture, Section, Table
from datascape.reports.text import sentence
from datascape.toolkit.recommendation import Recommendation

_WORTH_HAVING = 0.01


def scores_section(advice: Recommendation, has_signal: bool | None) -> Section:
    """`has_signal`: whether held-out probabilities foretell the labels better than the classes' shares."""
    race, metric = advice.race, advice.metric.replace("_", " ")
    title = "Can it be learnt, and what score can I expect?"
    values: dict = {"metric": race.metric, "learner": race.learner, "expected": race.expected._asdict()}
    values |= {"learnable": None if race.curve.empty else race.beats_majority, "beside": race.beside}
    if race.curve.empty:
        return Section(title, "There was no time to find out; raise the budget.", values=values)
    estimates = {**race.references, f"Winner: {race.learner}": race.expected}
    table = pd.DataFrame(estimates.values(), pd.Index(estimates, name="learner"))
    table["interval"] = ["{1:.3f} to {2:.3f}".format(*each) for each in estimates.values()]
    columns = {"learner": ("", ""), "value": (metric.capitalize(), ".3f"), "interval": ("95% interval", "s")}
    pick, used = race.standings.iloc[0], f"That is with {listed(advice.strong, 5)}: see above."
    method = Paragraph(
        f"{len(race.standings)} untuned learners raced, by {Protocol(folds=FOLDS).describe(advice.dataset)}.",
        f"The winner was trained on {'a sample of ' * race.sampled}{pick['trained']:,} rows",
        f"and tested on {pick['tested']:,}, and its score is corrected for the luck of winning.",
        *map(sentence, advice.cautions),
    )
    caption = f"The {metric} on held-out rows, with 95% intervals. Logistic regression is the linear model."
    picture = Picture("scores", partial(plots.intervals, table, metric.capitalize(), race.majority), caption)
    answer = Paragraph(_answer(race, metric, has_signal), used * bool(advice.strong))
    return Section(title, answer, Table(table, columns, key="scores"), picture, method, values=values)


def _answer(race: Race, metric: str, has_signal: bool | None) -> str:
    score = "{} of {:.3f} (95% interval {:.3f} to {:.3f})".format(metric, *race.expected)
    chance = f"always answering the largest class has {race.majority:.3f}"
    if not race.beats_majority:
        hint = " The columns do say something of the class, so a ranking of the rows may still be of use."
        return f"Not clearly. The best learner has {score}, and {chance}.{hint * bool(has_signal)}"
    if has_signal is False:
        return f"Perhaps. The best learner has {score}, and {chance}; but a second check found no signal."
    linear = " No learner did better than this linear model." * (race.learner == LINEAR)
    linear += " It clearly beats a linear model." * (race.over_linear.low > 0)
    linear += " It does not clearly beat a linear model." * (race.over_linear.low <= 0)
    return f"Yes. Expect {score} from {race.learner}, where {chance}.{linear}"


def curve_section(race: Race, rows: int) -> Section:
    """Of the forecasts and bounds that `scripts/benchmark curves` tries, only the upper bound holds."""
    title, gain, most = "Would more rows help?", race.gain, 1 - race.expected.low
    if race.more_rows_help is None:
        return Section(title, "There was too little time, or too few groups, for a learning curve.")
    # The picking flattered the winner's own curve.
    curve = (race.curve + race.expected.value - race.curve.iloc[-1]).clip(0, 1)
    verdict = "These rows cannot tell whether the score is still rising."
    if gain.low > 0 and race.beats_majority:
        verdict = "Probably: the score is still rising."
    elif min(gain.high, most) < _WORTH_HAVING:
        verdict = f"Hardly, for {race.learner}: its curve has flattened."
    said = Paragraph(
        f"{verdict} Going from {curve.index[-2]:,} to {curve.index[-1]:,} training rows changed it by",
        "{:+.3f} ({:+.3f} to {:+.3f}).".format(*gain),
        f"The table has {rows:,} rows, and a larger budget would use more of them." * race.sampled,
        f"The lowest {'balanced ' * (race.metric != 'accuracy')}error that these columns allow is at most",
        f"{most:.3f}, and may be well below that: no lower bound that we tried proved reliable.",
    )
    caption = f"{race.learner} on held-out rows, with the 95% interval of its last score."
    caption += " The best score that these columns allow lies somewhere in the band."
    values = {"curve": curve.to_frame(), "gain": gain._asdict(), "lowest_error_at_most": most}
    picture = Picture("learning curve", partial(plots.learning_curve, curve, race), caption)
    return Section(title, said, picture, values=values)
