import pytest

from tests.faults.processes import Forks
from tests.faults.town import Database, Town


@pytest.fixture
def forks(tmp_path):
    with Forks(tmp_path) as forks:
        yield forks


@pytest.fixture
def town(site, forks):
    return Town(site, forks)


@pytest.fixture
def sqlite(tmp_path):
    return Database(tmp_path)


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    server = request.getfixturevalue("postgres") if request.param == "postgresql" else None
    with Database(tmp_path, server) as database:
        yield database
