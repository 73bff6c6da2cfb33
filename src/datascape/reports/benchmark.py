"""The toolkit's `Benchmark` in sentences, as text and as JSON."""

from typing import Any

import pandas as pd

from datascape._utils.messages import listing
from datascape.reports.text import counted, json_records, paragraph, section, text_table
from datascape.stats.strengths import ALPHA, FEWEST_FAMILIES
from datascape.stats.wording import p_statement

# A heading and a format for each column, where "" marks text.
Columns = dict[str, tuple[str, str]]


def setting(result: Any) -> str:
    protocol, datasets = result.plan.protocol, result.datasets
    times = f"{protocol.repeats} times " if protocol.name == "repeated_kfold" else ""
    better = "lower" if result.plan.metrics[0].lower_is_better else "higher"
    said = (
        f"{result.name} and {counted(len(result.plan.learners) - 1, 'rival')} were scored by {result.metric} "
        f"({better} is better) on {counted(len(datasets), 'data set')}, with {times}{protocol.folds}-fold "
        "stratified cross-validation on the same folds."
    )
    if cut := int((datasets["rows"] < datasets["all_rows"]).sum()):
        was = "was" if cut == 1 else "were each"
        said += (
            f" {counted(cut, 'data set')} {was} cut to a stratified sample of {result.plan.max_rows:,} rows."
        )
    return said


def conclusion(result: Any) -> list[str]:
    if result.comparison is None:
        return [
            "The learners are not tested against each other: that takes two data sets on which all have a "
            "score, since the folds of one are not independent."
        ]
    ranks, name = result.comparison.ranks, result.name
    said = [result.comparison.conclusion]
    if place := int((ranks < ranks[name]).sum()):
        said.append(
            f"{name} has a mean rank of {ranks[name]:.2f}, behind {place} of its {len(ranks) - 1} rivals."
        )
    families = result.datasets.loc[result.comparison.scores.index, "family"]
    if families.duplicated().any():
        count = families.nunique()
        said.append(
            f"These tests take the data sets as independent, but they come from {count} "
            + ("family, so the p-values are no evidence." if count == 1 else "families.")
        )
    if result.by_family:
        verdicts = [(set(c.better_than), set(c.worse_than)) for c in (result.comparison, result.by_family)]
        again = (
            ", the verdicts are the same."
            if verdicts[0] == verdicts[1]
            else f": {result.by_family.conclusion}"
        )
        said.append(f"With each family averaged into one data set{again}")
    return said


def summary_table(result: Any) -> tuple[pd.DataFrame, Columns]:
    table = result.summary.reset_index()
    columns = {
        "learner": ("Learner", ""),
        "rank": ("Mean rank", ".2f"),
        "mean": (f"Mean {result.metric}", ".4f"),
    }
    columns |= {"above_bayes": ("Above Bayes", ".4f")}
    columns |= {"sd": ("SD over folds", ".4f"), "wins": ("Wins", ".0f"), "ties": ("Ties", ".0f")}
    columns |= {
        "losses": ("Losses", ".0f"),
        "p_adjusted": ("Adjusted p", ".2g"),
        "seconds": ("Seconds", ",.1f"),
    }
    if table["failed"].any():
        columns["failed"] = ("Failed fits", "d")
    return table, {name: look for name, look in columns.items() if name in table}


def summary_note(result: Any) -> str:
    record = f"Wins, ties and losses are those of {result.name}. " if result.comparison else ""
    if known := len(result.above_bayes):
        record += f"Above Bayes is the mean error less the least possible, on {counted(known, 'recipe')}. "
    return f"{record}Seconds are of all fits and predictions, each on one core."


def failures(result: Any) -> list[str]:
    failed = result.scores.dropna(subset="error").groupby("learner", sort=False)
    return [
        f"{learner} failed in {counted(len(fits), 'fit')}, on {listing(fits['dataset'].unique(), 5)}; "
        f"first with: {fits['error'].iloc[0]}"
        for learner, fits in failed
    ]


