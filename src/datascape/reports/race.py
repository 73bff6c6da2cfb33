"""A `Recommendation` that rests on a race, as text, HTML and JSON."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from datascape._utils.messages import listing
from datascape.evaluation.metrics import direction
from datascape.evaluation.race import Race
from datascape.evaluation.racing import FOLDS, SLOW
from datascape.reports.notebook import notebook_html
from datascape.reports.text import counted, json_records, paragraph, section, text_table

# Classes are skewed from this ratio of the largest to the smallest.
SKEWED = 3
# Accuracy flatters a learner if it lies so far above its balanced accuracy.
FLATTERY = 0.05


def cautions(race: Race, metric: str, budget: float) -> Iterator[str]:
    table, pick = race.standings, race.standings.iloc[0]
    if not pick["tested"]:
        yield f"no fit ended within {budget:g} s, so {race.learner} is only what does best on known problems"
    elif not race.finished:
        slow = listing(table.index[table["status"] == SLOW])
        yield (
            f"the race did not finish within {budget:g} s ({slow} ran out of time), "
            "so another run, or a larger budget, may pick differently"
        )
    if (fewest := race.sizes.min()) < FOLDS:
        yield f"a class has only {counted(fewest, 'row')}, too few to trust a score that rests on it"
    skewed = race.sizes.max() >= SKEWED * fewest
    if metric == "accuracy" and skewed and pick["score"] - pick["balanced_accuracy"] > FLATTERY:
        yield (
            f"accuracy misleads on these skewed classes: the majority rule has {race.majority:.3f}, and "
            f"{race.learner}'s balanced accuracy is only {pick['balanced_accuracy']:.3f}; "
            "consider the metric balanced_accuracy"
        )
    for name, error in table["error"].dropna().items():
        yield f"{name} failed: {error}"


def _answer(result: Any) -> list[str]:
    race, metric = result.race, result.metric
    lead = f"{result.problem.name}: use {race.learner}."
    if race.curve.empty:
        return [lead]
    value, low, high = race.expected
    trained = race.standings["trained"].iloc[0]
    sampled = trained < result.problem["rows"] / 2
    beaten = all(direction(metric) * (end - race.majority) > 0 for end in (low, high))
    sentences = [
        f"{lead} Expect {metric} of {value:.3f} on new rows (95% interval {low:.3f} to {high:.3f}, allowing "
        f"for its having been picked). The majority rule has {race.majority:.3f}"
        f"{'' if beaten else f', which {race.learner} does not clearly beat'}.",
        f"That is after training on a sample of {trained:,} rows; all of them may do better."
        if sampled
        else "",
        f"These rows cannot tell it apart from {listing(race.tied)}."
        if race.tied
        else f"It beat the {counted(race.standings['score'].count() - 1, 'other learner')} with a score.",
        _more_rows(race),
    ]
    return list(filter(None, sentences))


def _more_rows(race: Race) -> str:
    if race.more_rows_help is None:
        return "The race did not get to see whether more rows would help."
    fewer, more = race.curve.index[-2:]
    answer = "More rows would probably help" if race.more_rows_help else "More rows show no clear gain"
    return (
        f"{answer}: going from {fewer:,} to {more:,} training rows gained {race.gain.value:.3f} "
        f"({race.gain.low:.3f} to {race.gain.high:.3f})."
    )


def _cautions(result: Any) -> list[str]:
    found = cautions(result.race, result.metric, result.budget)
    return [f"Caution: {caution}." for caution in found]


def as_text(result: Any) -> str:
    race, table = result.race, result.race.standings.reset_index()
    table["interval"] = [
        None if pd.isna(r.low) else f"{r.low:+.3f} to {r.high:+.3f}" for r in table.itertuples()
    ]
    table.loc[0, "lead"] = None
    columns = {
        "learner": ("Learner", ""),
        "score": (result.metric, ".3f"),
        **({} if result.metric == "balanced_accuracy" else {"balanced_accuracy": ("Balanced", ".3f")}),
        "lead": ("Lead", "+.3f"),
        "interval": ("95% interval", "s"),
        "trained": ("Trained", ",d"),
        "tested": ("Tested", ",d"),
        "status": ("Status", ""),
    }
    legend = paragraph(
        f"The race finished within its {result.budget:g} s, so the same seed gives the same pick."
        if race.finished
        else "",
        "Balanced is balanced accuracy." if "balanced_accuracy" in columns else "",
        f"A lead is over {race.learner}, with the same training and test rows. "
        "A learner is dropped once it is unlikely to win "
        "by enough to matter.",
    )
    unfitted = paragraph(
        f"The {len(result.neighbours)} nearest known problems favour {result.ranking.index[0]} among the "
        "run's learners. A budget of 0 gives that ranking, with its track record."
    )
    return "\n\n".join(
        [
            "\n".join(map(paragraph, [*_answer(result), *_cautions(result)])),
            section("Race", legend, text_table(table, columns)),
            section("Without fitting", unfitted),
            section("In scikit-learn", result.code),
        ]
    )


def as_html(result: Any) -> str:
    return notebook_html(*_answer(result), *_cautions(result), result.race.standings)


def as_dict(result: Any) -> dict[str, Any]:
    race = result.race
    expected, gain = json_records(pd.DataFrame([race.expected, race.gain]))
    return {
        **json_records(pd.DataFrame({"budget": [result.budget], "majority": [race.majority]}))[0],
        "finished": race.finished,
        "expected": expected,
        "tied": race.tied,
        "more_rows_help": race.more_rows_help,
        "gain": gain,
        "curve": json_records(race.curve.reset_index()),
        "standings": json_records(race.standings.reset_index()),
        "code": result.code,
    }
