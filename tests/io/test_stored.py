import numpy as np
import pandas as pd
import pytest

import datascape
from datascape.io.dataset import as_dataset
from datascape.io.stored import load_dataset, save_dataset


def test_a_stored_set_is_what_write_and_read_give(tmp_path):
    X = pd.DataFrame({"size": [0.1, np.nan, 3], "doors": pd.Categorical([4, None, 2], [4, 3, 2])})
    dataset = as_dataset(X, pd.Categorical(["b", "a", "b"], ["b", "unused", "a"]))
    save_dataset(dataset, tmp_path / "v1.2.parquet")
    datascape.write(dataset, tmp_path / "written.parquet")
    assert (tmp_path / "v1.2.parquet").read_bytes() == (tmp_path / "written.parquet").read_bytes()
    loaded = load_dataset(tmp_path / "v1.2.parquet")
    pd.testing.assert_frame_equal(loaded.X, dataset.X)
    pd.testing.assert_series_equal(loaded.y, dataset.y)
    assert loaded.name == "v1.2"


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "seed.parquet").write_bytes(b"PAR1")
    with pytest.raises(datascape.DatascapeError, match="seed.parquet: cannot be read"):
        load_dataset(tmp_path / "seed.parquet")
