import pytest

from eventcrawl.storage.store import Store


@pytest.fixture
def store(database_url):
    with Store.open(database_url) as store:
        yield store
