import pytest

from tests.support.commands import Commands


@pytest.fixture
def stand_in(site):
    """Settings that send every lookup to the loopback site."""
    return {
        "EVENTCRAWL_GEOCODER_URL": site.url,
        "EVENTCRAWL_GEOCODER_RATE_LIMIT": "0s",
        "EVENTCRAWL_TMDB_URL": site.url,
        "EVENTCRAWL_TMDB_RATE_LIMIT": "0s",
    }


@pytest.fixture
def run(tmp_path, stand_in):
    run = Commands(tmp_path)
    run.settings |= stand_in
    return run
