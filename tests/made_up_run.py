"""Random tables in the shape of a run's, for testing statistics and figures without running one."""

from itertools import product

import numpy as np
import pandas as pd

from datascape.measures.registry import THESIS_MEASURES

LEARNERS = ("C4.5", "IB3", "NB", "PART", "RT", "SMO")


def _measures(rng, count):
    table = pd.DataFrame(rng.random((count, len(THESIS_MEASURES))), columns=THESIS_MEASURES)
    return table.assign(F1=rng.lognormal(0, 1.5, count), T2=rng.lognormal(4, 1, count))


def _scores(rng, datasets, learners, protocol, folds):
    """Each learner in the list is two points better than the next."""
    rows = pd.DataFrame(product(datasets, learners, range(folds)), columns=["dataset", "learner", "fold"])
    accuracy = 0.9 - 0.02 * rows["learner"].map(list(learners).index) + rng.normal(0, 0.02, len(rows))
    return rows.assign(protocol=protocol, repeat=0, accuracy=accuracy, log_loss=1 - accuracy, error=None)


def made_up_run(sets=240, size=20, seeds=("pima", "wave"), learners=LEARNERS, problems=12):
    rng = np.random.default_rng(0)
    landscape = _measures(rng, sets).assign(
        id=[f"{number:05d}" for number in range(sets)], seed=np.resize(seeds, sets), rows=200
    )
    landscape["pc1"] = rng.normal(landscape["seed"].map(list(seeds).index), 1)
    landscape["pc2"] = rng.normal(0, 1, sets)
    bins = [pd.cut(landscape[axis], 10, labels=False) for axis in ("pc1", "pc2")]
    landscape["cell"] = 10 * bins[0] + bins[1]
    collections = landscape.head(4 * size)[["id", "cell"]].assign(
        collection=np.repeat(["S1", "S2", "S3", "S4"], size)
    )

    names = [f"set_{number}" for number in range(problems)]
    uci = _measures(rng, problems).assign(dataset=names, family=[names[1], *names[1:]])
    scores = [
        _scores(rng, names, [*learners, "RF"], "kfold", 3),
        _scores(rng, collections["id"], learners, "kfold", 3),
        _scores(rng, collections["id"][size:], learners, "reserved", 1),
    ]
    variance = 0.5 ** np.arange(1, 14)
    spread = pd.DataFrame({"component": range(1, 14), "variance": variance, "cumulative": variance.cumsum()})
    components = [
        spread.assign(projection="thesis", std_dev=300 * variance),
        spread.assign(projection="standardised", std_dev=5 * variance),
    ]
    extent = landscape[["pc1", "pc2"]].agg(["min", "max"]).T.set_axis(["low", "high"], axis=1)
    return {
        "scores": pd.concat(scores, ignore_index=True),
        "uci": uci,
        "landscape": landscape,
        "collections": collections,
        "components": pd.concat(components, ignore_index=True),
        "grid": extent.rename_axis("component").reset_index().assign(projection="standardised", bins=10),
    }


def made_up_experiments(searches=((1, "pima", "F2-N4-T1"), (2, "pima", "N1-N2"), (2, "yinyang", "N1-N2"))):
    rng = np.random.default_rng(0)
    populations, summary = [], []
    for experiment, seed, objectives in searches:
        for digits in product("01", repeat=objectives.count("-") + 1):
            run = {
                "experiment": experiment,
                "seed": seed,
                "objectives": objectives,
                "directions": "".join(digits),
            }
            sets = _measures(rng, 8).assign(**run, rows=200, pareto=np.arange(8) < 3)
            populations.append(sets)
            for name in objectives.split("-"):
                low, high = sets[name].head(3).agg(["min", "max"])
                summary.append(
                    run | {"pareto_size": 3, "measure": name, "minimum": low, "maximum": high, "acd": 1.0}
                )
    return pd.concat(populations, ignore_index=True), pd.DataFrame(summary)


def as_fits(scores):
    """The rows of a data set and learner as its folds."""
    folds = scores.groupby(["dataset", "learner", "protocol"]).cumcount()
    return scores.assign(repeat=0, fold=folds, error=scores["accuracy"].isna().map({True: "failed"}))
