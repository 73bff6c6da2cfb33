"""The result of `design`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from datascape.evaluation.scorers import Metric
from datascape.generation.folder import RECIPE_FILE, write_indexed
from datascape.generation.recipes.objectives import TEST_ROWS
from datascape.generation.recipes.recipe import Recipe
from datascape.io.dataset import Dataset
from datascape.reports.blocks import Picture, Section, Table
from datascape.reports.report import Report
from datascape.reports.text import and_list, counted
from datascape.toolkit.common import saved

if TYPE_CHECKING:
    from matplotlib.figure import Figure

USUAL_ROWS = 500
_BOUNDARIES = {
    "linear": "linear",
    "clustered": "clustered",
    "rules": "rule-like",
    "smooth": "smooth",
    "interacting": "interacting",
}
# A boundary that decides fewer rows, as a share of those outside the largest class, is not worth a word.
_SLIGHT = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class Design(Report, Sequence[Recipe]):
    """A sequence of recipes. `print` it for a report.

    wishes: a row for each recipe and objective (`wish`: a measure, or "lead"): what was `wanted`; the
        `mean`, its 95% interval and the `sd` over draws that the search never saw; whether it is `met`; and
        what the search itself had `claimed`.
    accuracies: by recipe and fresh draw, the `metric` of the favoured learner and its rival; or None.
    majority: the majority rule's score on the same draws.
    like: the data set of which the recipes are twins, if any.
    """

    recipes: list[Recipe]
    wishes: pd.DataFrame
    accuracies: pd.DataFrame | None = None
    majority: pd.Series | None = None
    metric: Metric = Metric("accuracy")
    like: Dataset | None = None

    def __len__(self) -> int:
        return len(self.recipes)

    def __getitem__(self, position: Any) -> Any:
        return self.recipes[position]

    @property
    def table(self) -> pd.DataFrame:
        """By recipe: its shape, its Bayes error, the mean of each objective, and whether all are `met`."""
        shapes = [(each.rows, each.attributes, len(each.classes), each.bayes_error) for each in self]
        names = pd.Index([each.name for each in self], name="recipe")
        means = self.wishes.pivot(index="recipe", columns="wish", values="mean")[self.wishes["wish"].unique()]
        table = pd.DataFrame(shapes, names, ["rows", "attributes", "classes", "bayes_error"])
        return table.join(means).assign(met=self.wishes.groupby("recipe")["met"].all())

    @property
    def beats_majority(self) -> pd.Series:
        """By recipe, whether the favoured learner's mean score is better than the majority rule's."""
        if self.accuracies is None:
            return pd.Series()
        lead = (self.accuracies.iloc[:, 0] - self.majority).groupby("recipe").mean()
        return lead < 0 if self.metric.lower_is_better else lead > 0

    def plot(self, path: str | Path | None = None, position: int = 0) -> "Figure":
        """A draw from one recipe, what it is made of, and how it meets the objectives."""
        from datascape.plots.recipes import recipe_panels

        recipe, names = self[position], _BOUNDARIES
        figure = recipe_panels(
            recipe.sample(max(recipe.rows, USUAL_ROWS)),
            recipe.relevant,
            recipe.boundaries.reindex(list(names), fill_value=0).rename(names),
            self.wishes[self.wishes["recipe"] == recipe.name],
            None if self.accuracies is None else self.accuracies.loc[recipe.name],
            self.metric.name,
            self._levels(recipe),
        )
        return saved(figure, path)

    def _levels(self, recipe: Recipe) -> dict[str, float]:
        """The scores against which a learner's is read."""
        levels = {} if self.majority is None else {"Majority rule": self.majority[recipe.name].mean()}
        if self.metric.name == "accuracy":
            levels["The recipe's Bayes limit"] = 1 - recipe.bayes_error
        return levels

    def save(self, folder: str | Path, overwrite: bool = False) -> None:
        """Write each recipe as JSON with its picture, and `index.csv`."""
        writers: dict[str, Any] = {f"{recipe.name}.json": recipe.save for recipe in self}
        index = self.table.reset_index(drop=True)
        index.insert(0, "file", list(writers))
        writers |= {f"{recipe.name}.png": partial(self.plot, position=at) for at, recipe in enumerate(self)}
        write_indexed(Path(folder), index, writers, overwrite, RECIPE_FILE)

    def sections(self) -> list[Section]:
        values = {
            "recipes": [recipe.to_dict() for recipe in self],
            "descriptions": [self._description(recipe) for recipe in self],
            "wishes": self.wishes,
            "accuracies": []
            if self.accuracies is None
            else self.accuracies.assign(majority_rule=self.majority),
            "metric": self.metric.name,
        }
        findings = () if self.like is None else self.like.findings
        found = (f"In the original, {each.message}." for each in findings)
        return [*map(self._section, range(len(self))), Section("", *found, values=values)]

    def _section(self, position: int) -> Section:
        recipe = self[position]
        own = self.wishes[self.wishes["recipe"] == recipe.name].set_index("wish")
        own["verdict"] = own["met"].map({True: "met", False: "NOT MET"})
        columns = {
            "wish": ("Measure", ""),
            "wanted": ("Wanted", ".3f"),
            "mean": ("Mean of fresh draws", ".3f"),
            "sd": ("SD", ".3f"),
            "verdict": ("", ""),
        }
        return Section(
            recipe.name,
            self._description(recipe),
            Table(own[own.index != "lead"], columns),
            "" if self.accuracies is None else self._lead(recipe, self.accuracies.loc[recipe.name], own),
            Picture(recipe.name, partial(self.plot, position=position), "A draw, and what it is made of."),
        )

    def _description(self, recipe: Recipe) -> str:
        made, error = _described(recipe), f"{recipe.bayes_error:.1%}"
        if self.like is None:
            return f"{made} No classifier can err on fewer than {error} of fresh rows from this recipe."
        return (
            f"{made} The twin's Bayes error is {error}. All this holds of the twin alone, and is no limit "
            f"for {self.like.name}: another seed gives a twin with like measures and another Bayes error."
        )

    def _lead(self, recipe: Recipe, scores: pd.DataFrame, objectives: pd.DataFrame) -> str:
        lead, majority = objectives.loc["lead"], self._levels(recipe)["Majority rule"]
        first, second = (f"{name} {score:.3f}" for name, score in scores.mean().items())
        useless = "" if self.beats_majority[recipe.name] else ", but no better than the majority rule"
        return (
            f"By {self.metric.name.replace('_', ' ')} on {counted(len(scores), 'fresh draw')}, each with "
            f"{recipe.rows:,} rows to learn from and {TEST_ROWS:,} to test on: {first}, {second}, the "
            f"majority rule {majority:.3f}. That is a lead of {100 * lead['mean']:.1f} points (95% interval "
            f"{100 * lead['low']:.1f} to {100 * lead['high']:.1f}){useless}, so the objective of "
            f"{100 * lead['wanted']:.0f} is {'met' if lead['met'] else 'not met'}."
        )


