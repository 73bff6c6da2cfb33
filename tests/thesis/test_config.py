import sys

import pytest
import yaml
from snakemake.utils import update_config

from datascape import DatascapeError
from datascape.plots.names import own_seed_titles
from datascape.thesis.config import check_config, learner_names, typed, unused


@pytest.fixture
def load(request, monkeypatch):
    root = request.config.rootpath
    monkeypatch.chdir(root)

    def load(overlay):
        config = yaml.safe_load((root / "config/config.yaml").read_text())
        update_config(config, yaml.safe_load(overlay))
        check_config(config, root / "workflow/schemas/config.schema.yaml")
        return config

    return load


@pytest.mark.parametrize("name", ["thesis", "test"])
def test_shipped_configs_pass(load, request, name):
    assert load((request.config.rootpath / f"config/{name}.yaml").read_text())["name"] == name


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ("sed: 1", "sed: unknown key; did you mean seed"),
        ("generation: {population: many}", "generation.population: 'many'"),
        ("generation: {population: 16.0}", "generation.population: 16.0"),
        ("generation: {objectives: [N1-N9]}", "generation.objectives: unknown measure 'N9'"),
        ("generation: {objectives: [N1-N1]}", "generation.objectives: 'N1-N1'"),
        ("generation: {seeds: [moons]}", "'moons'"),
        ("generation: {size: 999999}", "generation.size"),
        ("generation: {min_rows: 1200}", "generation.min_rows"),
        ("sampling: {size: 2000}", "sampling.size"),
        ("sampling: {s4_learners: [NB, WekaRF]}", "sampling.s4_learners: WekaRF"),
        ("claims: {textbook_runs: 2}", "claims.textbook_size: .* more claims.textbook_runs"),
        ("figures: {each: {fig-9-9: {width: 3}}}", "figures.each: 'fig-9-9'"),
        ("measures: {C: .nan}", "measures.C"),
        ("name: reference", "name: results/reference"),
        ("name: ../up", "name: '../up'"),
        ("mirror: no/such/folder", "mirror: no/such/folder"),
        ("mirror: me:sesame@host/data", "mirror: host/data is"),
        ("data: {collection: uci}", "data.collection"),
        ("data: {only: [pima, nope]}", "data.only: 'nope'"),
        ("seeds: {spiral: {squares: 3}}", "seeds.spiral.squares"),
        ("seeds: {pima: {file: gone.csv}}", "seeds.pima.file"),
        ("evaluation: {uci_learners: [NB, J48]}", "J48"),
        ("learners: {PART: {params: {depth: 1}}}", "learners.PART.*depth"),
        ("learners: {Mine: {class: 'no.such:Class'}}", "learners.Mine.*no.such"),
        ("statistics: {control: WekaRF}", "statistics.control"),
        ("{statistics: {metric: auc}, evaluation: {metrics: [kappa]}}", "statistics.metric"),
    ],
)
def test_a_wrong_key_or_value_is_named(load, overlay, message):
    with pytest.raises(DatascapeError, match=message):
        load(overlay)


def test_proteins_without_their_packages_are_refused(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "biotite", None)
    load("psp: {enabled: false}")
    with pytest.raises(DatascapeError, match="pip install -r workflow/envs/proteins.txt"):
        load("psp: {enabled: true}")


def test_a_learner_that_no_list_names_joins_both(load):
    config = load("learners: {Ridge: {class: 'sklearn.linear_model:RidgeClassifier'}, WekaRF: {}}")
    assert learner_names(config, "landscape")[-2:] == ["SMO", "Ridge"]
    assert learner_names(config, "uci")[-1] == "Ridge"


def test_command_line_values_get_their_types_back():
    assert typed({"a": ["3", "0.5", "null", "true", "C4.5"]}) == {"a": [3, 0.5, None, True, "C4.5"]}


def test_a_new_seed_joins_the_landscape_once(load):
    for listed in ("[pima]", "[pima, blobs]"):
        config = load(f"{{seeds: {{blobs: {{kind: clusters}}}}, generation: {{seeds: {listed}, size: 500}}}}")
        assert config["generation"]["seeds"] == ["pima", "blobs"]


def test_settings_without_effect_are_named(load):
    config = load("generation: {seeds: [pima], size: 500}")
    changed = [
        ("seeds", "wave", "rows"),
        ("seeds", "pima", "label_noise"),
        ("evaluation", "protocol", "repeats"),
    ]
    assert unused(config, [*changed, ("evaluation", "protocol", "folds")]) == [
        "seeds.wave has no effect unless generation.seeds lists it",
        "evaluation.protocol.repeats has no effect unless evaluation.protocol.name is repeated_kfold",
    ]


def test_other_rows_under_a_built_in_name_do_not_bear_its_title():
    seeds = {"pima": {"file": "data/wine.csv"}, "spiral": {}, "wave": {"kind": "spiral"}}
    assert own_seed_titles({"seeds": seeds}) == {"Pima": "wine", "Wave Boundary": "Spiral (own 2)"}
