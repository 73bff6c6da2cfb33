"""The toolkit's `Assessment` as text and as JSON."""

from typing import Any

import pandas as pd

from datascape._utils.messages import listing
from datascape.evaluation.metrics import direction
from datascape.reports.notebook import notebook_html
from datascape.reports.text import counted, json_records, paragraph, section, text_table
from datascape.stats.conclusions import FEW_DATASETS
from datascape.stats.rules import (
    FEWEST_TO_SPLIT,
    can_be_held_out,
    rules_carry_over,
    seeds_above_base_rate,
)
from datascape.stats.significance import ranks, restore_ties
from datascape.stats.wording import p_text
from datascape.toolkit.comparison import Comparison

OUTCOMES = ["win", "close", "loss", "failed"]


def _tally(assessment: Any) -> pd.DataFrame:
    sets = assessment.sets
    counts = pd.crosstab(sets["seed"], sets["outcome"]).reindex(columns=OUTCOMES, fill_value=0)
    counts.loc["all"] = counts.sum()
    return counts.assign(sets=counts.sum(axis=1)).reset_index()


def _pooled(assessment: Any) -> pd.DataFrame:
    scores = assessment.scores.dropna()
    merit = scores.astype(float)
    if len(merit):
        merit[:] = restore_ties(direction(assessment.metric) * merit.to_numpy())
    gaps = merit.rsub(merit[assessment.name], axis=0).drop(columns=assessment.name)
    rank = pd.DataFrame(ranks(merit.to_numpy()), columns=scores.columns).mean()
    table = pd.DataFrame({"rank": rank, "mean": scores.mean()})
    duels = pd.DataFrame({"wins": (gaps > 0).sum(), "ties": (gaps == 0).sum(), "losses": (gaps < 0).sum()})
    return table.join(duels.astype("Int64")).sort_values("rank", kind="stable").reset_index(names="learner")


def _differences(comparison: Comparison) -> tuple[list[str], list[str]]:
    """The rivals that the control significantly beats, and those that beat it."""
    name, rank, pairs = comparison.control, comparison.ranks, comparison.pairs
    if len(rank) == 2:
        found = comparison.different
        return [low for high, low in found if high == name], [high for high, low in found if low == name]
    apart = pairs.loc[(pairs["test"] == "holm") & pairs["significant"], "other"]
    return [n for n in apart if rank[n] > rank[name]], [n for n in apart if rank[n] < rank[name]]


def _within_seeds(assessment: Any) -> pd.DataFrame:
    rows = [
        (seed, len(test.scores), test.ranks[assessment.name], test.p, *_differences(test))
        for seed, test in assessment.comparisons.items()
    ]
    return pd.DataFrame(rows, columns=["seed", "sets", "rank", "p", "better_than", "worse_than"])


def _precision(held_out: pd.DataFrame) -> str:
    overall = held_out.iloc[-1]
    if not overall["covered"]:
        return "no set is covered"
    return (
        f"precision is {overall['precision']:.0%} on {counted(overall['covered'], 'set')} against a "
        f"base rate of {overall['base_rate']:.0%}, and above it in {seeds_above_base_rate(held_out)} of "
        f"{len(held_out) - 1} seeds"
    )


def _shared_region(overall: pd.Series) -> str:
    """On easy sets every learner is close to the best, which is no merit of any."""
    if not overall["covered"]:
        return ""
    share = overall["rival_precision"]
    said = f"On those same sets, the best single rival wins or is close on {share:.0%}"
    return f"{said}, so the region is not special to yours." if share > 0.5 else f"{said}."


def _cautions(sets: pd.DataFrame) -> list[str]:
    too_few = (
        f"With {counted(len(sets), 'set')} from {counted(sets['seed'].nunique(), 'seed')}, the sample is too "
        f"small to test rules on a held-out seed: that takes {FEWEST_TO_SPLIT} sets outside each seed."
    )
    return [] if can_be_held_out(sets) else [too_few]


def _outcome_section(assessment: Any) -> str:
    tally = _tally(assessment)
    shown = [name for name in ["sets", *OUTCOMES] if name != "failed" or tally["failed"].any()]
    return section(
        "Wins and losses",
        paragraph(
            f"A win beats every rival. Close is level with the best rival on that set, or at most "
            f"{assessment.margin:g} behind."
        ),
        text_table(tally, {"seed": ("Seed", ""), **{name: (name.capitalize(), "d") for name in shown}}),
    )


def _domain_section(assessment: Any) -> str:
    heading, competent = "Domain of competence", assessment.sets["outcome"].isin(["win", "close"])
    lead = f"It wins or is close on {competent.mean():.0%} of the sets."
    if competent.all():
        return section(heading, paragraph(lead, "There is nothing for a rule to tell apart."))
    if too_few := _cautions(assessment.sets):
        return section(heading, paragraph(lead, *too_few))
    if assessment.rules.empty:
        none = "No short rule marks a region where it does so more often than that, and on most sets."
        return section(heading, paragraph(lead, none))
    rules = {
        "rule": ("Rule", ""),
        "sets": ("Sets", "d"),
        "seeds": ("Seeds", "d"),
        "wins": ("Wins", "d"),
        "fitted_precision": ("Precision as fitted", ".0%"),
    }
    held_out = {
        "seed": ("Held out", ""),
        "sets": ("Sets", "d"),
        "covered": ("Covered", "d"),
        "precision": ("Precision", ".0%"),
        "base_rate": ("Base rate", ".0%"),
        "rival_precision": ("Best single rival", ".0%"),
    }
    return section(
        heading,
        paragraph(lead, "It does so more often where one of these rules holds:"),
        text_table(assessment.rules, rules),
        paragraph(
            "Precision as fitted flatters. To test the rules, they are learnt again without each seed:"
        ),
        text_table(assessment.held_out, held_out),
        paragraph(
            f"Held out, {_precision(assessment.held_out)}.",
            "So such rules carry over to a new seed."
            if rules_carry_over(assessment.held_out)
            else "So the rules are NOT shown to carry over to a new seed: read them as a description only.",
            _shared_region(assessment.held_out.iloc[-1]),
            "Without the measures that are error rates themselves (N1-N4, L2, L3),",
            f"{_precision(assessment.held_out_without_error_rates)}.",
        ),
    )


