"""How often `audit` takes unrelated tables for the same rows, and how many real copies it finds."""

import argparse
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

import datascape
from datascape.toolkit.duplicates import Rows, same_rows

NEAR_COPIES = "bpa/liv briv1/briv2 col/hrs seg/statlog-sgm shs/shu spect/spectf wav21/wav40 win/wne"


def part(dataset: datascape.Dataset, share: float) -> Rows:
    """A random share of the rows, with the columns shuffled and renamed."""
    random = np.random.default_rng(0)
    some = dataset.take(random.permutation(len(dataset))[: round(share * len(dataset))])
    X = some.X.iloc[:, random.permutation(some.X.shape[1])]
    return Rows.of(replace(some, X=X.set_axis(range(X.shape[1]), axis=1)))


def cases(mirror: str | None, draw: int) -> Iterator[tuple[str, Rows, Rows]]:
    designed, real = (datascape.collection(name, mirror=mirror) for name in ("designed", "ucipp"))
    drawn = []
    for collection in designed, real:
        for problem in collection:
            rows = Rows.of(dataset := problem.recipe.sample(None, draw) if problem.recipe else problem)
            yield f"Copies: half of a problem of {collection.name}", rows, part(dataset, 0.5)
            if dataset.recipe:
                drawn.append(rows)
                again = Rows.of(dataset.recipe.sample(None, draw + 1))
                yield "Unrelated: two draws of one recipe", rows, again
    for pair in combinations(drawn, 2):
        yield "Unrelated: two problems of designed", *pair
    dcol = datascape.collection("dcol", mirror=mirror, everything=True)
    files = {name.removesuffix(".2c0"): name for name in dcol.names}
    for names in NEAR_COPIES.split():
        first, second = (Rows.of(dcol[files[name]]) for name in names.split("/"))
        yield "Copies: the near copies of dcol", first, second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that replaces the collections' hosts")
    parser.add_argument("--draw", type=int, default=0, help="the seed of the recipes' rows")
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    pairs: Counter[str] = Counter()
    joined: Counter[str] = Counter()
    for kind, first, second in cases(**vars(parser.parse_args())):
        pairs[kind] += 1
        joined[kind] += same_rows(first, second)
    print("| Kind | Pairs | Taken for the same rows |\n|---|--:|--:|")
    for kind in sorted(pairs):
        print(f"| {kind} | {pairs[kind]:,} | {joined[kind]} |")


if __name__ == "__main__":
    main()
