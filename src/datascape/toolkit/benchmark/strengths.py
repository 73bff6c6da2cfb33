"""Where a benchmark's learner wins, in words."""

from datascape.reports.blocks import Table
from datascape.stats.rules import ALPHA
from datascape.stats.strengths import FEWEST_FAMILIES, Strengths
from datascape.stats.wording import p_statement


def describe(strengths: Strengths | None, name: str, alpha: float) -> str:
    if strengths is None or strengths.held_out["p"].isna().all():
        return (
            f"Finding where {name} wins takes {FEWEST_FAMILIES} families of problems on which it does not "
            "tie with a rival. There are too few here, so no rule is offered."
        )
    said = []
    for rival, test in strengths.held_out[strengths.held_out["carries_over"]].iterrows():
        rules = strengths.rules.loc[strengths.rules["rival"] == rival, "rule"]
        where = (
            f"where {', or where '.join(rules)}" if len(rules) else "can be foretold, but by no stable rule"
        )
        said.append(
            f"{name} {'beats' if len(rules) else 'beating'} {rival} {where}. Such rules picked "
            f"{test.covered} families that they had not seen, and it won on {test.covered_wins} of those "
            f"({test.covered_wins / test.covered:.0%}), against {test.wins / test.families:.0%} of all "
            f"({p_statement(test.p, ALPHA)})."
        )
    if len(said) < len(strengths.held_out):
        said.append(
            f"No rule for where {name} beats {'any other rival' if said else 'a rival'} carries over to "
            f"families that it had not seen (at p < {ALPHA:g})."
        )
    trends = strengths.trends[strengths.trends["p"] < alpha].sort_values("p", kind="stable")
    found = "; ".join(
        f"over {trend.rival} {'grows' if trend.rho > 0 else 'shrinks'} with "
        f"{trend.meta_feature.replace('imbalance', 'class imbalance')} (ρ = {trend.rho:.2f})"
        for trend in trends.drop_duplicates("rival").itertuples()
    )
    nothing = "No measure, size or class balance goes significantly with its lead."
    return " ".join([*said, f"By rank correlation, its lead {found}." if found else nothing])


def held_out_table(strengths: Strengths) -> Table:
    """How rules learnt without a family did on it, beside winning anywhere."""
    table = strengths.held_out.dropna(subset="p")
    rates = {"overall": table["wins"] / table["families"], "inside": table["covered_wins"] / table["covered"]}
    columns = {
        "rival": ("Rival", ""),
        "families": ("Families", "d"),
        "overall": ("Won", ".0%"),
        "covered": ("Picked when held out", "d"),
        "inside": ("Won of those", ".0%"),
        "p": ("Adjusted p", ".2g"),
    }
    return Table(table.assign(**rates), columns)
