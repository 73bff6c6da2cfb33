import subprocess
import sys
from pathlib import Path

import pytest

import datascape
from datascape.cli import COMMANDS, main


def test_help_imports_nothing_heavy():
    code = (
        "import contextlib, sys\nfrom datascape.cli import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "sys.exit(' '.join({'numba', 'pandas', 'matplotlib', 'sklearn'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert all(command in result.stdout for command in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: datascape {command}" in capsys.readouterr().out


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"datascape {datascape.__version__}\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "mesure",
        "measure",
        "measure f --C 0",
        "measure f --C nan",
        "measure f --threads 0",
        "split f -o d",
    ],
)
def test_wrong_usage_is_one_line(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(arguments.split()))
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_ctrl_c_leaves_no_traceback(monkeypatch, capsys):
    def interrupted(arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("datascape.cli.measure.run", interrupted)
    assert main(["measure", "f"]) == 130
    assert capsys.readouterr().err == "datascape: stopped: interrupted\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_stdout_is_one_line(tmp_path):
    (tmp_path / "scores.csv").write_text("dataset,A,B\nx,0.9,0.8\ny,0.7,0.6\n")
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "datascape", "compare", tmp_path / "scores.csv"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "datascape: error: the output: cannot be written: No space left on device\n"
