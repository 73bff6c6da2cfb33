"""The thesis's claims beside our results. The rules in words are here, and in code in `verdicts`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from datascape.io.tables import load_table
from datascape.reports.latex import latex_text
from datascape.thesis import verdicts
from datascape.thesis.competence.domains import domain_accuracy
from datascape.thesis.competence.neighbourhoods import stability
from datascape.thesis.competence.problems import Problems
from datascape.thesis.typesetting import Float, bold, header_line
from datascape.thesis.verdicts import Finding


class Claim(NamedTuple):
    claim: str
    thesis: str
    rule: str


MAIN, LOW_N3 = "Landscape", "Low N3"
_SYMBOLS = {"²": "$^2$", "×": r"$\times$"}
_COUNTS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_NO_NUMBER = "no number in the excerpts at hand"
_NINETY_NINE = "Holds at 99% or more."
CLAIMS = {
    "winner": Claim(
        "The choice of data sets decides the winner",
        "Three collections, three contradictory conclusions (Table 2.6)",
        "Holds if each of the three learners has the best mean rank on a collection picked for it; in part "
        "if two do.",
    ),
    "explanation": Claim(
        "Complexity explains accuracy better than size does",
        f"Chapter 4 and Figure 6.3; {_NO_NUMBER}",
        "Holds if, with each family or seed held out, the R² of accuracy from complexity exceeds both 0 and "
        "that from size, with and without the error rates N1-N4, L2 and L3; in part if only with them.",
    ),
    "gaps": Claim(
        "UCI leaves gaps that PSP does not fill",
        f"Figures 5.4 and 5.6; {_NO_NUMBER}",
        "On 10 × 10 grids over each pair of measures bounded by 0 and 1: holds if UCI misses over a quarter "
        "of the cells that the landscape reaches, and PSP fills under a quarter of those.",
    ),
    "coverage": Claim(
        "{seeds} more than UCI",
        f"Figure 7.2; {_NO_NUMBER}",
        "Holds if the landscape occupies more cells of those grids than UCI does, on average.",
    ),
    "variance": Claim("Two components hold 99% of the variance", "99.83% (Table 7.1)", _NINETY_NINE),
    "standardised": Claim(
        "They still do once the measures are standardised", "Not claimed: our own check", _NINETY_NINE
    ),
    "local": Claim(
        "Winners are local",
        "No learner is best everywhere (section 7.1)",
        "Holds if two or more learners each dominate some set: they lead by the config's margin, and still "
        "lead on fresh folds.",
    ),
    "stable": Claim(
        "Dominance is stable among a set's neighbours",
        f"The purpose of S4 (section 7.3); {_NO_NUMBER}",
        "Holds if every learner wins on most of its part of S4, and more often than on the same seeds at "
        "large (chance); in part if S4 as a whole beats chance.",
    ),
    "learnable": Claim(
        "Domains of competence can be learnt from the measures",
        f"Table 4.1; {_NO_NUMBER}",
        "Holds if, with each family or seed held out, a C4.5 tree names the best of three learners more "
        "often than the best single learner is it. Ties are left out.",
    ),
    "favoured": Claim(
        "Each learner has a favoured set",
        "19 classifiers, 19 sets (Table 7.3)",
        "Holds if every learner of the pool leads on some set of S1, and again on fresh folds; in part if "
        "most do.",
    ),
    "realistic": Claim(
        "The sets are no more contrary than real problems",
        "Its aim was test beds with the structure of real problems; this check is ours",
        "Holds if the share of sets with N3 above 0.5, whose rows mostly lie nearest to another class, is at "
        "most 5 points above UCI's.",
    ),
}


@dataclass(frozen=True, eq=False)
class Study:
    """A landscape, and the tables of what learners did on it. `pool` has their scores on S1."""

    landscape: pd.DataFrame
    pool: pd.DataFrame
    dominance: pd.DataFrame
    stability: pd.DataFrame
    favoured: pd.DataFrame


def studies(study_titles: Sequence[str], study_files: Sequence[str]) -> dict[str, Study]:
    """The files come field by field, each for every study."""
    step = len(study_titles)
    return {title: Study(*map(load_table, study_files[at::step])) for at, title in enumerate(study_titles)}


def low_n3(
    studies: Mapping[str, Study],
    collections: pd.DataFrame,
    s4: pd.DataFrame,
    scores: pd.DataFrame,
    s4_learners: Sequence[str],
) -> Study:
    """The run's own study without its contrary sets. No set is drawn or scored in their place."""
    whole = studies[MAIN]
    landscape = whole.landscape[whole.landscape["N3"] <= verdicts.CONTRARY_N3].reset_index(drop=True)

    def kept(table: pd.DataFrame, column: str = "id") -> pd.DataFrame:
        return table[table[column].isin(landscape["id"])]

    stable = stability(
        kept(kept(s4), "anchor"),
        scores[scores["learner"].isin(s4_learners)],
        landscape.set_index("id")["seed"],
        kept(collections[collections["collection"] != "S4"])["id"],
    )
    return Study(landscape, kept(whole.pool, "dataset"), kept(whole.dominance), stable, kept(whole.favoured))


