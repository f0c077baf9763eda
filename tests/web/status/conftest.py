import pytest

from eventcrawl.storage.store import Store
from tests.support.server import Server
from tests.support.site import Site
from tests.web.status import town
from tests.web.status.visitor import Visitor


@pytest.fixture(scope="session")
def town_web():
    """The site that the town's recipes, and the addresses that tests paste, lead to."""
    with Site() as site:
        yield site


@pytest.fixture(scope="session")
def town_server(tmp_path_factory, town_web):
    """Shared, so a test undoes its decisions and adds its own events only to other cities."""
    server = Server(tmp_path_factory.mktemp("town"))
    town.build(server.cli, town_web.url)
    with server:
        yield server


@pytest.fixture(scope="session")
def town_store(town_server):
    with Store.open(town.database_of(town_server.cli)) as store:
        yield store


@pytest.fixture
def visitor(town_server):
    with Visitor(town_server.url) as visitor:
        yield visitor
