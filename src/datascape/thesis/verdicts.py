"""The rule by which each of the thesis's claims is judged. Each gives our figure in words, and a verdict."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.streams import stream
from datascape.generation.coverage import occupied_cells, pair_cells
from datascape.generation.sampling.projection import Projection
from datascape.thesis.competence.explanation import explained_variance
from datascape.thesis.competence.leaders import BEST_LEARNER
from datascape.thesis.competence.problems import Problems

HOLDS, PARTLY, FAILS, UNTESTED = "holds", "holds in part", "fails", "not tested"
EQUAL_SIZE_DRAWS = 20
# Above this, most rows are nearest to another class: with two, the rows were picked against each other.
CONTRARY_N3 = 0.5


class Finding(NamedTuple):
    ours: str
    verdict: str


def _verdict(whole: bool, part: bool = False) -> str:
    return HOLDS if whole else PARTLY if part else FAILS


def winner(summary: pd.DataFrame) -> Finding:
    """`summary` is Table 2.6."""
    if summary.empty:
        return Finding("Too few problems for three collections.", UNTESTED)
    own = summary[summary["picked_for"]]
    chances = ", ".join(f"{row.learner} {row.first_at_random:.0%}" for row in own.itertuples())
    return Finding(
        f"{own['first'].sum()} of {len(own)} learners come first on the {own['sets'].iloc[0]} sets picked "
        f"for them, {own['significant'].sum()} significantly. First on {own['random_sets'].iloc[0]} sets "
        f"drawn at random: {chances}.",
        _verdict(own["first"].all(), own["first"].sum() > 1),
    )


def complexity_over_size(problems: Problems) -> Finding:
    explained = explained_variance(problems)
    if explained.isna().any():
        return Finding("No group can be held out.", UNTESTED)
    size, complexity, plain = explained[["size", "complexity", "complexity_without_error_rates"]]
    return Finding(
        f"R² is {size:.2f} from size and {complexity:.2f} from complexity; {plain:.2f} without the error "
        "rates.",
        _verdict(min(complexity, plain) > max(size, 0), complexity > max(size, 0)),
    )


def _cells(table: pd.DataFrame) -> set[tuple[int, int]]:
    return {(grid, cell) for grid, cells in enumerate(pair_cells(table).T) for cell in set(cells) - {-1}}


def gaps(uci: pd.DataFrame, psp: pd.DataFrame | None, landscape: pd.DataFrame) -> Finding:
    reachable = _cells(landscape)
    empty = reachable - _cells(uci)
    share = len(empty) / len(reachable)
    left = f"UCI misses {share:.0%} of the {len(reachable):,} cells that the landscape reaches"
    if psp is None:
        return Finding(f"{left}. This run has no PSP.", UNTESTED)
    filled = len(empty & _cells(psp)) / max(len(empty), 1)
    return Finding(f"{left}; PSP fills {filled:.1%} of those.", _verdict(share > 0.25 and filled < 0.25))


def coverage(uci: pd.DataFrame, landscape: pd.DataFrame, random_state: int) -> Finding:
    real, generated = occupied_cells(uci).mean(), occupied_cells(landscape).mean()
    count, random = min(len(uci), len(landscape)), stream(random_state, "equal size")
    samples = (landscape.sample(count, random_state=random) for _ in range(EQUAL_SIZE_DRAWS))
    equal = np.mean([occupied_cells(sample).mean() for sample in samples])
    return Finding(
        f"{len(landscape):,} sets occupy {generated:.1f} cells of 100, and UCI's {len(uci)} occupy "
        f"{real:.1f}. {count} sets drawn at random occupy {equal:.1f}.",
        _verdict(generated > real),
    )


def two_components(landscape: pd.DataFrame, projection: str) -> Finding:
    cumulative = Projection.fit(landscape, projection).components()["cumulative"]
    needed = int((cumulative < 0.99).sum()) + 1
    return Finding(f"Two hold {cumulative[1]:.3%}; 99% takes {needed}.", _verdict(cumulative[1] >= 0.99))


def local_winners(dominance: pd.DataFrame) -> Finding:
    counts = dominance.loc[dominance["confirmed"].astype(bool), "learner"].value_counts().sort_index()
    listed = ", ".join(f"{learner} {count}" for learner, count in counts.items())
    return Finding(f"Sets of S1-S3 dominated: {listed or 'none'}.", _verdict(len(counts) > 1))


def stable(stability: pd.DataFrame) -> Finding:
    if stability.empty:
        return Finding("No learner dominates any set, so S4 is empty.", UNTESTED)
    won, chance, sets = (stability[column] for column in ("win_rate", "seed_win_rate", "sets"))
    rates = ", ".join(
        f"{row.learner} {row.win_rate:.0%} ({row.seed_win_rate:.0%})" for row in stability.itertuples()
    )
    overall, by_chance = np.average(won, weights=sets), np.average(chance, weights=sets)
    return Finding(
        f"Wins among the neighbours (by chance): {rates}; in all {overall:.0%} ({by_chance:.0%}).",
        _verdict(((won > 0.5) & (won > chance)).all(), overall > by_chance),
    )


def learnable(accuracy: pd.DataFrame) -> Finding:
    """`accuracy` is one collection's part of Table 4.1."""
    rows = accuracy[accuracy["learner"] == BEST_LEARNER].dropna() if len(accuracy) else accuracy
    if rows.empty:
        return Finding("No group can be held out.", UNTESTED)
    tree, baseline, problems = rows.iloc[0][["held_out", "baseline", "problems"]]
    hindsight = accuracy.loc[accuracy["learner"] != BEST_LEARNER, "best_on"].max() / problems
    return Finding(
        f"The tree names the best learner on {tree:.0%} of the problems. The best single learner is best on "
        f"{baseline:.0%}, or {hindsight:.0%} if chosen in hindsight.",
        _verdict(tree > baseline),
    )


def favoured(sets: pd.DataFrame) -> Finding:
    if sets.empty:
        return Finding("No learner has a set.", UNTESTED)
    confirmed = sets["confirmed"].astype(bool)
    return Finding(
        f"{(sets['lead'] > 0).sum()} of {len(sets)} lead on some set; {confirmed.sum()} still do on fresh "
        "folds.",
        _verdict(confirmed.all(), confirmed.mean() > 0.5),
    )


def like_real(
    uci: pd.DataFrame, landscape: pd.DataFrame, s4: Collection[str], dominance: pd.DataFrame
) -> Finding:
    """`s4` holds the ids of its sets."""
    contrary = landscape.set_index("id")["N3"] > CONTRARY_N3
    real = uci["N3"] > CONTRARY_N3
    said = f"N3 is above {CONTRARY_N3} on {contrary.mean():.0%} of the sets"
    said += f" and {contrary[list(s4)].mean():.0%} of S4" if len(s4) else ""
    said += f", against {real.sum()} of UCI's {len(real)} problems."
    dominated = dominance[dominance["confirmed"].astype(bool)]
    counts = contrary[dominated["id"]].groupby(dominated["learner"].to_numpy()).agg(["sum", "size"])
    if listed := [f"{learner} {of} of {size}" for learner, (of, size) in counts.iterrows()]:
        said += f" Such sets among those that a learner dominates: {', '.join(listed)}."
    return Finding(said, _verdict(contrary.mean() <= real.mean() + 0.05))
