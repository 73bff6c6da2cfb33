"""What `recommend`'s race gains over always taking a forest, and at what cost: scripts/benchmark race

Every other UCI++ family tunes the race, and the rest judge it. A pick is scored on rows that the race never
saw: of other groups or later times, where the problem has them. The learners enter in the atlas's order
without the problem's own family.
Each fit is made once and stored, so a run resumes, and races under other rules cost little.
"""

import argparse
import time
import warnings
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import pandas as pd
from scipy import stats

import datascape
from datascape.datasets.structure import with_structure
from datascape.evaluation.elimination import DropCriterion
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol, Split
from datascape.evaluation.race import ORDER, baselines, race
from datascape.evaluation.validation import score_learners
from datascape.io.dataset import Dataset
from datascape.run.atlas import stored_atlas

SEEN, UNSEEN = 1000, 5000
SPECS = baselines()
RULES = [DropCriterion(*pair) for pair in product((0.84, 0.9, 0.95), (0.05, 0.1, 0.2))]


class Metered(Engine):
    """An engine in this process that adds up its fits' CPU time. Only `spent` counts reused fits."""

    def __init__(self, store: Path) -> None:
        super().__init__(jobs=0, store=store)
        self.spent = self.fitting = 0.0

    def _outcomes(self, *arguments):
        start = time.process_time()
        for fit, outcome in super()._outcomes(*arguments):
            self.spent += outcome.cost
            self.fitting += 0 if outcome.reused else time.process_time() - start
            yield fit, outcome
            start = time.process_time()


def problems(mirror: str | None) -> Iterator[tuple[str, Dataset, Split]]:
    """Each family's first problem, with the rows that the race sees and those that judge its pick."""
    ucipp = datascape.collection("ucipp", mirror=mirror)
    for name, family in pd.Series(ucipp.families).drop_duplicates().sort_values().items():
        data, protocol = with_structure(ucipp[name]), Protocol("holdout")
        _, _, train, test = next(protocol.splits(data))
        seen, unseen = (
            protocol.sample(data, size, 0, rows) for size, rows in ((SEEN, train), (UNSEEN, test))
        )
        yield family, data, Split(0, 0, seen, unseen)


def score_all(engine: Metered, family: str, data: Dataset, split: Split) -> pd.DataFrame:
    """By learner: accuracy and CPU seconds in 5-fold cross-validation, and accuracy on the unseen rows."""
    crossed = score_learners(engine, [data.take(split.train, "data")], SPECS, Protocol(folds=5))
    unseen = score_learners(engine, [data], SPECS, Protocol(splitter=[(split.train, split.test)]))
    table = pd.DataFrame(
        {
            "accuracy": crossed.scores.groupby("learner")["accuracy"].mean(),
            "seconds": crossed.times.groupby("learner")["seconds"].sum(),
            "unseen": unseen.scores.set_index("learner")["accuracy"],
        }
    )
    return table.reset_index().assign(dataset=data.name, family=family, rows=len(split.train))


def in_order_without(family: str) -> list:
    scores = stored_atlas().scores
    means = scores.means("accuracy")[list(ORDER)]
    ranks = means[means.index.map(dict(scores.families)) != family].rank(axis=1).mean()
    return sorted(baselines(), key=lambda spec: -ranks[spec.name])


def replay(engine: Metered, data: Dataset, split: Split, scores: pd.DataFrame, rule: DropCriterion) -> dict:
    """A race's pick and cost, beside those of cross-validating all. Gains are over RF, in points."""
    known = scores[scores["dataset"] == data.name].set_index("learner").loc[list(ORDER)]
    unseen, crossed = known["unseen"], known["accuracy"].round(12).idxmax()
    learners = in_order_without(data.family)
    engine.spent, engine.fitting, start = 0.0, 0.0, time.process_time()
    result = race(engine, data.take(split.train), learners, rule=rule)
    overhead = time.process_time() - start - engine.fitting
    got = unseen[result.learner]
    return {
        "dataset": data.name,
        "dependent": data.groups is not None or data.time is not None,
        "pick": result.learner,
        "gain": 100 * (got - unseen["RF"]),
        "crossed_gain": 100 * (unseen[crossed] - unseen["RF"]),
        "seconds": engine.spent + overhead,
        "crossed_seconds": known["seconds"].sum(),
        "unseen_rows": len(split.test),
        "covered": result.expected.low <= got <= result.expected.high,
        "optimism": 100 * (result.expected.value - got),
        "plain_optimism": 100 * (result.standings["score"].iloc[0] - got),
    }


def summary(races: pd.DataFrame) -> dict:
    def mean(values: pd.Series) -> str:
        return f"{values.mean():+.2f} ± {stats.t.ppf(0.975, len(values) - 1) * values.sem():.2f}"

    large = races[races["unseen_rows"] >= 1000]
    return {
        "families": len(races),
        "gain of the race": mean(races["gain"]),
        "better, worse than RF": f"{(races['gain'] > 0).sum()}, {(races['gain'] < 0).sum()}",
        "gain of cross-validating all": mean(races["crossed_gain"]),
        "share of its CPU time": f"{races['seconds'].sum() / races['crossed_seconds'].sum():.0%}",
        "on the median problem": f"{(races['seconds'] / races['crossed_seconds']).median():.0%}",
        "interval holds the unseen score": f"{races['covered'].sum()} of {len(races)}",
        "with 1,000 unseen rows": f"{large['covered'].sum()} of {len(large)}",
        "optimism of the expected score": mean(races["optimism"]),
        "of the pick's own score": mean(races["plain_optimism"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that holds ucipp/")
    parser.add_argument("--out", type=Path, default=Path("results/race"), help="for the fits and tables")
    parser.add_argument("--tune", action="store_true", help="also try other rules on the tuning families")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    every = sorted(problems(arguments.mirror), key=lambda problem: problem[0])
    halves = {"tuning": every[::2], "held out": every[1::2]}
    with Metered(arguments.out) as engine:
        scores = pd.concat(score_all(engine, *problem) for problem in every)
        scores.to_csv(arguments.out / "scores.csv", index=False)

        def races(half: str, rule: DropCriterion) -> pd.DataFrame:
            return pd.DataFrame(replay(engine, *problem[1:], scores, rule) for problem in halves[half])

        for rule in RULES if arguments.tune else ():
            found = summary(races("tuning", rule))
            print(rule, found["gain of the race"], found["share of its CPU time"], flush=True)
        tables = {half: races(half, DropCriterion()) for half in halves}
    tables["all"] = pd.concat(tables, names=["half", None]).reset_index("half")
    tables["all"].to_csv(arguments.out / "races.csv", index=False)
    tables["dependent rows"] = tables["all"].query("dependent")
    print(pd.DataFrame({half: summary(table) for half, table in tables.items()}).to_markdown())


if __name__ == "__main__":
    main()
