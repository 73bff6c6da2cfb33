import errno
import os
import resource

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from datascape import DatascapeError
from datascape._utils.files import atomic_write
from datascape.io.tables import save_table
from datascape.plots.style import save


def test_the_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "new/table.csv.gz"
    with atomic_write(path) as scratch:
        scratch.write_text("whole")
        assert scratch.name.endswith(".csv.gz") and not path.exists()
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "whole")


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), DatascapeError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_keeps_the_old_file(tmp_path, fault, raised):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(raised), atomic_write(path) as scratch:
        scratch.write_text("half")
        raise fault
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("suffix", ["csv", "parquet", "png", "pdf", "svg"])
@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_disk_that_fills_is_named_and_leaves_no_part_of_the_file(tmp_path, suffix, share):
    table = pd.DataFrame(np.random.default_rng(0).random((500, 2)), columns=["x", "y"])
    figure = Figure(figsize=(1, 1))
    figure.add_subplot(xticks=[], yticks=[]).plot(table["x"], table["y"])
    write, content = (save_table, table) if suffix in ("csv", "parquet") else (save, figure)
    path = tmp_path / f"result.{suffix}"
    write(content, path)
    whole = path.read_bytes()

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(DatascapeError, match=f"{path.name}: cannot be written: .*{os.strerror(errno.EFBIG)}"):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (int(share * len(whole)), limits[1]))
            write(content, path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], whole)


def test_a_folder_in_the_way_is_named(tmp_path):
    (tmp_path / "table.csv").mkdir()
    with (
        pytest.raises(DatascapeError, match="table.csv: cannot be written"),
        atomic_write(tmp_path / "table.csv") as scratch,
    ):
        scratch.write_text("whole")
