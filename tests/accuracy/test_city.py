import pytest

from tests.accuracy.scores import check


@pytest.mark.timeout(900)
def test_whole_cities_keep_their_floors(corpus):
    check(corpus, "city")
