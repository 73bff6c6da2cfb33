"""How near a test bed's mean ranks lie to those on the rest of the atlas: scripts/benchmark testbed

The judges are learners that took no part in the picking. Each fit is stored, so a run resumes.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import datascape
from datascape.evaluation.engine import Engine
from datascape.evaluation.validation import score_learners
from datascape.learners.registry import BUILT_IN, UNTUNED
from datascape.run.atlas import PROTOCOL, stored_atlas
from datascape.stats.foretelling import mean_interval
from datascape.toolkit.atlas.building import problems
from datascape.toolkit.atlas.testbeds import nearest

JUDGES = "C4.5 PART NB IB3 RT AdaBoost Bagging Centroid LDA MLP PolySVM Stump".split()  # noqa: SIM905
# Model-labelled: the atlas's problems that papers cite most from the UCI repository.
BEST_KNOWN = """
    iris wine breast-diagnostic breast-wisconsin cleveland pima german-credit bank-marketing glass ionosphere
    connectionist-mines-vs-rocks spambase wine-quality-red voting credit-approval hepatitis haberman
    statlog-vehicle-silhouettes segment yeast-4class
""".split()  # noqa: SIM905
DRAWS = 2000


def distance(ranks: pd.DataFrame, bed: list[str]) -> float:
    """The root mean square, over the learners, of the difference in mean rank."""
    inside = ranks.index.isin(bed)
    assert inside.sum() == len(bed)
    values = ranks.to_numpy()
    return float(np.sqrt(((values[inside].mean(axis=0) - values[~inside].mean(axis=0)) ** 2).mean()))


def likeness(on: str, size: int = 20) -> pd.DataFrame:
    """By family: how far the rivals' ranks on a problem lie from their means on picks from other families.

    The rivals take no part in `--like`, and are ranked on the folds that the measures never saw.
    """
    atlas, random, rows = stored_atlas(), np.random.default_rng(0), []
    family, pool = atlas.provenance["families"], datascape.collection(on).names
    for unseen, half in atlas.halves.set_index("dataset").groupby("unseen"):
        means = atlas.fits[atlas.fits["fold"] % 2 == unseen].pivot_table("accuracy", "dataset", "learner")
        ranks = means[list(UNTUNED)].round(12).rank(axis=1)
        for name in half.index:
            others = [each for each in pool if family[each] != family[name]]
            beds = {"like": [nearest(half.loc[[name]], half.drop(name), size, others)], "all": [others]}
            beds["random"] = [list(random.choice(others, size, replace=False)) for _ in range(20)]
            gaps = {
                kind: np.mean([np.std(ranks.loc[bed].mean() - ranks.loc[name]) for bed in some])
                for kind, some in beds.items()
            }
            rows.append({"family": family[name], **gaps})
    return pd.DataFrame(rows).groupby("family").mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that holds ucipp/")
    parser.add_argument("--out", type=Path, default=Path("results/testbed"), help="for the fits")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    for on in ("core", "atlas"):
        gaps = likeness(on)
        print(f"--like, from {on}:", gaps.mean().round(3).to_dict())
        for other in ("random", "all"):
            print(f"  nearer than {other} by", np.round(mean_interval(gaps[other] - gaps["like"]), 3))
    rivals = stored_atlas().scores.means("accuracy").round(12)
    with Engine(0, store=arguments.out) as engine:
        judges = [BUILT_IN[name] for name in JUDGES]
        judged = score_learners(engine, problems("atlas", arguments.mirror), judges, PROTOCOL)
    means = judged.filled("accuracy").round(12)
    among_rivals = {name: rivals[list(UNTUNED)].assign(new=means[name]).rank(axis=1)["new"] for name in means}
    views = {"each other": means.rank(axis=1), "the rivals": pd.DataFrame(among_rivals)}
    random, rows = np.random.default_rng(0), {}
    for size in (10, 20, 30):
        beds = {f"testbed from {on}": [datascape.testbed(size, on=on).names] for on in ("core", "atlas")}
        beds |= {"best-known UCI": [BEST_KNOWN]} if size == len(BEST_KNOWN) else {}
        for times in (1, 2):
            draws = [list(random.choice(means.index, times * size, replace=False)) for _ in range(DRAWS)]
            beds[f"random, {times * size} problems"] = draws
        for among, ranks in views.items():
            found = {name: np.array([distance(ranks, bed) for bed in some]) for name, some in beds.items()}
            for name, values in found.items():
                beaten = (found[f"random, {size} problems"] > np.median(values)).mean()
                row = rows.setdefault((size, name), {})
                row |= {f"ranked among {among}": np.median(values), f"random picks beaten ({among})": beaten}
    print(pd.DataFrame(rows).T.round(3).to_markdown())


if __name__ == "__main__":
    main()