def _described(recipe: Recipe) -> str:
    """What a recipe is made of, in a few sentences."""
    kinds = [f"{recipe.nominal} nominal"] * bool(recipe.nominal)
    kinds += [counted(recipe.counts, "count")] * bool(recipe.counts)
    relevant = {1: "only the first matters", recipe.attributes: "all matter"}
    said = [
        f"It has {recipe.rows:,} rows and {counted(recipe.attributes, 'attribute')}"
        + (f" ({', '.join(kinds)})" if kinds else "")
        + f", of which {relevant.get(recipe.relevant, f'the first {recipe.relevant} matter')}"
        + (", the first by far the most." if recipe.focus > 1.2 and recipe.relevant > 2 else "."),
        f"The largest of its {len(recipe.classes)} classes holds {max(recipe.class_shares):.0%} of the rows.",
    ]
    least = _SLIGHT * (1 - max(recipe.class_shares))
    deciding = [_BOUNDARIES[name] for name, share in recipe.boundaries.items() if share >= least]
    if deciding:
        main, *rest = deciding
        said.append(f"The boundary is {f'mainly {main}, and in part {and_list(rest)}' if rest else main}.")
    else:
        said.append("The attributes seldom change which class is likeliest.")
    properties = {
        f"{'strongly ' * (recipe.correlation > 0.7)}correlated": recipe.correlation > 0.3,
        f"{'heavily ' * (recipe.skew > 1.5)}skewed": recipe.skew > 0.5,
        f"missing in {recipe.gaps:.0%} of the cells": recipe.gaps >= 0.005,
    }
    if present := [each for each, holds in properties.items() if holds]:
        said.append(f"The attributes are {and_list(present)}.")
    if recipe.noise >= 0.005:
        said.append(f"{recipe.noise:.0%} of the rows get their class at random.")
    return " ".join(said)
