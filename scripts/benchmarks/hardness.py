"""How well `datascape.hardness` finds flipped labels on ucipp, beside its peers: scripts/benchmark hardness

Finished problems are kept in --cache; delete it after changing the method.
"""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from scipy.stats import wilcoxon
from sklearn.metrics import average_precision_score, roc_auc_score
from tqdm import tqdm

import datascape
from datascape._utils.files import atomic_write
from datascape._utils.streams import stream
from datascape.datasets.structure import with_structure
from datascape.evaluation.engine import Engine
from datascape.evaluation.label_noise import own
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.skew import skew
from datascape.learners.registry import MODERN
from datascape.toolkit.hard_rows import out_of_fold

# The families alternate by name. The method was settled on the first part before the second was run.
PARTS = {"choose": slice(0, None, 2), "judge": slice(1, None, 2)}
MOST_ROWS = 1000
NOISES = {"none": 0, "3%": 0.03, "10%": 0.1, "shuffled": 0}
# Classes overlap if the learners' own predictions miss this share of the labels before any is flipped.
OVERLAP = 0.2


def scored_rows(source: datascape.Dataset, noise: str) -> pd.DataFrame:
    """For each row whether it was flipped, each method's score (high is wrong), and each method's flag."""
    random, clean = (
        stream(0, "flips", source.name, noise),
        Protocol().capped(with_structure(source), MOST_ROWS, 0),
    )
    labels, names = pd.factorize(clean.y)
    flipped = random.permutation(len(labels)) < round(NOISES[noise] * len(labels))
    labels = np.where(flipped, labels + random.integers(1, len(names), len(labels)), labels) % len(names)
    labels = random.permutation(labels) if noise == "shuffled" else labels
    noisy = replace(clean, y=pd.Series(labels, dtype="category"))
    ours = datascape.hardness(noisy, threads=1)
    table = pd.DataFrame(
        {"flipped": flipped, "flag: suspect": ours["suspect"], "score: hardness": ours["hardness"]}
    )
    table = table.assign(missed=ours["predicted"] != ours["class"], skewed=bool(skew(clean)))
    if not flipped.any():
        return table
    labels, shuffled = noisy.y.array.codes.astype(int), replace(noisy, groups=None, time=None)
    forest = leaky = out_of_fold(Engine(0), noisy, [MODERN["RF"]], 0)[0]
    if noisy.groups is not None or noisy.time is not None:
        leaky = out_of_fold(Engine(0), shuffled, [MODERN["RF"]], 0)[0]
    table["score: a forest's confidence"] = 1 - own(forest, labels)
    table["score: the forest's on shuffled folds"] = 1 - own(leaky, labels)
    table["flag: cleanlab on the forest"] = find_label_issues(labels, forest, n_jobs=1)
    return table.join(ours[["kDN", "N1", "N2", "LSC", "CL"]].add_prefix("score: "))


def ranking(tables: list[pd.DataFrame]) -> pd.DataFrame:
    def each(metric, column: str) -> np.ndarray:
        return np.array([metric(table["flipped"], table[column]) for table in tables])

    ours, rows = each(roc_auc_score, "score: hardness"), {}
    for column in tables[0].filter(like="score: "):
        theirs = each(roc_auc_score, column)
        rows[column[7:]] = {
            "ROC AUC": theirs.mean(),
            "average precision": each(average_precision_score, column).mean(),
            "hardness leads": (ours > theirs).sum(),
            "trails": (ours < theirs).sum(),
            "Wilcoxon's p": wilcoxon(ours, theirs).pvalue if any(ours != theirs) else np.nan,
        }
    return pd.DataFrame(rows).T


def flags(kinds: dict[str, list[pd.DataFrame]]) -> pd.DataFrame:
    """Precision and recall are of all the families' rows together."""
    rows = {}
    for kind, tables in kinds.items():
        every = pd.concat(tables)
        for column in every.filter(like="flag: "):
            hits, flagged = (every["flipped"] & every[column]).sum(), every[column].sum()
            rows[f"{column[6:]}, {kind}"] = {
                "families": len(tables),
                "flags": flagged,
                "precision": hits / flagged if flagged else np.nan,
                "recall": hits / every["flipped"].sum(),
            }
    return pd.DataFrame(rows).T


def report(results: dict[str, list[pd.DataFrame]]) -> None:
    kinds = {
        "all": [True] * len(results["none"]),
        "skewed": [table["skewed"].iloc[0] for table in results["none"]],
        "overlapping": [table["missed"].mean() >= OVERLAP for table in results["none"]],
    }
    for noise, tables in results.items():
        if NOISES[noise]:
            chosen = {
                kind: [table for table, it in zip(tables, kinds[kind], strict=True) if it] for kind in kinds
            }
            print(f"\n{noise} of the labels flipped")
            for table in (ranking(tables), flags(chosen)):
                print(f"\n{table.to_markdown(floatfmt='.4g')}")
        else:
            shares = [table["flag: suspect"].mean() for table in tables]
            print(f"\nNoise {noise}: {np.mean(shares):.2%} of rows are suspect, at most {max(shares):.1%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="judge")
    parser.add_argument("--mirror", help="a folder or URL that holds ucipp/NAME.arff")
    parser.add_argument("--cache", type=Path, default=Path("results/.benchmarks/hardness"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    ucipp, results = datascape.collection("ucipp", mirror=arguments.mirror), {noise: [] for noise in NOISES}
    for name in tqdm(sorted(ucipp.names, key=ucipp.families.get)[PARTS[arguments.part]], disable=None):
        for noise, tables in results.items():
            if not (path := arguments.cache / f"{name} {noise}.parquet").exists():
                with atomic_write(path) as scratch:
                    scored_rows(ucipp[name], noise).to_parquet(scratch)
            tables.append(pd.read_parquet(path))
    report(results)


if __name__ == "__main__":
    main()
