"""Chapter 4: where in the space of the measures each of three learners is best."""

from collections.abc import Mapping

import pandas as pd

from datascape.learners.tree_table import tree_table
from datascape.reports.latex import latex_text
from datascape.stats.significance import nemenyi_difference
from datascape.thesis.competence.domains import domain_accuracy, domain_tree, rank_differences
from datascape.thesis.competence.leaders import BEST_LEARNER
from datascape.thesis.competence.problems import Problems
from datascape.thesis.typesetting import GAP, TOO_FEW, Float, percent, spaced

# Each measure stands once, mostly beside one of another family.
PLANES = (("N1", "N2"), ("F1", "N3"), ("F1v", "N4"), ("F2", "L2"), ("F3", "L3"), ("F4", "T1"), ("T2", "L1"))
DRAWN_DEPTH = 4


def problems(
    uci: pd.DataFrame, trio_scores: pd.DataFrame, landscape: pd.DataFrame, pool: pd.DataFrame, trio: list[str]
) -> dict[str, Problems]:
    return {
        "UCI": Problems.real(uci, trio_scores, trio),
        "Landscape": Problems.generated(landscape, pool, trio),
    }


def differences(problems: Mapping[str, Problems], alpha: float, on: str, increasing: bool) -> pd.DataFrame:
    table = rank_differences(problems[on], increasing)
    for_one_set = nemenyi_difference(problems[on].accuracy.shape[1], 1, alpha)
    critical = for_one_set / table["sets"].astype(float) ** 0.5
    return table.assign(critical=critical, increasing=increasing).round(3)


def best_learners(problems: Mapping[str, Problems], on: str) -> pd.DataFrame:
    """Each problem on the planes, with its winner. `series` is the winner's place in the config."""
    measures = problems[on].meta_features[[name for plane in PLANES for name in plane]]
    order = {learner: position for position, learner in enumerate(problems[on].accuracy)}
    table = measures.map(lambda value: float(f"{value:.4g}")).assign(learner=problems[on].winners)
    return table.assign(series=table["learner"].map(order).astype("Int64")).reset_index()


def accuracies(problems: Mapping[str, Problems]) -> pd.DataFrame:
    panels = []
    for name, own in problems.items():
        ordered = own.accuracy.loc[own.accuracy.mean(axis=1).round(9).sort_values(kind="stable").index]
        long = ordered.reset_index().melt("dataset", var_name="learner", value_name="accuracy")
        panels.append(long.round(4).assign(panel=name))
    return pd.concat(panels)


def trees(problems: Mapping[str, Problems], position: int) -> pd.DataFrame:
    tables = []
    for name, own in problems.items():
        if len(own):
            learner = own.accuracy.columns[position]
            tree = tree_table(domain_tree(own, learner), DRAWN_DEPTH)
            tables.append(
                tree.assign(panel=f"{name}: where {learner} is best", learner=learner, series=position)
            )
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=["panel"])


def learning(problems: Mapping[str, Problems]) -> pd.DataFrame:
    return pd.concat(domain_accuracy(own).assign(panel=name) for name, own in problems.items())


def learning_latex(table: pd.DataFrame) -> Float:
    if table.empty:
        return TOO_FEW
    rows = [
        [
            "" if repeated else row.panel,
            "Which is best?" if row.learner == BEST_LEARNER else f"Is {latex_text(row.learner)} best?",
            *(str(row.problems), GAP if row.learner == BEST_LEARNER else str(row.best_on), str(row.leaves)),
            *map(percent, (row.training, row.held_out, row.held_out_without_error_rates, row.baseline)),
        ]
        for row, repeated in zip(table.itertuples(), table["panel"].duplicated(), strict=True)
    ]
    header = [
        r"& & & & & & \multicolumn{3}{c}{Held out} \\",
        r"\cmidrule{7-9}",
        r" & Question & Problems & Yes & Leaves & Training & All measures & No error rates & Baseline \\",
    ]
    caption = (
        r"Accuracy (\%) of C4.5 trees that learn domains of competence from the measures. Each family of "
        "UCI, or seed of the landscape's S1, is held out in turn. The error rates are N1--N4, L2 and L3. The "
        "baseline gives the commonest answer of the training part; in the last question, which leaves ties "
        "out, that is the best single learner."
    )
    return Float(caption, "ll" + "r" * 7, header, spaced(rows, table["panel"]))
