import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.cli import ROOT, Cli
from tests.support.postgres import Postgres, find_programs
from tests.support.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def postgres():
    if find_programs() is None:
        unavailable("PostgreSQL's initdb was not found")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'test.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def chromium():
    """The path of the browser that crawls use."""
    from eventcrawl.browser.chromium import find_chromium
    from eventcrawl.model.failures import CrawlError

    try:
        return find_chromium(os.environ.get("EVENTCRAWL_CHROMIUM"))
    except CrawlError as error:
        unavailable(str(error))


@pytest.fixture(scope="session")
def corpus():
    """The evaluation corpus, which is not part of the project."""
    folder = ROOT.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("the evaluation corpus is not beside the checkout")
    return folder
