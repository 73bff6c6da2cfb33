"""Against Tables 2 to 8 of the DCoL manual (Orriols-Puig, Macià and Ho, 2010)."""

import numpy as np
import pandas as pd
import pytest

from datascape import measure, read

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")

# docs/reference/measures.md gives the cause of each.
DIFFERENT = {
    "F1": "tnc",
    "F2": "irs nrs",
    "F3": "briv1 briv2 irs trn zoo",
    "F4": "authors bankruptcy briv1 briv2 drm gls ion irs lng pas shu spa spectf trn veh wdbc whi wpbc zoo",
    "L1": "ann briv1 briv2 ion lng spa spect spectf trn zoo",
    "L2": "bankruptcy fourclass hrs spa",
    "N1": "hab spa spectf tao wbcd",
    "N2": "drm pos spa spectf trn",
    "N3": "spa spectf tae tao wbcd",
    "T1": "aba asbestos spa",
    "T2": "",
}
DIFFERENT_UNSCALED = {"N1": "crx yea", "N2": "crx", "N3": "yea", "T1": ""}
DIFFERENT_WITH_VDM = {"N1": "car", "N2": "", "N3": "pos", "T1": ""}


@pytest.fixture(scope="module")
def datasets(shared):
    return {path.stem: read(path, screen=False) for path in sorted(shared.glob("data/uci/*.dat"))}


@pytest.mark.parametrize(
    ("scaling", "nominal", "different"),
    [
        ("range", "overlap", DIFFERENT),
        ("none", "overlap", DIFFERENT_UNSCALED),
        ("std", "vdm", DIFFERENT_WITH_VDM),
    ],
)
def test_only_the_known_differences_remain(shared, datasets, scaling, nominal, different):
    published = pd.read_csv(shared / "data" / "uci-measures.csv", index_col="dataset")
    published = published.loc[
        (published.scaling == scaling) & (published.nominal == nominal), list(different)
    ]
    found = {name: [] for name in different}
    for stem, dataset in datasets.items():
        if stem in published.index:
            expected = published.loc[stem]
            ours = measure(dataset.X, dataset.y, list(different), scaling, nominal, preset="thesis")
            for name in ours.index[~((ours - expected).abs() <= np.maximum(0.0015, 0.002 * expected))]:
                found[name].append(stem.removesuffix(".2c0"))
    assert found == {name: sets.split() for name, sets in different.items()}
