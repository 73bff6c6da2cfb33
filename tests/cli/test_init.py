import json
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
import yaml
from hatchling.builders.sdist import SdistBuilder
from workflow_runs import ROOT

from datascape.cli import main
from datascape.run import project


def files(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def installed_from(monkeypatch, source):
    kind = type(metadata.distribution("datascape"))  # importlib_metadata's, once anything has imported that
    read_text = kind.read_text
    monkeypatch.setattr(
        kind,
        "read_text",
        lambda self, name: (
            source and json.dumps(source) if name == "direct_url.json" else read_text(self, name)
        ),
    )


def test_init_writes_the_repositorys_workflow(tmp_path, capsys):
    folder = tmp_path / "my study"
    assert main(["init", str(folder)]) == 0
    output = capsys.readouterr()
    assert f"cd '{folder}' && snakemake" in output.out and not output.err
    written = files(folder)
    assert {"Snakefile", "workflow/Snakefile", "config/thesis.yaml", "profiles/slurm/config.yaml"} <= set(
        written
    )
    assert not [name for name in written if "__pycache__" in name]
    assert [name for name in written if written[name] != (ROOT / name).read_bytes()] == ["environment.yml"]


def test_init_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text("mine")
    assert main(["init", str(tmp_path)]) == 2
    assert "config.yaml exists and differs" in capsys.readouterr().err
    assert main(["init", str(tmp_path / "config/config.yaml")]) == 2
    assert "config.yaml is a file, not a folder" in capsys.readouterr().err
    assert files(tmp_path) == {"config/config.yaml": b"mine"}


def test_an_upgrade_renews_the_workflow_and_loses_no_file(tmp_path, capsys):
    assert main(["init", str(tmp_path)]) == 0
    new = files(tmp_path)
    replaced = {
        "Snakefile": b"edited",
        "workflow/rules/common.smk": b"edited",
        "workflow/scripts/mine.py": b"added",
        "config/README.md": b"old",
    }
    kept = dict.fromkeys(("config/config.yaml", "config/mine.yaml", "results/a.csv", "mine.py"), b"mine")
    (tmp_path / "workflow/Snakefile").unlink()
    (tmp_path / "results").mkdir()
    for name, content in (replaced | kept).items():
        (tmp_path / name).write_bytes(content)
    assert main(["init", str(tmp_path)]) == 2
    assert "--upgrade" in capsys.readouterr().err

    upgraded = new | kept | {f"before-upgrade-1/{name}": content for name, content in replaced.items()}
    for moves in (True, False):
        assert main(["init", str(tmp_path), "--upgrade"]) == 0
        assert files(tmp_path) == upgraded
        output = capsys.readouterr().out
        assert ("before-upgrade" in output) == moves and f"differ: {tmp_path}/config/config.yaml\n" in output
    assert main(["init", str(tmp_path / "results"), "--upgrade"]) == 2


def test_an_upgrade_keeps_the_thesiss_forest_in_a_config_that_called_it_rf(tmp_path):
    assert main(["init", str(tmp_path)]) == 0
    config = tmp_path / "config/config.yaml"
    new = config.read_bytes()
    config.write_bytes(old := new.replace(b"WekaRF", b"RF"))
    (tmp_path / "workflow/rules/forking.smk").touch()
    assert main(["init", str(tmp_path), "--upgrade"]) == 0
    assert config.read_bytes() == new
    assert (tmp_path / "before-upgrade-1/config/config.yaml").read_bytes() == old


def test_init_completes_a_folder_that_it_began(tmp_path):
    assert main(["init", str(tmp_path)]) == 0
    whole = files(tmp_path)
    (tmp_path / "workflow/Snakefile").unlink()
    assert main(["init", str(tmp_path)]) == 0
    assert files(tmp_path) == whole


@pytest.mark.parametrize(
    ("source", "url"),
    [
        ({"url": "file:///a%20b/datascape.whl", "archive_info": {}}, "file:///a%20b/datascape.whl"),
        ({"url": "file:///repo", "vcs_info": {"vcs": "git", "commit_id": "abc"}}, "git+file:///repo@abc"),
        (None, project.UNKNOWN_ORIGIN),
    ],
)
def test_advice_names_where_datascape_came_from(tmp_path, monkeypatch, capsys, source, url):
    installed_from(monkeypatch, source)
    monkeypatch.setattr(project, "required_packages", lambda: ["numpy", "not-installed"])
    assert main(["init", str(tmp_path)]) == 0
    advice = capsys.readouterr().err
    assert f"`workflow` (not-installed); add it with: pip install 'datascape[workflow] @ {url}'" in advice
    assert ("is not recorded" in advice) == (source is None)
    pip = yaml.safe_load((tmp_path / "environment.yml").read_text())["dependencies"][-1]["pip"]
    assert pip == [
        *(f"--requirement workflow/envs/{name}.txt" for name in ("run", "proteins")),
        f"datascape @ {url}",
    ]
    assert (tmp_path / "workflow/envs/run.txt").is_file()


def test_a_wheel_built_from_the_sdist_writes_the_same_project(tmp_path):
    sdist = next(SdistBuilder(str(ROOT)).build(directory=str(tmp_path)))
    subprocess.run(["tar", "-xf", sdist], cwd=tmp_path, check=True)
    source = next(tmp_path.glob("datascape-*/"))
    assert not (source / "results").exists()
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    wheel, site = next(tmp_path.glob("*.whl")), tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    assert wheel.stat().st_size < 5e6

    library = {name for name in files(ROOT / "src") if "__pycache__" not in name}
    assert library <= set(files(site))
    needs = metadata.Distribution.at(next(site.glob("*.dist-info"))).requires
    assert all("extra ==" in line for line in needs if "snakemake" in line)

    # -S leaves out the environment's packages, this checkout among them.
    subprocess.run([sys.executable, "-S", "-m", "datascape", "init", tmp_path / "a"], cwd=site, check=True)
    project.write_project(tmp_path / "b")
    ignored = {"environment.yml": None}
    assert files(tmp_path / "a") | ignored == files(tmp_path / "b") | ignored