def where_it_wins(result: Any) -> list[str]:
    if result.strengths is None or result.strengths.held_out["p"].isna().all():
        return [
            f"Finding where {result.name} wins takes {FEWEST_FAMILIES} families of problems on which it does "
            "not tie with a rival. There are too few here, so no rule is offered."
        ]
    strengths, said = result.strengths, []
    for rival, test in strengths.held_out[strengths.held_out["carries_over"]].iterrows():
        rules = strengths.rules.loc[strengths.rules["rival"] == rival, "rule"]
        where = (
            f"where {', or where '.join(rules)}" if len(rules) else "can be foretold, but by no stable rule"
        )
        said.append(
            f"{result.name} {'beats' if len(rules) else 'beating'} {rival} {where}. Such rules picked "
            f"{test.covered} families that they had not seen, and it won on {test.covered_wins} of those "
            f"({test.covered_wins / test.covered:.0%}), against {test.wins / test.families:.0%} of all "
            f"({p_statement(test.p, ALPHA)})."
        )
    rest = "any other rival" if said else "a rival"
    if len(said) < len(strengths.held_out):
        said.append(
            f"No rule for where {result.name} beats {rest} carries over to families that it had not seen "
            f"(at p < {ALPHA:g})."
        )
    trends = strengths.trends[strengths.trends["p"] < result.plan.alpha].sort_values("p", kind="stable")
    found = [
        f"over {trend.rival} {'grows' if trend.rho > 0 else 'shrinks'} with "
        f"{'class imbalance' if trend.trait == 'imbalance' else trend.trait} (ρ = {trend.rho:.2f})"
        for trend in trends.drop_duplicates("rival").itertuples()
    ]
    if not found:
        return [*said, "No measure, size or class balance goes significantly with its lead."]
    return [*said, f"By rank correlation, its lead {'; '.join(found)}."]


def rules_table(result: Any) -> tuple[pd.DataFrame, Columns] | None:
    """How rules learnt without a family did on it, beside winning anywhere."""
    table = result.strengths.held_out.dropna(subset="p").reset_index() if result.strengths else pd.DataFrame()
    if table.empty:
        return None
    rates = {"overall": table["wins"] / table["families"], "inside": table["covered_wins"] / table["covered"]}
    columns = {"rival": ("Rival", ""), "families": ("Families", "d"), "overall": ("Won", ".0%")}
    columns |= {"covered": ("Picked when held out", "d"), "inside": ("Won of those", ".0%")}
    return table.assign(**rates), columns | {"p": ("Adjusted p", ".2g")}


def datasets_table(result: Any) -> tuple[pd.DataFrame, Columns]:
    table = result.datasets.reset_index()
    columns = {"dataset": ("Data set", ""), "all_rows": ("Rows", ",d"), "rows": ("Used", ",d")}
    columns |= {"attributes": ("Attributes", ",d"), "nominal": ("Nominal", ",d"), "classes": ("Classes", "d")}
    columns |= {"minority": ("Smallest class", ".1%"), "N1": ("N1", ".3f"), "N3": ("N3", ".3f")}
    if "bayes_error" in table:
        columns["bayes_error"] = ("Bayes error", ".3f")
    if table["rows"].equals(table["all_rows"]):
        del columns["rows"]
    return table, columns


def coverage(result: Any) -> list[str]:
    audit, shares = result.audit, result.datasets["minority"]
    said = [
        f"The data sets lie in {audit.coverage['yours']} of the {audit.coverage['landscape']} cells that the "
        f"landscape of generated problems occupies. The smallest class holds from {shares.min():.1%} to "
        f"{shares.max():.1%} of the rows, with a median of {shares.median():.1%}."
    ]
    if audit.fragility:
        said.append(f"The winner changes in {audit.fragility.change_rate:.0%} of resamples of the data sets.")
    return said


def as_text(result: Any) -> str:
    rules = rules_table(result)
    parts = [
        paragraph(setting(result)),
        paragraph(*conclusion(result)),
        text_table(*summary_table(result)),
        paragraph(summary_note(result)),
    ]
    return "\n\n".join(
        [
            section("Conclusion", "\n\n".join([*parts, *map(paragraph, failures(result))])),
            section(
                "Where it wins", paragraph(*where_it_wins(result)), f"\n{text_table(*rules)}" if rules else ""
            ),
            section("The test bed", paragraph(*coverage(result))),
        ]
    )


def as_dict(result: Any) -> dict[str, Any]:
    strengths = result.strengths
    return {
        "name": result.name,
        "metric": result.metric,
        "conclusion": result.conclusion,
        "where_it_wins": " ".join(where_it_wins(result)),
        "learners": json_records(result.summary.reset_index()),
        "datasets": json_records(result.datasets.reset_index()),
        "failures": json_records(
            result.scores.dropna(subset="error")[["dataset", "learner", "repeat", "fold", "error"]]
        ),
        "comparison": result.comparison and result.comparison.to_dict(),
        "by_family": result.by_family and result.by_family.to_dict(),
        "held_out": json_records(strengths.held_out.reset_index()) if strengths else [],
        "rules": json_records(strengths.rules) if strengths else [],
        "trends": json_records(strengths.trends) if strengths else [],
        "audit": result.audit.to_dict(),
        "versions": result.plan.versions,
    }
