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
    return twice() + constant()

print(*reversed([thrice(), twice()]))
"""
CALLEE = "from datascape._utils.jit import step\n\n@step\ndef constant():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}

    def run(before="", **variables):
        command = [sys.executable, "-B", "-c", f"{before}\nimport caller"]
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


def test_a_full_disk_costs_no_result(run):
    result = run("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))")
    assert (result.returncode, result.stdout) == (0, "2 3\n")


def test_a_warm_cache_is_used_though_it_is_read_only(run, tmp_path):
    run()
    # Permissions do not bind root, so the folder only claims to be read-only.
    locked = "import datascape._utils.jit as j; j._has_room = lambda path: '__pycache__' not in path.parts"
    (tmp_path / "other/datascape" / next(tmp_path.glob("__pycache__/kernels-*")).name).mkdir(parents=True)
    result = run(locked, XDG_CACHE_HOME=str(tmp_path / "other"))
    assert (result.stdout, result.stderr) == ("2 3\n", "")


def test_the_chosen_folder_is_used_and_a_programs_own_cache_is_left_alone(run, tmp_path):
    program = "import caller, numba\nprint(numba.njit(cache=True)(lambda: 7)())\n"
    (tmp_path / "program.py").write_text(program)
    assert run("import program", NUMBA_CACHE_DIR=str(tmp_path / "chosen")).stdout == "2 3\n7\n"
    owners = {file.name.split(".")[0]: file.parent.name for file in tmp_path.glob("chosen/*/*.nbi")}
    assert owners["caller"].startswith("kernels-")
    assert not owners["program"].startswith("kernels-")
