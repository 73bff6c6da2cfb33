"""A fitted C4.5 tree as a table, which can be stored and drawn later."""

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from datascape._utils.errors import DatascapeError
from datascape.learners import _wording as wording
from datascape.learners.c45 import C45

COLUMNS = ("node", "parent", "branch", "test", "class", "coverage", "folded")


def tree_table(model: C45, max_depth: int | None = None) -> pd.DataFrame:
    """A row a node, in reading order. The root is node 0, and its own parent.

    `branch` is the outcome that leads to a node. An inner node has a `test`; a leaf has a `class` and a
    `coverage`, (training rows/errors). A subtree below `max_depth` is `folded` into a leaf.
    """
    if not isinstance(model, C45):
        raise DatascapeError(f"only a C45 has a tree to draw, not {type(model).__name__}")
    check_is_fitted(model)
    tree, schema = model.tree_, model.schema_
    numbers: dict[int, int] = {}
    rows = []
    for node, parent, depth in tree.walk():
        if node and max_depth is not None and depth > max_depth:
            continue
        numbers[node] = len(numbers)
        folded = bool(tree.width[node]) and max_depth is not None and depth >= max_depth
        row: dict[str, object] = {"node": numbers[node], "parent": numbers[parent], "folded": folded}
        if node:
            test = tree.attribute[parent], tree.threshold[parent], node - tree.first[parent]
            row["branch"] = wording.outcome(schema, *test, for_figure=True)
        if tree.width[node] and not folded:
            row["test"] = schema.names[tree.attribute[node]]
        else:
            winner = wording.majority(tree.counts[node if tree.counts[node].any() else parent])
            row |= {"class": str(model.classes_[winner]), "coverage": wording.coverage(tree.counts[node])}
        rows.append(row)
    return pd.DataFrame(rows, columns=list(COLUMNS))
