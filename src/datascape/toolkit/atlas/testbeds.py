"""`datascape.testbed`: a few problems of the atlas that stand for all, or for the user's own."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.datasets.mirrors import is_web, locate, without_password
from datascape.evaluation.protocols import MAX_ROWS
from datascape.io.folders import TESTBED
from datascape.io.reading import read
from datascape.learners.registry import UNTUNED
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.atlas import PROTOCOL, SEED, SHAPE, stored_atlas
from datascape.stats.subsets import representative
from datascape.toolkit.atlas.building import meta_features
from datascape.toolkit.collections import Collection, collection
from datascape.toolkit.loading import Reader, load_all

_DESCRIBED = [*SHAPE, *THESIS_MEASURES]


def testbed(
    size: int = 20,
    like: Any = None,
    mirror: str | Path | None = None,
    *,
    on: str | None = None,
    out: str | Path | None = None,
    reader: Reader = read,
) -> Collection:
    """Problems on which learners rank as on the whole atlas. `benchmark` takes the result as `on`.

    like: a file or whatever else `benchmark` takes as data; pick the problems nearest to it instead.
    on: the part of the atlas to pick from. By default "core", which needs no network; with a `mirror`, all.
    out: a folder in which to list them, which `benchmark` takes too.
    """
    require_count("size", size)
    on = on or ("atlas" if mirror else "core")
    datasets = stored_atlas().datasets.set_index("name")
    means = stored_atlas().scores.means("accuracy").filter(UNTUNED)
    offered = [name for name in collection(on).names if name in means.index]
    if size > len(offered):
        raise DatascapeError(f"{on} has {len(offered)} problems of the atlas, too few to pick {size}")
    if like is None:
        names = standing_for_all(means, size, offered)
    else:
        own = [
            meta_features(PROTOCOL.capped(each, MAX_ROWS, SEED)) for each in load_all(like, mirror, reader)
        ]
        names = nearest(pd.DataFrame(own), datasets, size, offered)
    if out is not None:
        source = mirror and without_password(
            str(mirror if is_web(str(mirror)) else Path(locate(mirror)).resolve())
        )
        record = {"format_version": 1, "problems": names, "mirror": source}
        write_text(json.dumps(record, indent=2) + "\n", Path(out, TESTBED))
    return collection("atlas", mirror=mirror).pick(names)


def standing_for_all(means: pd.DataFrame, size: int, offered: Sequence[str]) -> list[str]:
    """By the ranks in `means`, which is problems × learners, and by the measures, with half their weight."""
    described = stored_atlas().datasets.set_index("name").loc[means.index, _DESCRIBED].rank(pct=True)
    ranks = means.round(12).rank(axis=1)
    parts = [(table - table.mean()).fillna(0) / np.sqrt(table.var().sum()) for table in (ranks, described)]
    features = np.hstack([parts[0], np.sqrt(0.5) * parts[1]])
    return list(means.index[representative(features, size, means.index.get_indexer(offered))])


def nearest(own: pd.DataFrame, datasets: pd.DataFrame, size: int, offered: Sequence[str]) -> list[str]:
    """By the percentiles of size, shape and measures. The user's data sets take turns."""
    places = pd.concat([own, datasets])[_DESCRIBED].rank(pct=True)
    turns = [(places.loc[offered] - places.iloc[at]).abs().mean(axis=1).rank() for at in range(len(own))]
    return list(pd.concat(turns, axis=1).min(axis=1).sort_values(kind="stable").index[:size])
