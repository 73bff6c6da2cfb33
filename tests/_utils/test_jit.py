import os
import subprocess
import sys

import pytest

CALLER = """
from callee import constant
from datascape._utils.jit import kernel

@kernel
def twice():
    return 2 * constant()

@kernel
def thrice():
    return 3 * constant()

print(twice(), thrice())
"""
CALLEE = "from datascape._utils.jit import step\n\n@step\ndef constant():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}

    def run(**variables):
        command = [sys.executable, "-B", "-c", "import caller"]
        return subprocess.run(
            command, cwd=tmp_path, env=environment | variables, capture_output=True, text=True
        )

    return run


def test_compiling_is_announced_once_and_repeated_only_after_an_edit(run, tmp_path):
    first, second = run(), run()
    assert (first.stdout, first.stderr.count("compiling")) == ("2 3\n", 1)
    assert (second.stdout, second.stderr) == ("2 3\n", "")
    (tmp_path / "callee.py").write_text(CALLEE.format(5))
    assert run().stdout == "10 15\n"


def test_each_kind_of_processor_has_a_cache_of_its_own(run, tmp_path):
    other = {"NUMBA_CPU_NAME": "generic"}
    assert ["compiling" in run(**node).stderr for node in ({}, other, {}, other)] == [
        True,
        True,
        False,
        False,
    ]
    assert len(list(tmp_path.glob("__pycache__/kernels-*"))) == 2


def test_kernels_work_with_no_writable_cache_folder(run, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("a file, so that not even root can make a folder here")
    result = run(HOME=str(blocked), XDG_CACHE_HOME=str(blocked))
    assert result.stdout == "2 3\n"
    assert "No cache folder is writable" in result.stderr
