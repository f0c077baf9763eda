import pytest

from tests.support.server import Server


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """One server for every test that neither harms it nor needs other settings."""
    env = {"EVENTCRAWL_STREAM_HEARTBEAT": "300ms", "EVENTCRAWL_RETRY_BACKOFF": "100ms"}
    with Server(tmp_path_factory.mktemp("api"), **env) as server:
        yield server
