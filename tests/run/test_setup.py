import errno
import fcntl

import pytest

from datascape import DatascapeError
from datascape.run.setup import lock_folder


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
