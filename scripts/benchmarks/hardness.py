"""How well `datascape.hardness` finds flipped labels on ucipp, beside its peers: scripts/benchmark hardness

Finished problems are kept in --cache; delete it after changing the method.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.classification import CleanLearning
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from scipy.stats import wilcoxon
from sklearn.metrics import average_precision_score, roc_auc_score
from tqdm import tqdm

import datascape
from datascape._utils.files import atomic_write
from datascape._utils.streams import stream
from datascape.evaluation.engine import Engine
from datascape.learners.folds import Fold
from datascape.learners.registry import MODERN
from datascape.learners.table import encode
from datascape.toolkit.hard_rows import out_of_fold

# The families alternate by name. The method was settled on the first part before the second was run.
PARTS = {"choose": slice(0, None, 2), "judge": slice(1, None, 2)}
MOST_ROWS, FLIPPED = 1000, 0.1


def scored_rows(source: datascape.Dataset) -> pd.DataFrame:
    """For each row whether it was flipped, each method's score (high is wrong), and each method's flag."""
    random = stream(0, "flips", source.name)
    clean = source.take(np.sort(random.permutation(len(source))[:MOST_ROWS]))
    table, rows = encode(clean), np.arange(len(clean))
    flipped = np.isin(rows, random.permutation(rows)[: round(FLIPPED * len(rows))])
    labels = table.classes.copy()
    labels[flipped] = (labels[flipped] + random.integers(1, table.n_classes, flipped.sum())) % table.n_classes
    noisy = datascape.Dataset(clean.X, pd.Series(labels, dtype="category"))

    ours, table = datascape.hardness(noisy), encode(noisy)
    forest, labels = out_of_fold(Engine(0), noisy, [MODERN["RF"]], 0), table.classes
    flagged = find_label_issues(labels, forest, n_jobs=1)
    default = CleanLearning(seed=0, find_label_issues_kwargs={"n_jobs": 1}).find_label_issues(
        Fold(table, rows, rows[:0]).matrices("standard")[0], labels
    )
    return pd.DataFrame(
        {
            "flipped": flipped,
            "score: hardness": ours["hardness"],
            "score: a forest's confidence": 1 - forest[rows, labels],
            "score: cleanlab on the forest, its issues first": flagged
            - get_label_quality_scores(labels, forest),
            "score: cleanlab on the forest, by margin": -get_label_quality_scores(
                labels, forest, method="normalized_margin"
            ),
            "score: cleanlab's CleanLearning": -default["label_quality"],
            **{f"score: {name}": ours[name] for name in ("kDN", "N1", "N2", "LSC", "CL")},
            "flag: suspect": ours["suspect"],
            "flag: cleanlab on the forest": flagged,
            "flag: cleanlab's CleanLearning": default["is_label_issue"],
            "suspect before the flips": datascape.hardness(clean)["suspect"],
        }
    )


def report(tables: list[pd.DataFrame]) -> None:
    def each(metric, column: str) -> np.ndarray:
        return np.array([metric(table["flipped"], table[column]) for table in tables])

    print(f"Means over {len(tables)} families.\n")
    print("| Ranking | ROC AUC | Average precision | Families where hardness leads | Wilcoxon's p |")
    print("|---|--:|--:|--:|--:|")
    ours = each(average_precision_score, "score: hardness")
    for column in tables[0].filter(like="score: "):
        theirs = each(average_precision_score, column)
        test = (
            f"{(ours > theirs).sum()} | {wilcoxon(ours, theirs).pvalue:.1g}" if any(ours != theirs) else " | "
        )
        print(f"| {column[7:]} | {each(roc_auc_score, column).mean():.3f} | {theirs.mean():.3f} | {test} |")
    print("\n| Flag | Precision | Recall | F1 |\n|---|--:|--:|--:|")
    for column in tables[0].filter(like="flag: "):
        hits, flags, flips = each(lambda truth, flag: (sum(truth & flag), sum(flag), sum(truth)), column).T
        precision, f1 = hits[flags > 0] / flags[flags > 0], 2 * hits / (flags + flips)
        print(f"| {column[6:]} | {precision.mean():.2f} | {np.mean(hits / flips):.2f} | {f1.mean():.2f} |")
    before = [table["suspect before the flips"].mean() for table in tables]
    print(f"\nSuspect before the flips: {np.mean(before):.1%} of the rows, and at most {max(before):.1%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="judge")
    parser.add_argument("--mirror", help="a folder or URL that holds ucipp/NAME.arff")
    parser.add_argument("--cache", type=Path, default=Path("results/.benchmarks/hardness"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    ucipp, tables = datascape.collection("ucipp", mirror=arguments.mirror), []
    for name in tqdm(sorted(ucipp.names, key=ucipp.families.get)[PARTS[arguments.part]], disable=None):
        if not (path := arguments.cache / f"{name}.parquet").exists():
            with atomic_write(path) as scratch:
                scored_rows(ucipp[name]).to_parquet(scratch)
        tables.append(pd.read_parquet(path))
    report(tables)


if __name__ == "__main__":
    main()