def claims_table(
    uci: pd.DataFrame,
    trio_scores: pd.DataFrame,
    psp: pd.DataFrame | None,
    winners: pd.DataFrame,
    learning: pd.DataFrame,
    studies: Mapping[str, Study],
    low_n3: Study,
    s4: pd.DataFrame,
    trio: Sequence[str],
    random_state: int,
) -> pd.DataFrame:
    """A row for each claim and each collection that it was tested `on`, given Tables 2.6 and 4.1."""
    on_uci = {
        "winner": verdicts.winner(winners),
        "explanation": verdicts.complexity_over_size(Problems.real(uci, trio_scores, trio)),
        "learnable": verdicts.learnable(learning[learning["panel"] == "UCI"]),
    }

    def generated(study: Study) -> Problems:
        return Problems.generated(study.landscape, study.pool, trio)

    def learnt(study: Study) -> pd.DataFrame:
        in_table = study is studies[MAIN]
        return learning[learning["panel"] == "Landscape"] if in_table else domain_accuracy(generated(study))

    on_a_landscape: dict[str, Callable[[Study], Finding]] = {
        "explanation": lambda study: verdicts.complexity_over_size(generated(study)),
        "gaps": lambda study: verdicts.gaps(uci, psp, study.landscape),
        "coverage": lambda study: verdicts.coverage(uci, study.landscape, random_state),
        "variance": lambda study: verdicts.two_components(study.landscape, "thesis"),
        "standardised": lambda study: verdicts.two_components(study.landscape, "standardised"),
        "local": lambda study: verdicts.local_winners(study.dominance),
        "stable": lambda study: verdicts.stable(study.stability),
        "learnable": lambda study: verdicts.learnable(learnt(study)),
        "favoured": lambda study: verdicts.favoured(study.favoured),
    }
    judged, seeds = {**studies, LOW_N3: low_n3}, studies[MAIN].landscape["seed"].nunique()
    found = {key: {name: judge(judged[name]) for name in judged} for key, judge in on_a_landscape.items()}
    found["realistic"] = {
        name: verdicts.like_real(uci, study.landscape, s4["id"] if name == MAIN else [], study.dominance)
        for name, study in studies.items()
    }
    ours, verdict = found["realistic"][MAIN]
    found["realistic"][MAIN] = Finding(f"{ours} {_changes(found, seeds)}", verdict)
    rows = []
    for key, claim in CLAIMS.items():
        claim = _worded(claim, seeds)
        rows += [(*claim, "UCI", len(uci), None, *on_uci[key])] if key in on_uci else []
        rows += [
            (*claim, name, len(judged[name].landscape), judged[name].pool["dataset"].nunique(), *finding)
            for name, finding in found.get(key, {}).items()
        ]
    table = pd.DataFrame(rows, columns=[*Claim._fields, "on", "sets", "collection_size", *Finding._fields])
    return table.astype({"collection_size": "Int64"})


def _worded(claim: Claim, seeds: int) -> Claim:
    count = _COUNTS[seeds - 1] if seeds <= len(_COUNTS) else seeds
    words = f"{count} seeds cover" if seeds > 1 else "One seed covers"
    return claim._replace(claim=claim.claim.format(seeds=words))


def _changes(found: Mapping[str, Mapping[str, Finding]], seeds: int) -> str:
    changes = [
        f"{_worded(CLAIMS[key], seeds).claim} ({own[MAIN].verdict}, then {own[LOW_N3].verdict})"
        for key, own in found.items()
        if LOW_N3 in own and own[LOW_N3].verdict != own[MAIN].verdict
    ]
    return "Without them, " + (f"these change: {'; '.join(changes)}." if changes else "no verdict changes.")


def _prose(text: str) -> str:
    return "".join(_SYMBOLS.get(character, character) for character in latex_text(text))


def claims_latex(table: pd.DataFrame) -> list[Float]:
    def page(caption: str, part: list[tuple[Any, pd.DataFrame]]) -> Float:
        rows: list[list[str]] = []
        for (claim, thesis, rule), own in part:
            heading = f"{bold(_prose(claim))}. Thesis: {_prose(thesis)}. Rule: {_prose(rule)}"
            rows += [[], [], [r"\multicolumn{3}{@{}p{\linewidth}@{}}{\raggedright " + heading + "}"], []]
            rows += [
                [row.on, rf"\raggedright {_prose(row.ours)}", bold(row.verdict)] for row in own.itertuples()
            ]
        return Float(
            caption, r"l@{\quad}p{0.62\linewidth}r", [header_line("On", "Ours", "Verdict")], rows[2:]
        )

    scopes = table.dropna(subset="collection_size").drop_duplicates("on").itertuples()
    sizes = (f"{row.on}: {row.sets:,} sets, collections of {row.collection_size:.0f}." for row in scopes)
    claims = list(table.groupby(["claim", "thesis", "rule"], sort=False))
    return [
        page(f"The thesis's claims beside our results. {' '.join(sizes)}", claims[:4]),
        *(page("The thesis's claims, continued.", claims[at : at + 4]) for at in range(4, len(claims), 4)),
    ]
