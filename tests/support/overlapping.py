"""One of several processes that write overlapping synthetic listings to one database."""

import random
import sys
from datetime import timedelta

from eventcrawl.storage.store import Store
from tests.support.listings import FRIDAY, NOW, listing, venue

ACTS = ["Velvet Orchard", "Paper Kites", "Iron Lantern", "Salt Meridian", "Glass Harvest"]
PLACES = ["Harbour Hall", "The Harbour Hall", "Copper Room"]


def overlapping_listings():
    choose = random.Random(0).choice
    return [
        listing(
            source,
            str(number),
            ACTS[number % len(ACTS)] + choose(["", "", " + support"]),
            starts_at=FRIDAY + timedelta(days=number // 2, minutes=choose([0, 0, 30, 60])),
            venue_data=venue(choose(PLACES)),
        )
        for number in range(30)
        for source in ("hall", "guide", "blog", "paper")
    ]


if __name__ == "__main__":
    url, seed = sys.argv[1], int(sys.argv[2])
    # Each takes three sources of the four in the same order, so all meet on every event.
    own = [each for number, each in enumerate(overlapping_listings()) if number % 4 != seed]
    print("ready", flush=True)
    sys.stdin.read()
    with Store.open(url) as store:
        for first in range(0, len(own), 2 + seed):
            store.write(own[first : first + 2 + seed], run_id=None, now=NOW)
