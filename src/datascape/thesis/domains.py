"""Chapter 4: where in the space of the measures each of three learners is best."""

from collections.abc import Mapping

import pandas as pd

from datascape.competence.domains import domain_accuracy, domain_tree, rank_differences
from datascape.competence.problems import Problems
from datascape.learners.tree_table import tree_table
from datascape.stats.significance import nemenyi_difference

# Each measure stands once, mostly beside one of another family.
PLANES = (("N1", "N2"), ("F1", "N3"), ("F1v", "N4"), ("F2", "L2"), ("F3", "L3"), ("F4", "T1"), ("T2", "L1"))
DRAWN_DEPTH = 4
_SUFFIXES = {"UCI": "", "Landscape": "-landscape"}


def _differences(problems: Problems, increasing: bool, alpha: float) -> pd.DataFrame:
    table = rank_differences(problems, increasing)
    for_one_set = nemenyi_difference(problems.accuracy.shape[1], 1, alpha)
    critical = for_one_set / table["sets"].astype(float) ** 0.5
    return table.assign(critical=critical, increasing=increasing).round(3)


def _best_learners(problems: Problems) -> pd.DataFrame:
    """Each problem on the planes, with its winner. `series` is the winner's place in the config."""
    measures = problems.traits[[name for plane in PLANES for name in plane]]
    order = {learner: position for position, learner in enumerate(problems.accuracy)}
    table = measures.map(lambda value: float(f"{value:.4g}")).assign(learner=problems.winners)
    return table.assign(series=table["learner"].map(order).astype("Int64")).reset_index()


def _accuracies(name: str, problems: Problems) -> pd.DataFrame:
    ordered = problems.accuracy.loc[problems.accuracy.mean(axis=1).round(9).sort_values(kind="stable").index]
    long = ordered.reset_index().melt("dataset", var_name="learner", value_name="accuracy")
    return long.round(4).assign(panel=name)


def _trees(collections: Mapping[str, Problems], position: int) -> pd.DataFrame:
    tables = []
    for name, problems in collections.items():
        if len(problems):
            learner = problems.accuracy.columns[position]
            tree = tree_table(domain_tree(problems, learner), DRAWN_DEPTH)
            tables.append(
                tree.assign(panel=f"{name}: where {learner} is best", learner=learner, series=position)
            )
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=["panel"])


def domain_tables(uci: Problems, landscape: Problems, alpha: float) -> dict[str, pd.DataFrame]:
    collections = {"UCI": uci, "Landscape": landscape}
    tables = {
        "fig-4-4": _trees(collections, 1),
        "fig-4-5": _trees(collections, 0),
        "fig-4-6": pd.concat(_accuracies(*entry) for entry in collections.items()),
        "table-4-1": pd.concat(
            domain_accuracy(problems).assign(panel=name) for name, problems in collections.items()
        ),
    }
    for name, problems in collections.items():
        tables[f"fig-4-1{_SUFFIXES[name]}"] = _differences(problems, True, alpha)
        tables[f"fig-4-2{_SUFFIXES[name]}"] = _differences(problems, False, alpha)
        tables[f"fig-4-3{_SUFFIXES[name]}"] = _best_learners(problems)
    return tables
