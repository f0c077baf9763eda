"""Synthetic listings, and short ways to store them and read the calendar."""

from datetime import UTC, datetime, timedelta

from eventcrawl.model.listing import Listing, VenueData
from eventcrawl.model.run import RunReport, RunStart
from eventcrawl.storage.events import calendar

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
FRIDAY = datetime(2027, 3, 5, 19, tzinfo=UTC)
DAY = timedelta(days=1)
PRIORITIES = {"hall": 90, "guide": 40, "blog": 10}


def venue(name="Harbour Hall", **fields):
    return VenueData(name=name, **{"city": "Kraków", "country": "PL"} | fields)


def listing(source="hall", external_id="1", title="Velvet Orchard", **fields):
    defaults = {"starts_at": FRIDAY, "timezone": "Europe/Warsaw", "venue_data": venue()}
    return Listing(source=source, external_id=external_id, title=title, **defaults | fields)


def programme(count, source="hall"):
    """One show a day."""
    return [listing(source, str(n), f"Show {n}", starts_at=FRIDAY + n * DAY) for n in range(count)]


def begin(store, source="hall", now=NOW, **fields):
    defaults = {"name": source, "priority": PRIORITIES.get(source, 50), "started_at": now}
    return store.begin_run(RunStart(source=source, **defaults | fields))


def crawl(store, listings, source=None, *, now=NOW, report=None, **fields):
    """Store listings as one whole run, and return its settlement."""
    run_id = begin(store, source or listings[0].source, now, **fields)
    store.write(listings, run_id=run_id, now=now)
    return store.finish_run(run_id, report or RunReport(), now=now)


def put(store, *listings, now=NOW):
    """Store listings one by one, in runs that count nothing as missing. Return their event ids."""
    return [
        store.write([each], run_id=begin(store, each.source, now), now=now)[0].event_id
        for each in listings
    ]


def events(store, now=NOW, **wanted):
    return list(calendar.events(store, calendar.EventFilter(**wanted), now))


def groups(store):
    return sorted(
        sorted(f"{each['source']}:{each['external_id']}" for each in event["listings"])
        for event in events(store)
    )
