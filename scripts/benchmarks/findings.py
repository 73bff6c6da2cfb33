"""Whether `profile` finds planted faults, and stays quiet without them: scripts/benchmark findings

Faults are planted in at most 1,000 shuffled rows of each of the atlas's problems. One counts as found if a
finding of its kind names its column; wrong labels, if most of the listed rows were changed. A problem that
has a kind of fault already is not counted for it. Finished parts are kept in --cache.
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from math import inf
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier
from tqdm import tqdm

import datascape
from datascape._utils.files import write_text
from datascape._utils.streams import stream
from datascape.datasets.structure import with_structure
from datascape.evaluation import checks
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.io.dataset import Dataset, Finding, as_dataset
from datascape.measures.instances import instance_measures
from datascape.toolkit.profiling.drift import column_drift, read_later
from datascape.toolkit.profiling.rows import scored_rows

ROWS, FLIPPED = 1000, 0.1
# The families alternate by name. The manual says which rules were revised after a run on the second part.
PARTS = {"choose": slice(0, None, 2), "judge": slice(1, None, 2), "all": slice(None)}


def examined(X: pd.DataFrame, y: pd.Series) -> list:
    return checks.findings(with_structure(as_dataset(X.reset_index(drop=True), y.reset_index(drop=True))))


def shuffled(source: Dataset) -> Dataset:
    rows = Protocol().sample(source, ROWS, 0)
    return source.take(stream(0, "rows", source.name).permutation(rows))


def shifted(column: pd.Series, by: np.ndarray, random: np.random.Generator) -> pd.Series:
    """By so many standard deviations. Of categories, 40% of that share turn into the rarest."""
    if column.dtype == "category":
        return column.mask(random.random(len(column)) < 0.4 * by, column.value_counts().index[-1])
    return column + by * column.std()


def planted(data: Dataset, random: np.random.Generator) -> Iterator[tuple]:
    """A fault's name, its kind of finding, the column to name, and the table."""
    X, y, count = data.X, data.y, len(data)
    codes, noise = pd.factorize(y)[0], random.normal(size=count)
    marked = (y == y.value_counts().index[1]).to_numpy()
    blurred = np.where(random.random(count) < 0.02, random.permutation(codes), codes) + noise / 10
    columns = {
        "leak: the class in other words": [f"code {code}" for code in codes],
        "leak: a number, random in 2% of the rows": blurred,
        "leak: missing for one class": np.where(marked, np.nan, noise),
        "leak: filled in for 80% of a class, 1% of the rest": np.where(
            random.random(count) < np.where(marked, 0.8, 0.01), noise, np.nan
        ),
        "identifier: a serial number": 70_000 + random.permutation(count),
        "identifier: text": [f"k{number:x}" for number in random.integers(2**40, size=count)],
    }
    for name, values in columns.items():
        yield name, name.partition(":")[0], "v0", X.assign(v0=values), y

    rows = random.permutation([*range(count), *random.integers(count, size=count // 10)])
    where = "repeat anyway" if X.duplicated().mean() > 0.01 else "differ"
    yield f"duplicates: a tenth more, of rows that {where}", "duplicates", None, X.iloc[rows], y.iloc[rows]

    units = random.permutation(np.repeat(np.arange(min(count, ROWS // 4)), 4))
    visits = X.iloc[units].reset_index(drop=True)
    for name, column in visits.items():
        other = column.mask(random.random(len(units)) < 0.1, column.sample(frac=1, random_state=random).array)
        nominal = column.dtype == "category"
        visits[name] = other if nominal else shifted(column, random.normal(0, 0.2, len(units)), random)
    for name in ("patient", "v0"):
        table = visits.assign(**{name: random.permutation(count)[units]})
        yield f"groups: four visits, in a column {name!r}", "groups", name, table, y.iloc[units]

    time, moving = random.random(count), X.copy()
    for name in random.permutation(X.columns)[: -(-X.shape[1] // 3)]:
        moving[name] = shifted(X[name], 2 * time, random)
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta((1000 * time).round(), "D")
    yield "time: a third of the columns drift along a date", "time", "v0", moving.assign(v0=dates), y

    kept = ~marked | (np.cumsum(marked) <= max(y.value_counts().max() // 5, 5))
    yield "imbalance: a class cut to a fifth of the largest", "imbalance", None, X[kept], y[kept]


def tables(source: Dataset) -> dict:
    """The checks that fit no learner. The untouched table has all its rows, in their order."""
    data, found = shuffled(source), {}
    before = {finding.kind for finding in examined(data.X, data.y)}
    for name, kind, column, X, y in planted(data, stream(0, "faults", source.name)):
        if column or kind not in before:
            raised = [each for each in examined(X, y) if each.kind == kind]
            found[name] = any(column is None or column in each.columns for each in raised)
    untouched = examined(pd.concat([source.X, source.spare], axis=1), source.y)
    return {"found": found, "raised": [(each.kind, each.message, holds(each, source)) for each in untouched]}


def holds(finding: Finding, source: Dataset) -> bool:
    """A second look, by other means: the catalogue's record, counts, or a small tree on the one column."""
    if finding.kind in ("groups", "time", "duplicates"):
        return not source.independent
    if finding.kind == "imbalance":
        largest, smallest = source.y.value_counts()[list(finding.classes)]
        return bool(largest >= 3 * smallest)
    if finding.kind not in ("leak", "predictor"):
        return all(name not in source.X for name in finding.columns)
    y = source.y == finding.classes[0] if finding.classes else source.y
    tree = DecisionTreeClassifier(max_leaf_nodes=4 * y.nunique(), class_weight="balanced", random_state=0)
    folds, table = (
        StratifiedKFold(3, shuffle=True, random_state=0),
        pd.concat([source.X, source.spare], axis=1),
    )
    least = 0.7 if finding.classes else 0.85
    return all(
        cross_val_score(tree, pd.get_dummies(table[[name]]), y, cv=folds, scoring="balanced_accuracy").mean()
        >= least
        for name in finding.columns
    )


def labels(source: Dataset) -> dict:
    """The positions of the suspects with and without flips, and how their five nearest rows are labelled."""
    clean, random = Protocol().capped(source, ROWS, 0), stream(0, "flips", source.name)
    codes, names = pd.factorize(clean.y)
    flipped = random.permutation(len(codes)) < FLIPPED * len(codes)
    codes = np.where(flipped, codes + random.integers(1, len(names), len(codes)), codes) % len(names)
    noisy = Dataset(clean.X, pd.Series(codes, dtype="category"), groups=clean.groups, time=clean.time)
    index = pd.RangeIndex(len(codes))
    before, after = (scored_rows(Engine(0), each, index, (ROWS, ROWS), 0, inf) for each in (clean, noisy))
    quiet, loud = before.suspects.index, after.suspects.index
    others = np.asarray(instance_measures(clean, 1, None)["kDN"])[quiet]
    return {
        "quiet": quiet.tolist(),
        "others": others.tolist(),
        "loud": flipped[loud].tolist(),
        "overlap": bool(before.classes_overlap),
        "hardest": flipped[after.table["hardness"].nlargest(len(codes) // 50).index].mean(),
    }


def label_findings(source: Dataset, record: dict) -> dict:
    clean = Protocol().capped(source, ROWS, 0)
    quiet = checks.wrong_labels(clean, np.array(record["quiet"], int))
    loud = checks.wrong_labels(clean, np.arange(len(record["loud"])))
    where = "overlapping" if record["overlap"] else "distinct"
    found = {f"labels: a tenth changed, in {where} classes": bool(loud) and np.mean(record["loud"]) > 0.5}
    found["labels: the ceiling, if the hardest 2% were always listed"] = record["hardest"] > 0.5
    outvoted = quiet and np.mean(np.array(record["others"]) > 0.5) >= 0.8
    return {
        "found": {} if quiet else found,
        "raised": [(each.kind, each.message, outvoted) for each in quiet],
    }


def halves(source: Dataset) -> dict:
    """Random halves, of which the second has one column shifted, or none."""
    data, random = shuffled(source), stream(0, "drift", source.name)
    earlier, later = (data.take(np.arange(start, len(data), 2)) for start in (0, 1))
    earlier = Dataset(earlier.X, earlier.y)
    name = random.choice(data.X.columns[data.X.nunique() > 1])
    moved = later.X.assign(**{name: shifted(later.X[name], np.ones(len(later)), random)})
    loud, quiet = (
        column_drift(earlier, read_later(X, earlier), ROWS, 0, inf).values["findings"]
        for X in (moved, later.X)
    )
    found = {"drift: a column moves by a standard deviation": any(name in each.columns for each in loud)}
    return {"found": found, "raised": [(each.kind, each.message, False) for each in quiet]}


def report(results: dict[str, list[dict]]) -> None:
    found = pd.DataFrame(
        [{k: v for part in parts for k, v in part["found"].items()} for parts in results.values()]
    )
    print(
        pd.DataFrame({"planted": found.count(), "found": found.astype(float).mean()})
        .sort_index()
        .to_markdown(floatfmt=".3g")
    )
    raised = pd.DataFrame(
        [(name, *each) for name, parts in results.items() for part in parts for each in part["raised"]],
        columns=["problem", "kind", "message", "holds"],
    )
    doubted = raised[~raised["holds"].astype(bool)]
    counts = {"raise it": raised, "unconfirmed": doubted}
    counts = {name: table.groupby("kind")["problem"].nunique() for name, table in counts.items()}
    print(f"\nOf {len(results)} untouched problems:\n\n{pd.DataFrame(counts).fillna(0).to_markdown()}")
    print(f"\n{doubted['problem'].nunique()} raise a finding that the second look does not confirm:")
    for row in doubted.itertuples():
        print(f"  {row.problem}: {row.message}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="judge")
    parser.add_argument("--only", nargs="+", default=["tables", "labels", "halves"])
    parser.add_argument("--mirror", help="a folder or URL that holds the atlas's files")
    parser.add_argument("--cache", type=Path, default=Path("results/.benchmarks/findings"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    atlas, results = datascape.collection("atlas", mirror=arguments.mirror), {}
    for name in tqdm(sorted(atlas.names, key=atlas.families.get)[PARTS[arguments.part]], disable=None):
        source, results[name] = atlas[name], []
        for study in (each for each in (tables, labels, halves) if each.__name__ in arguments.only):
            if not (path := arguments.cache / f"{study.__name__} {name}.json").exists():
                write_text(json.dumps(study(source)), path)
            record = json.loads(path.read_text())
            results[name].append(label_findings(source, record) if study is labels else record)
    report(results)


if __name__ == "__main__":
    main()
