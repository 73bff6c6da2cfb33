import json

import pytest
import yaml

from datascape import DatascapeError
from datascape.run.settings import Memory, flat

BASE = flat({"seed": 0, "learners": {}, "study": {"folds": 10}, "figures": {"width": None, "each": {}}})
THESIS = ["seed", "learners"]


@pytest.fixture
def command(tmp_path):
    def command(given, sections=THESIS, named=(), replace=False):
        memory = Memory(tmp_path, BASE, flat(given))
        memory.renew(sections, named, replace)
        return memory

    return command


@pytest.mark.parametrize(
    "given", [{"seed": 1}, {"learners": {"GB": None}}, {"learners": {"B": {"class": "b"}, "A": None}}]
)
def test_a_command_that_lacks_a_setting_of_the_folder_is_refused(command, tmp_path, given):
    command(given)
    with pytest.raises(DatascapeError, match=f"made with {next(iter(given))}.*--configfile.*replace=true"):
        command({})
    assert str(yaml.safe_load((tmp_path / "config.yaml").read_text())) == str(given)  # in its order too
    command(given)
    command({}, replace=True)
    command({})


def test_another_value_is_meant_and_a_section_counts_only_for_its_own_target(command):
    command({"seed": 1})
    command({"seed": 0, "study": {"folds": 2}}, ["seed", "study"])
    command({})
    with pytest.raises(DatascapeError, match="study.folds=2"):
        command({}, ["seed", "study"])


def test_the_provenance_speaks_for_a_folder_that_kept_no_settings(command, tmp_path):
    (tmp_path / "provenance.json").write_text(json.dumps({"format_version": 1, "config": {"seed": 7}}))
    with pytest.raises(DatascapeError, match="seed=7"):
        command({})
    assert command({"seed": 8}).changes({("seed",): 8}, THESIS) == "seed=8"


def test_a_look_lasts_and_that_of_a_named_figure_is_its_own(command):
    command({"figures": {"width": 5}})
    command({"figures": {"width": 3}}, named=["fig-7-1"])
    assert command({}).figures() == {"width": 5, "each": {"fig-7-1": {"width": 3}}}
    command({"figures": {"width": None}})
    assert command({}).figures()["width"] is None
