"""Which forecasts from a learning curve, and which bounds on the Bayes error, hold: scripts/benchmark curves

Each problem is raced on a quarter of its rows, and the pick is then scored with all of them. The rules, fixed
before the run: a forecast passes if it errs less than "more rows change nothing" on the atlas, by Wilcoxon's
test over families at 0.05; a bound passes if it holds on 90% of the recipes.
Finished problems are kept in --cache; delete it after changing the race.
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from tqdm import tqdm

import datascape
from datascape._utils.files import write_text
from datascape.datasets.structure import with_structure
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.race import Estimate, baselines, race
from datascape.evaluation.race_folds import RaceFolds
from datascape.evaluation.skew import default_metric

FEWEST_ROWS, MOST_ROWS, RECIPES = 400, 2000, 40
# Curves flatten, so the slope of their last points is damped. Both were set on the recipes.
POINTS, DAMPING = 3, 0.75
# The quick learners of the race.
LEARNERS = ("ExtraTrees", "Logistic", "RBFSVM", "NeuralNet")


def raced(dataset: datascape.Dataset) -> dict:
    whole = Protocol().capped(with_structure(dataset), MOST_ROWS, 0)
    quarter, metric = Protocol().capped(whole, len(whole) // 4, 0), default_metric(whole)
    learners = [spec for spec in baselines(metric != "accuracy") if spec.name in LEARNERS]
    small = race(Engine(0), quarter, learners, metric, thorough=True)
    full = RaceFolds(whole, [spec for spec in learners if spec.name == small.learner], metric, 0)
    for fold in range(len(full.splits)):
        full.fit(Engine(0), {full.candidates[0]: full.full}, fold, np.inf, np.inf)
    record = {
        "classes": quarter.y.nunique(),
        "metric": metric,
        "expected": small.expected,
        "majority": small.majority,
        "curve": list(small.curve.items()),
        "full": full.score(full.candidates[0]).value,
    }
    if recipe := dataset.recipe:
        chances = recipe.posterior(50_000, 1)
        weighed = chances if metric == "accuracy" else chances / chances.mean() / chances.shape[1]
        record |= {"bayes": recipe.bayes_error, "best": weighed.max(axis=1).mean()}
        record["N3"] = [datascape.measure(each, measures="N3").iloc[0] for each in (quarter, whole)]
    return record


def records(name: str, arguments: argparse.Namespace) -> list[dict]:
    """Of the first problem in each family."""
    problems, found = datascape.collection(name, mirror=arguments.mirror), []
    names = pd.Series(problems.families).drop_duplicates().index
    for each in tqdm(names[:: len(names) // RECIPES][:RECIPES] if problems.recipes else names, disable=None):
        if not (path := arguments.cache / f"{name} {each}.json").exists():
            dataset = problems.recipes[each].sample(MOST_ROWS) if problems.recipes else problems[each]
            write_text(json.dumps(raced(dataset) if len(dataset) >= FEWEST_ROWS else None), path)
        found.append(json.loads(path.read_text()))
    return list(filter(None, found))


def forecast(curve: pd.Series, expected: Estimate) -> Estimate:
    """The score with four times the rows, by a power law for the error. Its gain may be all wrong."""
    last = curve.tail(POINTS)
    slope = np.polyfit(np.log(last.index), np.log(1 - last + 1 / last.index[-1]), 1)[0]
    value = 1 - (1 - expected.value) * 4 ** (DAMPING * min(slope, 0))
    reach = np.hypot(value - expected.value, np.abs(np.subtract(expected, expected.value)).max())
    return Estimate(value, value - reach, value + reach)


def forecasts(found: list[dict]) -> None:
    full, now = np.array([(each["full"], each["expected"][0]) for each in found]).T
    ours, low, high = np.array(
        [forecast(pd.Series(dict(each["curve"])), Estimate(*each["expected"])) for each in found]
    ).T
    print(f"{len(found)} beat the majority rule. The forecast errs by {np.abs(ours - full).mean():.4f},")
    print(f"and its range holds in {((low <= full) & (full <= high)).mean():.0%}.")
    for name, other in (("no change", now), ("a tenth fewer errors", now + (1 - now) / 10)):
        p = wilcoxon(np.abs(ours - full), np.abs(other - full)).pvalue
        print(f"  {name!r} errs by {np.abs(other - full).mean():.4f}, p = {p:.2g}")
    print(f"The mean gain was {(full - now).mean():.4f}.")


def cover_hart(error: float, classes: int) -> float:
    """The least Bayes error at which the nearest neighbour would err so much, given endless rows."""
    most = 1 - 1 / classes
    return most * (1 - max(1 - error / most, 0) ** 0.5)


def bounds(found: list[dict]) -> None:
    def margins(each: dict) -> dict[str, float]:
        (_, low, high), least, classes = each["expected"], 1 - each["best"], each["classes"]
        return {
            "upper: the end of the winner's interval": 1 - low - least,
            "lower: Cover and Hart's, from N3": each["bayes"] - cover_hart(each["N3"][0], classes),
            "lower: the same with all the rows": each["bayes"] - cover_hart(each["N3"][1], classes),
            "lower: theirs from the winner's interval": least - cover_hart(1 - high, classes),
        }

    table = pd.DataFrame(map(margins, found))
    print(
        pd.DataFrame({"holds": (table >= 0).mean(), "median margin": table.median()}).to_markdown(
            floatfmt=".3g"
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", nargs="+", default=["designed", "atlas"])
    parser.add_argument("--mirror", help="a folder or URL that holds the atlas's files")
    parser.add_argument("--cache", type=Path, default=Path("results/.benchmarks/curves"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in arguments.on:
        found = records(name, arguments)
        print(f"\n{name}: {len(found)} families")
        forecasts([each for each in found if each["expected"][1] > each["majority"]])
        if "bayes" in found[0]:
            bounds(found)


if __name__ == "__main__":
    main()
