"""What the released manual shows keeps working: additions pass; removals, renames and new defaults fail.

interface.json and config.yaml hold what e807456's manual showed. A default may change only with a line in
CHANGELOG.md and its name in `NEW_DEFAULTS`. Only documented paths are imported, so modules are free to move.
"""

import argparse
import inspect
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import datascape
from datascape.cli import main

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RELEASED = json.loads((HERE / "interface.json").read_text())
NEW_DEFAULTS = {
    # The command leaves scaling and nominal to the function, whose defaults are as they were.
    "datascape measure": {"missing", "C", "scaling", "nominal"},
    **dict.fromkeys(["measure", "intervals", "generate"], {"missing", "C"}),
    "benchmark": {"metric", "on"},
    "recommend": {"metric"},
    "assess": {"against"},
    "compare": {"diagram"},
}


def find(path):
    module, _, name = path.partition(":")
    found = import_module(module)
    for part in name.split("."):
        found = getattr(found, part)
    return found


def _typed(default):
    return getattr(default, "__name__", repr(default))


def signature(function):
    """The parameters as they would be typed, by how they can be passed."""
    found = {"positional": [], "keywords": {}, "variadic": []}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            found["variadic"].append(parameter.kind.name)
            continue
        if parameter.kind != parameter.KEYWORD_ONLY:
            found["positional"].append(name)
        if parameter.kind != parameter.POSITIONAL_ONLY:
            required = parameter.default is parameter.empty
            found["keywords"][name] = None if required else _typed(parameter.default)
    return found


def assert_same_calls_work(function, old):
    new = signature(function)
    assert new["positional"][: len(old["positional"])] == old["positional"], function
    assert set(old["variadic"]) <= set(new["variadic"]), function
    assert "VAR_KEYWORD" in new["variadic"] or old["keywords"].keys() <= new["keywords"].keys(), function
    for name, default in new["keywords"].items():
        if name not in old["keywords"]:
            assert default is not None, f"{function}: the new argument {name} needs a default"
        elif old["keywords"][name] is not None and name not in NEW_DEFAULTS.get(function.__name__, ()):
            assert default == old["keywords"][name], f"{function}: the default of {name}"


@pytest.mark.parametrize("path", RELEASED["names"])
def test_a_documented_name_imports_and_takes_the_same_calls(path):
    found, old = find(path), RELEASED["names"][path]
    if "keywords" in old:
        assert_same_calls_work(found, old)
    elif "base" in old:
        assert old["base"] in [base.__name__ for base in found.__mro__]
    else:
        assert set(old["holds"]) <= set(found)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"))


def write_inputs(folder):
    random = np.random.default_rng(0)
    for name in "abc":
        table = pd.DataFrame(random.random((40, 2)), columns=["x", "z"])
        table.assign(label=np.where(table.x > table.z, "p", "n")).to_csv(folder / f"{name}.csv", index=False)
    (folder / "scores.csv").write_text("dataset,A,B,C\na,.9,.8,.7\nb,.8,.85,.6\nc,.7,.6,.65\nd,.5,,.4\n")
    return folder


def make_results(folder):
    data, scores = datascape.read(folder / "a.csv"), pd.read_csv(folder / "scores.csv")
    audit = datascape.audit([folder / f"{name}.csv" for name in "abc"], scores, resamples=20)
    recommendation = datascape.recommend(data, budget=3, jobs=0)
    files, quick = [folder / f"{name}.csv" for name in "abc"], {"jobs": 0, "progress": False}
    return {
        "read": data,
        "generate": datascape.generate("yinyang", want={"F2": 0.8}, count=1, population=8, generations=1),
        "compare": datascape.compare(scores),
        "assess": datascape.assess("NB", name="mine", sets=10, against="C4.5,SMO", **quick),
        "audit": audit,
        "audit.fragility": audit.fragility,
        "recommend": recommendation,
        "recommend.race": recommendation.race,
        "benchmark": datascape.benchmark("NB", files, "LDA,Stump", folds=2, **quick),
        "collection": datascape.collection("designed"),
        "design": datascape.design(want={"N1": 0.3}, generations=1, **quick),
        "isa": datascape.isa(collections="UCI"),
    }


