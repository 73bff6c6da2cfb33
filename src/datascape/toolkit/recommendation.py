"""`datascape.recommend`: which learner to try first on a data set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.generation.api import load_source
from datascape.io.dataset import Dataset
from datascape.learners.registry import THESIS_LEARNERS
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports.text import json_records, text_table
from datascape.run.packaged import packaged_reference
from datascape.run.reference import AXES, REAL, direction
from datascape.stats.wording import p_statement
from datascape.toolkit.common import (
    figures,
    locate,
    paragraph,
    saved,
    section,
    undefined_measures,
)
from datascape.toolkit.recommender import ALPHA, TrackRecord, nearest_problems, regrets, track_record

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Data are unfamiliar if they lie further from all known problems than this share of the real ones do.
FAMILIAR = 0.95


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation:
    """The thesis's learners in the order in which to try them. `print` it for a report.

    problem: the data set's size, measures and place on the map.
    ranking: by learner, best first, its mean `regret` on the neighbours and on how many it is `best`.
    neighbours: the nearest known problems: collection, family, distance, pc1, pc2, each learner's score.
    cautions: the ways in which the data lie outside what is known.
    track_record: how such recommendations fare on families that are held out.
    """

    problem: pd.Series
    metric: str
    ranking: pd.DataFrame
    neighbours: pd.DataFrame
    cautions: list[str]
    track_record: TrackRecord

    @property
    def learner(self) -> str:
        return str(self.ranking.index[0])

    @property
    def verdict(self) -> str:
        """Whether such advice beats always choosing one learner."""
        record = self.track_record
        baseline = f"always choosing the best single learner ({record.best_single})"
        if record.beats_baseline:
            return f"On held-out problems, this ranking beats {baseline}."
        beat = "significantly beat" if record.regret < record.baseline_regret else "beat"
        return f"On held-out problems, this ranking does NOT {beat} {baseline}, so try that one in any case."

    def plot(self, path: str | Path | None = None) -> "Figure":
        """The data set among its neighbours, and each learner's regret on them; saved if a path is given."""
        from datascape.plots.recommendation import recommendation_map

        reference = packaged_reference()
        regret = regrets(direction(self.metric) * self.neighbours[self.ranking.index])
        figure = recommendation_map(
            reference.grid,
            reference.landscape,
            self.problem,
            self.neighbours,
            regret,
            self.metric,
            self.verdict,
        )
        return saved(figure, path)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON."""
        record = self.track_record
        return {
            "dataset": self.problem.name,
            "metric": self.metric,
            "learner": self.learner,
            "verdict": self.verdict,
            "cautions": self.cautions,
            "problem": json_records(self.problem.to_frame().T)[0],
            "ranking": json_records(self.ranking.reset_index()),
            "neighbours": json_records(self.neighbours.reset_index()),
            "track_record": vars(record)
            | {
                "beats_baseline": record.beats_baseline,
                "problems": json_records(record.problems.reset_index()),
            },
        }

    def __repr__(self) -> str:
        return _as_text(self)


def recommend(X: Any, y: Any = None, *, metric: str = "accuracy") -> Recommendation:
    """Rank the thesis's eight learners by their `metric` on the known problems of most similar complexity.

    Give attributes and classes as for `measure`, or else one `Dataset` or file. No learner is run. A
    `DatascapeWarning` says when the data lie outside what is known.
    """
    if isinstance(X, Dataset | str | Path) != (y is None):
        raise DatascapeError("give the attributes X and the classes y, or else one Dataset or file")
    reference = packaged_reference()
    known, scores, record = _knowledge(metric)
    located = locate([load_source(X if y is None else (X, y))], reference)
    problem = located.astype(object).iloc[0]
    nearest = nearest_problems(reference.distances(located, known).iloc[0], known["family"])
    regret = regrets(direction(metric) * scores.loc[nearest.index])
    ranking = pd.DataFrame({"regret": regret.mean(), "best": (regret == 0).sum()})
    neighbours = known.loc[nearest.index, ["collection", "family", *AXES]].assign(distance=nearest)
    cautions = list(_cautions(problem, known, nearest.iloc[0], record))
    for caution in cautions:
        warn(f"{problem.name}: {caution}")
    ranking = ranking.sort_values("regret", kind="stable")
    return Recommendation(problem, metric, ranking, neighbours.join(scores), cautions, record)


@cache
def _knowledge(metric: str) -> tuple[pd.DataFrame, pd.DataFrame, TrackRecord]:
    """The problems on which all eight learners have a score, those scores, and the held-out record."""
    reference = packaged_reference()
    scores = reference.score_table(reference.collection(REAL, "S1").index, THESIS_LEARNERS, metric).dropna()
    known = reference.problems.loc[scores.index]
    distances = reference.distances(known[known["collection"] == REAL], known)
    return known, scores, track_record(distances, regrets(direction(metric) * scores), known["family"])


def _cautions(problem: pd.Series, known: pd.DataFrame, distance: float, record: TrackRecord) -> Iterator[str]:
    usual = record.problems["distance"].quantile(FAMILIAR)
    if distance > usual:
        yield (
            f"it is unlike anything known: the nearest problem lies at {distance:.2f}, while "
            f"{FAMILIAR:.0%} of the UCI problems have one of another family within {usual:.2f}"
        )
    if problem["classes"] > 2:
        yield f"it has {problem['classes']} classes, and every known problem has two"
    beyond = [
        f"{name} {figures(problem[name])} (known: {figures(values.min())} to {figures(values.max())})"
        for name, values in known[["rows", "attributes", *THESIS_MEASURES]].items()
        if problem[name] < values.min() - 1e-9 or problem[name] > values.max() + 1e-9
    ]
    if beyond:
        yield f"it lies outside the range of the known problems in {', '.join(beyond)}"
    if undefined := undefined_measures(problem):
        yield f"it was matched without {', '.join(undefined)}, for lack of a value"


def _duel(record: TrackRecord) -> str:
    differ = (record.problems["recommended"] != record.problems["baseline"]).sum()
    if not differ:
        return "The two chose the same learner on every problem."
    return (
        f"They choose differently on {differ} of the problems; the ranking is better in {record.better} and "
        f"worse in {record.worse} of the families (Wilcoxon, {p_statement(record.p, ALPHA)})."
    )


def _as_text(result: Recommendation) -> str:
    record, learners, count = result.track_record, list(result.ranking.index), len(result.neighbours)
    level = result.ranking.index[result.ranking["regret"] <= result.ranking["regret"].iloc[0] + 1e-12]
    lead = paragraph(
        f"{result.problem.name}: the {count} nearest known problems favour {' and '.join(level)}, "
        f"by {result.metric}."
    )
    ranking = {"learner": ("Learner", ""), "regret": ("Mean regret", ".4f"), "best": ("Times best", "d")}
    cautions = [paragraph(f"Caution: {caution}.") for caution in result.cautions]
    evidence = {"dataset": ("Problem", ""), "distance": ("Distance", ".2f")}
    return "\n\n".join(
        [
            "\n".join([lead, paragraph(result.verdict), *cautions]),
            section(
                "Ranking",
                f"Regret is how far a learner's {result.metric} lies behind the best one's on a problem.",
                text_table(result.ranking.reset_index(), ranking),
            ),
            section(
                "Evidence",
                "The nearest problem of each family, by the measures, in standard deviations.",
                text_table(
                    result.neighbours.reset_index(), evidence | {name: (name, ".3f") for name in learners}
                ),
            ),
            section(
                "Track record",
                paragraph(
                    f"Over {len(record.problems)} UCI problems in {record.families} families, each family "
                    f"held out in turn, the first choice has a mean regret of {record.regret:.4f}.",
                    f"The best single learner, also chosen without that family, has "
                    f"{record.baseline_regret:.4f}.",
                    _duel(record),
                ),
            ),
        ]
    )
