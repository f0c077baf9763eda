"""Whether the status pages and /events keep their speed as the calendar grows tenfold.

    python bench/site_pages.py                  # 100,000 events and 500 sources, against a tenth
    python bench/site_pages.py --postgresql     # on a private server
    python bench/site_pages.py --folder DIR     # keep the SQLite databases, and use them again

The synthetic listings are stored and matched by the product itself. Each source has a recipe,
20 runs, 2 venues and 200 events of its own, a quarter of them past, and lists some of its
neighbour's too. Two `eventcrawl serve` processes are asked in turn, and medians are compared.
Each answer is checked for the rows that it should hold. Exits 1 if a ratio is over 2.
"""

import argparse
import random
import sys
import time
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench.import_speed import name
from eventcrawl.model.failures import Cause
from eventcrawl.model.run import RunReport
from eventcrawl.operations.schedule.sources import RESCAN_SECONDS
from eventcrawl.storage.decisions import corrections
from eventcrawl.storage.events import calendar
from eventcrawl.storage.sql.encoding import listing_id
from eventcrawl.storage.store import Store
from tests.support.listings import DAY, NOW, begin, listing, venue
from tests.support.pages import list_recipe
from tests.support.postgres import Postgres
from tests.support.server import Server

EVENTS_EACH, RUNS_EACH, MOST_RATIO = 200, 20, 2
CITIES = ("Berlin", "Hamburg", "Leipzig", "Bremen", "Dresden")
CATEGORIES = ("concerts", "theatre", "comedy", "film", "arts")
FILTERS = {  # with the rows that a page of 50 then holds; None is any number but 0
    "": 50,
    "q=festival": 50,  # a word of one title in ten
    "q=jazz": 50,  # of one in a hundred
    "q=unicorn": None,  # of the same few at either size
    "q=absent": 0,
    "q=festival+jazz": 0,
    "city=Leipzig": 50,
    "category=film": 50,
    "source=source_7": 50,
    "venue={venue}": 50,
    "from=2027-09-01&to=2027-09-07": 50,
    "from=2030-01-01": 0,
    "city=Leipzig&category=film&q=festival&from=2027-04-01": None,
    "city=Bremen&category=arts": 0,  # each is common, but they never meet
    "{ended}=1": 50,
    "cursor={cursor}": 50,
}
PAGES = {  # with a mark, and how often the page must have it
    "/": ('<th scope="row">', 40),
    "/?q=source+7+guide": ('<th scope="row">', 1),
    "/?show=other": ("None here", 1),
    "/site/sources/source_7": ('<th scope="row">', RUNS_EACH),
    "/site/runs/160": ("Fields filled", 1),
    "/site/events/{event}": ("Split off</button>", 2),
    "/site/venues/{venue}": ("Split off</button>", 2),
    "/site/review": ("Same</button>", None),
    "/site/decisions": ("Undo</button>", 25),
    "/site/add": ("Find events", 1),
    "/events/{event}": ('"external_id":"0"', None),
    "/changes?since=5000&limit=50": ('"sequence":', 50),
}


def programme(number):
    """A source's own listings, the same whatever the calendar's size."""
    chance, city = random.Random(number), CITIES[number % len(CITIES)]
    places = [
        venue(
            f"{name(chance, 2)} Hall",
            address=f"{name(chance, 1)} Street {chance.randint(1, 90)}",
            city=city,
            country="DE",
            latitude=48 + number % len(CITIES) + chance.uniform(0, 0.15),
            longitude=10 + chance.uniform(0, 0.2),
        )
        for _ in range(2)
    ]
    for n in range(EVENTS_EACH):
        words = [name(chance, 2), "Festival" * (n % 10 == 3), "Jazz" * (n % 100 == 55)]
        words.append("Unicorn" * (number < 10 and n == 9))
        start = NOW + chance.randint(-90, 270) * DAY + timedelta(hours=chance.randint(2, 11))
        yield listing(
            f"source_{number}",
            str(n),
            " ".join(filter(None, words)),
            starts_at=start,
            ends_at=start + chance.choice((1, 10, 60)) * DAY if n % 25 == 24 else None,
            timezone="Europe/Berlin",
            venue_data=places[n % 2],
            category=chance.choice(CATEGORIES[:-1] if city == "Bremen" else CATEGORIES),
            description=f"An evening with {words[0]}. " * 4,
            source_url=f"https://source-{number}.example/events/{n}",
        )


def borrowed(number):
    """Ten of the previous source's events, and one that only looks like one of them."""
    for n, each in zip(range(11), programme(number - 1), strict=False):
        each.source, each.external_id = f"source_{number}", f"other-{n}"
        each.title += " 2" * (n == 10)
        yield each