@pytest.fixture(scope="module")
def results(inputs):
    return make_results(inputs)


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
@pytest.mark.parametrize("name", RELEASED["results"])
def test_a_result_keeps_its_attributes_methods_and_columns(results, name):
    result, old = results[name], RELEASED["results"][name]
    assert [attribute for attribute in old["attributes"] if not hasattr(result, attribute)] == []
    for method, parameters in old["methods"].items():
        assert_same_calls_work(getattr(result, method), parameters)
    for table, columns in old["columns"].items():
        assert set(columns) <= set(getattr(result, table).columns), table


class Captured(Exception):
    pass


def parser_of(command, monkeypatch):
    """The parser that `main` hands a command's arguments to, however it was built."""
    parse = argparse.ArgumentParser.parse_known_args

    def capture(parser, *arguments, **keywords):
        if parser.prog.split()[1:] == command.split()[1:]:
            raise Captured(parser)
        return parse(parser, *arguments, **keywords)

    with monkeypatch.context() as patch, pytest.raises(Captured) as caught:
        patch.setattr(argparse.ArgumentParser, "parse_known_args", capture)
        main([*command.split()[1:], "--help"])
    return caught.value.args[0]


def arguments_of(parser):
    """By flag, or by place for a positional."""
    found, places = {}, iter(range(len(parser._actions)))
    for action in parser._actions:
        for name in action.option_strings or [f"#{next(places)}"]:
            found[name] = {
                "required": action.required,
                "choices": action.choices and list(action.choices),
                "nargs": action.nargs,
                "default": repr(action.default),
            }
    return found


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_takes_the_same_arguments(command, monkeypatch):
    old, new = RELEASED["commands"][command], arguments_of(parser_of(command, monkeypatch))
    assert old.keys() - new.keys() == set()
    for name, now in new.items():
        assert not now["required"] or old.get(name, {}).get("required"), f"{name} is newly required"
        if name in old:
            assert now["nargs"] == old[name]["nargs"], name
            if name.lstrip("-") not in NEW_DEFAULTS.get(command, NEW_DEFAULTS.get(command.split()[-1], ())):
                assert now["default"] == old[name]["default"], name
            if now["choices"]:
                assert "choices" in old[name], f"{name} took any value"
                assert set(old[name]["choices"]) <= set(now["choices"]), name


def key_paths(value, prefix=""):
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, f"{prefix}[]")}
    if isinstance(value, dict):
        nested = (key_paths(item, f"{prefix}/{key}") | {f"{prefix}/{key}"} for key, item in value.items())
        return set().union(*nested)
    return set()


@pytest.mark.parametrize("line", RELEASED["json"])
def test_json_keeps_its_keys(line, inputs, monkeypatch, capsys):
    monkeypatch.chdir(inputs)
    assert main([*line.split(), "--format", "json"]) == 0
    assert set(RELEASED["json"][line]) - key_paths(json.loads(capsys.readouterr().out)) == set()


def settings(config, prefix=""):
    for key, value in config.items():
        if isinstance(value, dict):
            yield f"{prefix}{key}", "a mapping"
            yield from settings(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def test_config_keys_keep_their_defaults():
    old, new = (
        dict(settings(yaml.safe_load((folder / "config.yaml").read_text())))
        for folder in (HERE, ROOT / "config")
    )
    renamed = json.loads(json.dumps({key: new.get(key, "removed") for key in old}).replace("WekaRF", "RF"))
    assert renamed == old | {"study.metric": None, "study.data": ["core"]}


def test_the_released_config_is_accepted_and_the_targets_remain(tmp_path):
    # Documented keys that config.yaml has no value for.
    own = tmp_path / "own.yaml"
    seed = write_inputs(tmp_path) / "a.csv"
    own.write_text(json.dumps(RELEASED["overlay"]).replace("mine.csv", str(seed)))
    command = [sys.executable, "-m", "snakemake", "--list-target-rules", "--configfile", HERE / "config.yaml"]
    done = subprocess.run([*command, own], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert set(RELEASED["targets"]) - set(done.stdout.split()) == set()
