from tests.accuracy.scores import check


def test_pages_of_other_sites_keep_their_floors(corpus):
    check(corpus, "wild")