def _test_section(assessment: Any) -> str:
    table, count, alpha = _within_seeds(assessment), assessment.scores.shape[1], assessment.alpha
    heading = "Comparison within each seed"
    if table.empty:
        return section(heading, "No seed has two sets with scores, so nothing can be tested.")
    table["p"] = [p_text(p, alpha) for p in table["p"]]
    for column in ("better_than", "worse_than"):
        table[column] = [", ".join(names) or None for names in table[column]]
    tests = "Friedman's test, then Holm's against each rival" if count > 2 else "Wilcoxon's signed-ranks test"
    columns = {
        "seed": ("Seed", ""),
        "sets": ("Sets", "d"),
        "rank": (f"Rank of {count}", ".2f"),
        "p": ("p", "s"),
        "better_than": ("Significantly better than", ""),
        "worse_than": ("Significantly worse than", ""),
    }
    untested = sorted(set(assessment.sets["seed"]) - set(table["seed"]))
    return section(
        heading,
        paragraph(
            f"{tests}, at alpha = {alpha:g} for each seed.",
            "The sets of a seed share rows, so a result speaks of that seed's subsets and of nothing wider.",
            "With so few sets, a real difference is easily missed."
            * (table["sets"].min() <= FEW_DATASETS).item(),
            f"Too few sets have scores in {listing(untested)}." * bool(untested),
        ),
        text_table(table, columns),
    )


def _pooled_section(assessment: Any) -> str:
    columns = {
        "learner": ("Learner", ""),
        "rank": ("Mean rank", ".2f"),
        "mean": (f"Mean {assessment.metric}", ".4f"),
        "wins": ("Yours wins", "d"),
        "ties": ("ties", "d"),
        "losses": ("loses", "d"),
    }
    note = "This only describes the sets: those of one seed are not independent, so no test is made."
    return section("All seeds pooled", note, text_table(_pooled(assessment), columns))


def _abridged(error: str) -> str:
    """A grid search quotes a whole traceback, whose end names the cause."""
    return error if len(error) <= 250 else f"{error[:100]} ... {error[-140:]}"


def _failure_section(assessment: Any) -> str:
    failures = assessment.failures
    reasons = [
        paragraph(f"On {listing(names.unique(), 3)}:", _abridged(error))
        for error, names in failures.groupby("error", sort=False)["dataset"]
    ]
    more = f"And {counted(len(reasons) - 5, 'more reason')}; the JSON format lists all." * (len(reasons) > 5)
    note = paragraph(
        f"{counted(len(failures), 'fit')} failed, on {counted(failures['dataset'].nunique(), 'set')}.",
        "These sets count against the domain of competence, and are left out of the ranks and tests.",
    )
    return section("Failed fits", note, *reasons[:5], more)


def _subject(assessment: Any) -> str:
    sets = assessment.sets
    seeds = counted(sets["seed"].nunique(), "seed problem")
    return paragraph(
        f"{assessment.name} against {', '.join(assessment.scores.columns[1:])}, by {assessment.metric} on "
        f"the same folds of {len(sets)} generated sets from {seeds}."
    )


def as_text(assessment: Any) -> str:
    parts = [_outcome_section, _domain_section, _test_section, _pooled_section]
    parts += [_failure_section] * (len(assessment.failures) > 0)
    return "\n\n".join([_subject(assessment), *(part(assessment) for part in parts)])


def as_html(assessment: Any) -> str:
    verdict = "carry over" if rules_carry_over(assessment.held_out) else "are NOT shown to carry over"
    rules = (
        f"It is competent where one of these rules holds. They {verdict} to a new seed.",
        assessment.rules,
    )
    return notebook_html(
        _subject(assessment),
        _tally(assessment),
        *(_cautions(assessment.sets) or (rules if len(assessment.rules) else ())),
        "All seeds pooled, with its wins, ties and losses against each. Print it for the tests.",
        _pooled(assessment),
    )


def as_dict(assessment: Any) -> dict[str, Any]:
    sets = json_records(assessment.sets.reset_index())
    return {
        "name": assessment.name,
        "metric": assessment.metric,
        "margin": assessment.margin,
        "alpha": assessment.alpha,
        "cautions": _cautions(assessment.sets),
        "outcomes": json_records(_tally(assessment)),
        "rules": json_records(assessment.rules),
        "rules_carry_over": rules_carry_over(assessment.held_out),
        "held_out": json_records(assessment.held_out),
        "held_out_without_error_rates": json_records(assessment.held_out_without_error_rates),
        "within_seeds": json_records(_within_seeds(assessment)),
        "pooled": json_records(_pooled(assessment)),
        "failures": json_records(assessment.failures),
        "sets": [
            row | {"scores": own} for row, own in zip(sets, json_records(assessment.scores), strict=True)
        ],
    }
