"""`datascape.generate`: data sets of a chosen complexity, from any seed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.generation.folder import write_sets
from datascape.generation.goals import Constraints, Goal
from datascape.generation.search import Budget, offer, search
from datascape.generation.space import SearchSpace
from datascape.generation.store import rebuild
from datascape.io.dataset import Dataset
from datascape.measures.registry import THESIS_MEASURES, parse_names
from datascape.reports.blocks import Section, Table
from datascape.reports.report import Report
from datascape.toolkit.loading import load
from datascape.toolkit.measuring import measure, without_units

Source = Dataset | str | Path | tuple[Any, Any]
Names = str | Iterable[str]


@dataclass(frozen=True, eq=False, repr=False)
class Generated(Report):
    """Evolved data sets, best first. `index` has their sizes, measures and widest misses (`gap`)."""

    index: pd.DataFrame
    datasets: list[Dataset]

    def __len__(self) -> int:
        return len(self.datasets)

    def __iter__(self) -> Iterator[Dataset]:
        return iter(self.datasets)

    def __getitem__(self, position: int) -> Dataset:
        return self.datasets[position]

    def sections(self) -> list[Section]:
        formats = {"file": "", "rows": ",d"}
        columns = {
            name: (name, formats.get(name, ".3f")) for name in self.index.columns.drop(["id", "pareto"])
        }
        return [Section("", Table(self.index, columns, "index"))]

    def save(self, folder: str | Path, overwrite: bool = False) -> pd.DataFrame:
        """Write a file for each set and `index.csv`, which is also returned."""
        return write_sets(Path(folder), self.datasets, self.index, overwrite)


def wanted_values(want: Mapping[str, float]) -> dict[str, float]:
    """By each measure's proper name."""
    wanted: dict[str, float] = {}
    for names, value in want.items():
        try:
            number = float(value)
        except (TypeError, ValueError):
            raise DatascapeError(f"the wanted value of {names} must be a number, not {value!r}") from None
        wanted |= dict.fromkeys(parse_names(names), number)
    return wanted


def _directions(minimise: Names, maximise: Names) -> dict[str, bool]:
    lows, highs = (parse_names(names) if names else () for names in (minimise, maximise))
    if both := [name for name in lows if name in highs]:
        raise DatascapeError(f"{both[0]} cannot be both minimised and maximised")
    return dict.fromkeys(lows, False) | dict.fromkeys(highs, True)


def _constraints(seed: Dataset, min_rows: int | None, min_minority: float | None) -> Constraints:
    """The landscape's limits, eased where the seed is too small or too uneven for them."""
    usual = Constraints()
    sizes = seed.y.value_counts()
    share = sizes[sizes > 0].min() / len(seed)
    if min_minority is not None and not 0 <= min_minority <= 0.5:
        raise DatascapeError(f"the minority's least share must lie between 0 and 0.5, not {min_minority}")
    return Constraints(
        min(usual.min_rows, len(seed) // 2) if min_rows is None else min_rows,
        min(usual.min_minority, share * 2 / 3) if min_minority is None else min_minority,
    )


def _model(like: Source, seed: Dataset) -> Dataset:
    """The columns that are the seed's groups or time are no attributes here either."""
    model = load(like)
    names = [name for each in seed.findings if each.kind in ("groups", "time") for name in each.columns]
    return replace(model, X=model.X.drop(columns=names, errors="ignore"))


def _on_target(sets: pd.DataFrame, goal: Goal) -> pd.DataFrame:
    """The sets that hit the wanted values, or else all of them with a warning."""
    misses = goal.misses(sets[list(goal.measures)].to_numpy())
    sets = sets.assign(gap=misses.max(axis=1))
    if (hit := sets["gap"] <= goal.tolerance).any():
        return sets[hit].reset_index(drop=True)
    nearest = ", ".join(
        f"{name} = {sets[name].iloc[0]:.4g} for {wanted:.4g} (off by {miss:.3g})"
        for (name, wanted), miss in zip(goal.wanted.items(), misses[0], strict=True)
        if miss > goal.tolerance
    )
    warn(f"no set came within {goal.tolerance:g} of every wanted value; the nearest has {nearest}")
    return sets


def generate(
    seed: Source,
    *,
    minimise: Names = (),
    maximise: Names = (),
    want: Mapping[str, float] | None = None,
    like: Source | None = None,
    count: int = 10,
    min_rows: int | None = None,
    min_minority: float | None = None,
    tolerance: float = 0.01,
    relabel: bool = False,
    operators: str = "guided",
    population: int = 134,
    generations: int = 50,
    scaling: str = "range",
    nominal: str = "overlap",
    missing: str | None = None,
    C: float | None = None,
    preset: str | None = None,
    random_state: int = 0,
) -> Generated:
    """Evolve up to `count` data sets from `seed`: a built-in name, a file, a `Dataset` or `(X, y)`.

    `minimise` and `maximise` name measures to push; several give a trade-off, its extremes first. `want`
    gives values to hit within `tolerance`, and outranks them. `like` wants every measure of another data set
    that nothing else names. If no set hits them, the nearest come back with a warning. "Nearest" is by root
    mean square, with F1, F1v and T2 as log(1 + x) / 5, so that they do not drown the others.
    `min_rows` is by default 150, or half the seed if less, and `min_minority` 0.2, or two thirds of the
    seed's share if less. `relabel` keeps all rows and flips classes, of which there must be two.
    `random_state` steers the search alone: the measures in the index are those that `measure` gives each set
    with the same `scaling`, `nominal`, `missing`, `C` and `preset`.
    """
    require_count("count", count)
    require_count("generations", generations)
    require_count("population", population, least=4)
    require_count("random_state", random_state, least=0)
    if min_rows is not None:
        require_count("min_rows", min_rows)
    if max(population, count) > 10_000:
        raise DatascapeError("population and count may be at most 10,000")
    measuring: dict[str, Any] = {"scaling": scaling, "nominal": nominal, "missing": missing, "C": C}
    measuring["preset"] = preset
    dataset = load(seed) if preset else without_units(load(seed))
    encoding = "labelling" if relabel else "selection"
    space = SearchSpace(dataset, _constraints(dataset, min_rows, min_minority), encoding, measuring)
    directions = _directions(minimise, maximise)
    profile = pd.Series() if like is None else measure(_model(like, dataset), **measuring).dropna()
    wanted = profile.drop(list(directions), errors="ignore").to_dict() | wanted_values(want or {})
    goal = Goal(directions, wanted, tolerance)
    with tqdm(total=generations, desc="generations", disable=None, leave=False, delay=1) as bar:
        outcome = search(
            space, goal, Budget(max(population, count), generations), random_state, operators, bar.update
        )
    if not len(outcome.genomes):
        raise DatascapeError(
            f"{dataset.name}: no set was found within the limits with {', '.join(goal.measures)} defined"
        )
    listed = parse_names([*THESIS_MEASURES, *goal.measures])
    sets = offer(space, outcome._replace(genomes=outcome.genomes[:count]), measures=listed)
    sets = _on_target(sets, goal) if wanted else sets
    datasets = [rebuild(space.seed, *each) for each in sets[["id", "mask", "labels"]].to_numpy()]
    return Generated(sets.filter(["id", "rows", "minority", *listed, "gap", "pareto"]), datasets)
