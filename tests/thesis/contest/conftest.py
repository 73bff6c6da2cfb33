import pytest
from made_up_contest import made_up_contest

from datascape.cli import main


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    return made_up_contest(tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="session")
def published(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    assert main(["export", str(run), "contest", "-o", str(folder)]) == 0
    return folder
