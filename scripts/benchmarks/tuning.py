"""Whether tuning beats a learner's defaults on held-out rows, and finds nothing in shuffled labels.

Each packaged problem is cut to a sample and cross-validated, with tuning inside each training fold. The
problems come from as many families, so an interval is Student's over problems. Tuning passes if the interval
of its gain lies above 0, and if on shuffled labels that of its balanced accuracy holds 50%.
"""

import argparse
import warnings
from dataclasses import replace

import pandas as pd
from launch import launch
from scipy import stats

import datascape
from datascape import Dataset
from datascape._utils.checks import name_list
from datascape._utils.streams import stream
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import score_learners
from datascape.learners.naming import specify_all, tuned_all

PROTOCOL = Protocol(folds=5)


def shuffled(dataset: Dataset) -> Dataset:
    order = stream(0, "shuffled labels", dataset.name).permutation(len(dataset))
    return replace(dataset, y=dataset.y.iloc[order].reset_index(drop=True))


def interval(values: pd.Series) -> str:
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    return f"{values.mean():.2f} ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", default="Logistic,kNN,RBFSVM,CART")
    parser.add_argument("--tune", type=int, default=10, help="the number of candidates")
    parser.add_argument("--rows", type=int, default=500, help="the most rows of a problem")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--store", help="a folder that keeps the fits, so that a run can be resumed")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    problems = [PROTOCOL.capped(each, arguments.rows, 0) for each in datascape.collection("packaged")]
    defaults = specify_all(name_list(arguments.learners))
    tuned = tuned_all(defaults, arguments.tune)
    with Engine(arguments.jobs, store=arguments.store, progress=True) as engine:
        before, after, chance = (
            100 * score_learners(engine, datasets, specs, PROTOCOL, metric).means(metric)
            for datasets, specs, metric in [
                (problems, defaults, "accuracy"),
                (problems, tuned, "accuracy"),
                (list(map(shuffled, problems)), tuned, "balanced_accuracy"),
            ]
        )
    for table in before, after, chance:
        table["Mean"] = table.mean(axis=1, skipna=False)

    print(f"{len(problems)} problems, {arguments.tune} candidates; percentages, with 95% intervals.\n")
    print("| Learner | Defaults | Gain by tuning | Wins/losses | Shuffled labels |\n|---|--:|--:|--:|--:|")
    for name, gains in (after - before).round(9).items():
        record = f"{(gains > 0).sum()}/{(gains < 0).sum()}"
        cells = [name, f"{before[name].mean():.2f}", interval(gains), record, interval(chance[name])]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    launch(main)
