import pytest
import yaml
from workflow_runs import ROOT

from datascape.run.studies import Study, studies


@pytest.fixture
def config():
    return yaml.safe_load((ROOT / "config/config.yaml").read_text())


def searches(study):
    return [search for batches in study.batches.values() for batch in batches for search in batch]


@pytest.mark.parametrize(("population", "generations", "jobs"), [(16, 8, 1), (134, 50, 5)])
def test_jobs_hold_each_of_the_600_searches_once(config, population, generations, jobs):
    config["generation"] |= {"population": population, "generations": generations}
    study = Study("Landscape", config)
    assert len(searches(study)) == len(set(searches(study))) == 600
    assert len(study.batches["pima"]) == jobs


def test_a_side_study_is_the_run_with_a_few_changes(config):
    assert list(studies(config)) == ["results/quick"]
    config["claims"]["textbook_runs"] = 150
    main, textbook = (studies(config)[folder] for folder in ("results/quick", "results/quick/textbook"))
    assert len(searches(textbook)) == 150 and set(searches(textbook)) < set(searches(main))
    assert (main.size, textbook.size) == (5000, 1250)
    assert textbook.search_settings() == main.search_settings("textbook") != main.search_settings()
    assert (main.pool_spans[-1], textbook.pool_spans[-1]) == ([0, 60], [60, 100])


def test_further_sets_are_cut_into_jobs(config):
    config["evaluation"]["landscape_share"] = 0.3
    assert Study("Landscape", config).further_spans == [[0, 1000], [1000, 1500]]


def test_the_declared_memory_covers_what_a_million_sets_were_measured_to_need(config):
    study = Study("Landscape", config)
    assert max(study.table_memory(6)) < 100
    config["generation"] |= {"population": 1750, "archive": 134, "size": 1_000_000}
    assert study.table_memory(6)[2] == 0
    config["evaluation"]["landscape_share"] = 1
    for declared, measured in zip(study.table_memory(6), (2100, 1300, 23_000), strict=True):
        assert measured < 1000 + declared < 2 * measured
