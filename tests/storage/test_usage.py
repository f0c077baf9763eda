"""Tokens' daily pages."""

from concurrent.futures import ThreadPoolExecutor

from eventcrawl.storage.crawls import usage
from tests.support.listings import DAY, FRIDAY


def test_takers_side_by_side_get_the_quota_and_no_more(store):
    def take(wanted, now=FRIDAY, pages_a_day=50):
        quota = {"owner": "ann", "pages_a_day": pages_a_day}
        return store.database.write(lambda db: usage.take(db, quota, wanted, now), lock=False)

    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(take, [3] * 40)) == 50
    assert (take(3, pages_a_day=10), take(3, FRIDAY + DAY)) == (0, 3)
    assert store.database.read(lambda db: usage.used(db, "ann", FRIDAY)) == 50