def build(store, cli, sources):
    for number in range(sources):
        slug = f"source_{number}"
        top = f"name: Source {number} Guide\nbase_url: https://source.example\ntimezone: UTC\n"
        cli.recipe(slug, list_recipe(top=top))
        for age in reversed(range(RUNS_EACH)):
            now = NOW - age * DAY - timedelta(hours=3)
            run_id = begin(store, slug, now)
            report = RunReport(counts=Counter(processed=EVENTS_EACH + age))
            if age == 0:
                rows = [*programme(number), *(borrowed(number) if number else ())]
                store.write(rows, run_id=run_id, now=now)
            if age == 0 and number % 10 == 9:
                report = RunReport(cause=Cause.NOT_FOUND, message="HTTP 404", complete=False)
            store.finish_run(run_id, report, now=now)
        if number % 5 < 3:
            corrections.hide(store, f"{slug}:100", now=NOW)


def prepare(folder, url, sources):
    """Return a server that has not started, and the values that the addresses are filled with."""
    folder.mkdir(parents=True, exist_ok=True)
    server = Server(folder, EVENTCRAWL_DATABASE_URL=url)
    with Store.open(url) as store:
        if not calendar.revision(store):
            build(store, server.cli, sources)
        if not store.database.is_sqlite:  # as autovacuum would have by now
            with store.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
                db.exec_driver_sql("VACUUM ANALYZE")
        count = sum(
            1 for _ in calendar.events(store, calendar.EventFilter(include_ended=True), NOW)
        )
        event = calendar.event(store, listing_id("source_7", "0"))
    assert count >= sources * EVENTS_EACH, count
    print(f"{count:,} events from {sources} sources")
    cursor = calendar.cursor_at(NOW + 200 * DAY)
    return server, {"event": event["id"], "venue": event["venue_data"]["id"], "cursor": cursor}


def cases():
    yield from PAGES.items()
    for query, rows in FILTERS.items():
        yield f"/site/calendar?{query}".replace("{ended}", "ended"), ('class="clock"', rows)
        query = query.replace("{ended}", "include_ended")
        yield f"/events?limit=50&{query}", ('"sequence":', rows)


def measure(sides, path, mark, expected, rounds, pause=0):
    """Return each side's median in milliseconds, after one request that warms it."""
    times = [[] for _ in sides]
    for _ in range(rounds + 1):
        time.sleep(pause)
        for (server, values), taken in zip(sides, times, strict=True):
            began = time.perf_counter()
            reply = server.http.get(path.format_map(values))
            taken.append((time.perf_counter() - began) * 1000)
            found = reply.text.count(mark)
            is_right = found > 0 if expected is None else found == expected
            assert reply.status_code == 200 and is_right, (path, reply.status_code, found)
    return [median(taken[1:]) for taken in times]


def report(label, small, large):
    print(f"{small:8.1f} {large:8.1f} {large / small:6.2f}  {label}", flush=True)
    return large / small


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--folder", type=Path, help="keep the recipes and SQLite databases here")
    parser.add_argument("--postgresql", nargs="*", metavar="URL", help="or give two databases")
    parser.add_argument("--rounds", type=int, default=31)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = (options.folder or Path(stack.enter_context(TemporaryDirectory()))).resolve()
        sizes, urls = (50, 500), options.postgresql
        if urls is None:
            urls = [f"sqlite:///{folder}/{size}.db" for size in sizes]
        elif not urls:
            postgres = stack.enter_context(Postgres())
            urls = [postgres.new_database() for _ in sizes]
        sides = [prepare(folder / str(n), url, n) for n, url in zip(sizes, urls, strict=True)]
        for server, _ in sides:
            stack.enter_context(server)
        print(f"{'small ms':>8} {'large ms':>8} {'ratio':>6}")
        ratios = [
            report(path, *measure(sides, path, *check, options.rounds)) for path, check in cases()
        ]
        # A person clicks seldom, and so finds that whatever is kept for a moment has lapsed.
        idle = measure(sides, "/", *PAGES["/"], rounds=15, pause=RESCAN_SECONDS + 1.3)
        ratios.append(report("/ after a pause", *idle))
        metrics = measure(sides, "/metrics", "eventcrawl_source_running{", None, options.rounds)
        report("/metrics (not counted: it has lines for every source)", *metrics)
    print(f"worst ratio {max(ratios):.2f}; the target is at most {MOST_RATIO}")
    return max(ratios) > MOST_RATIO


if __name__ == "__main__":
    sys.exit(main())
