import errno
import fcntl

import pytest
import yaml
from workflow_runs import ROOT

from datascape import DatascapeError
from datascape.run.setup import lock_folder, table_memory


def test_the_declared_memory_covers_what_a_million_sets_were_measured_to_need():
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    assert max(table_memory(config, 6)) < 100
    config["generation"] |= {"population": 1750, "archive": 134, "size": 1_000_000}
    assert table_memory(config, 6)[2] == 0
    config["evaluation"]["landscape_share"] = 1
    for declared, measured in zip(table_memory(config, 6), (2100, 1300, 23_000), strict=True):
        assert measured < 1000 + declared < 2 * measured


def test_a_file_system_with_no_locks_gets_a_warning(tmp_path, monkeypatch, capsys):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", flock)
    lock_folder(tmp_path)
    assert "cannot be locked (Function not implemented)" in capsys.readouterr().err


def test_a_run_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "results").write_text("a file")
    with pytest.raises(DatascapeError, match="results/test: cannot be written"):
        lock_folder(tmp_path / "results/test")
