import errno
import fcntl

import pytest

from datascape import DatascapeError, DatascapeWarning
from datascape._utils.files import locked


def test_a_file_system_with_no_locks_gets_a_warning(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", flock)
    with pytest.warns(DatascapeWarning, match="cannot be locked .Function not"), locked(tmp_path, "run"):
        pass


def test_a_run_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "results").write_text("a file")
    with (
        pytest.raises(DatascapeError, match="results/test: cannot be written"),
        locked(tmp_path / "results/test", "run"),
    ):
        pass
