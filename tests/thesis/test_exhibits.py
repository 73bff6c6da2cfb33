import re
import subprocess
import sys
from collections import Counter
from inspect import signature
from pathlib import Path

import pytest
import yaml

import datascape
from datascape.thesis.entry import function
from datascape.thesis.exhibits import EXHIBITS, exhibits_of


@pytest.fixture
def config(request):
    return yaml.safe_load((request.config.rootpath / "config/config.yaml").read_text())


def test_an_id_stands_once_in_the_library():
    source = "".join(file.read_text() for file in Path(datascape.__file__).parent.rglob("*.py"))
    found = re.findall(r"\b(?:(?:fig|table)-\w-\d|cd-|table-claims)[\w-]*", source)
    assert Counter(found) == dict.fromkeys(EXHIBITS, 1)


def test_every_table_is_made_from_its_declared_sources():
    def needs(make):
        for name, parameter in signature(make).parameters.items():
            if name not in known and parameter.default is parameter.empty:
                yield from needs(make.__globals__[name]) if name in make.__globals__ else [name]

    for exhibit in EXHIBITS.values():
        known = {*exhibit.sources.files, *exhibit.sources.settings, *exhibit.given}
        assert list(needs(function(exhibit.table))) == [], exhibit.id


def test_the_config_decides_what_is_left_out_and_fills_the_captions(config):
    config["statistics"] |= {"tests": ["nemenyi"], "metric": "kappa"}
    left_out = set(EXHIBITS) - {exhibit.id for exhibit in exhibits_of(config)}
    psp = {"fig-5-6", "fig-5-7", "table-5-1", "table-5-2", "table-5-3", "table-a-3"}
    assert left_out == psp | {"cd-uci-control", "cd-landscape-control"}
    assert all(exhibit.caption_for(config).endswith(".") for exhibit in EXHIBITS.values())
    assert EXHIBITS["cd-uci"].caption_for(config).startswith("Mean ranks by kappa over")
    assert EXHIBITS["fig-4-1-landscape"].title == "Figure 4.1, landscape"


def test_listing_loads_no_library_and_tabulating_no_matplotlib():
    program = """
import sys
from datascape.thesis.exhibits import EXHIBITS
assert not {"pandas", "numba", "matplotlib"} & set(sys.modules)
from datascape.thesis.tabulating import function
for exhibit in EXHIBITS.values():
    function(exhibit.table)
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
