"""Random histories of crawls, edits, withdrawals and decisions, over listings that nearly match."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from eventcrawl.matching import blocking
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.storage.decisions import corrections
from eventcrawl.storage.events import calendar
from eventcrawl.storage.groups import graph
from eventcrawl.storage.lookups import locations
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables import all_tables
from tests.support.listings import FRIDAY, NOW, PRIORITIES, begin, crawl, events, listing, venue

pytestmark = pytest.mark.slow

TITLES = [
    "Velvet Orchard",
    "Velvet Orchard + Paper Kites",
    "CANCELLED: Velvet Orchard",
    "Paper Kites",
    "Orchard Sessions",
]
VENUES = [
    venue("Harbour Hall"),
    venue("Harbour Hall", latitude=50.06101, longitude=19.93702),
    venue("The Harbour Hall", external_id="v", address="Quay Street 1"),
    venue("Harbour", external_id="v", latitude=50.06131, longitude=19.93702),
    venue("Harbour Hall", latitude=50.09101, longitude=19.99702),
    venue("Copper Room", address="Quay Street 1"),
    venue("TBA"),
]
sources = st.sampled_from(sorted(PRIORITIES))
numbers = st.sampled_from("123")
any_listing = st.builds(
    listing,
    sources,
    numbers,
    st.sampled_from(TITLES),
    starts_at=st.sampled_from([FRIDAY + timedelta(minutes=n) for n in (0, 0, 30, 90, 180, 1440)]),
    venue_data=st.sampled_from(VENUES),
    status=st.sampled_from(["scheduled", "scheduled", "cancelled"]),
)
picks = st.integers(0, 8)
subjects = st.sampled_from(["event", "venue"])
steps = st.one_of(
    st.tuples(st.just("write"), st.lists(any_listing, min_size=1, max_size=4)),
    st.tuples(st.just("write"), st.lists(any_listing, min_size=1, max_size=2)),
    st.tuples(st.just("drop"), picks),
    st.tuples(st.just("learn")),
    st.tuples(st.sampled_from(["merge", "split", "separate", "override"]), subjects, picks, picks),
    st.tuples(
        st.sampled_from(["merge", "split", "hide", "undo", "locate"]), subjects, picks, picks
    ),
)
histories = st.lists(steps, min_size=4, max_size=10)
crowds = st.sampled_from([blocking.MAX_HOLDERS, blocking.MAX_HOLDERS, 2, 3])
distinct_listings = st.lists(
    any_listing, min_size=4, max_size=9, unique_by=lambda x: (x.source, x.external_id)
)


@pytest.fixture
def empty_store(database_url):
    """Gives the same database, emptied, for each example."""

    @contextmanager
    def empty():
        def clear(connection):
            for table in reversed(all_tables().sorted_tables):
                connection.execute(table.delete())
            if store.database.is_sqlite:
                connection.exec_driver_sql(
                    "INSERT INTO event_terms(event_terms) VALUES ('delete-all')"
                )

        store.database.write(clear)
        fresh = Store(store.database)
        for source in PRIORITIES:
            begin(fresh, source)
        yield fresh

    with Store.open(database_url) as store:
        yield empty


class History:
    def __init__(self, store, first):
        self.store = store
        self.listed = {}
        self.write(first)

    def apply(self, step):
        getattr(self, step[0])(*step[1:])

    def write(self, batch):
        self.listed |= {(x.source, x.external_id): x for x in batch}
        for source in sorted({x.source for x in batch}):
            own = [x for x in batch if x.source == source]
            self.store.write(own, run_id=begin(self.store, source), now=NOW)

    def learn(self):
        self.store.learn(now=NOW)

    def recrawl(self, source):
        crawl(self.store, [x for x in self.listed.values() if x.source == source], source)

    def drop(self, pick):
        if len(self.listed) > 1:
            source, _ = key = sorted(self.listed)[pick % len(self.listed)]
            del self.listed[key]
            self.recrawl(source)
            self.recrawl(source)

    def name(self, subject, pick):
        each = self.listed[sorted(self.listed)[pick % len(self.listed)]]
        if subject == "venue":
            return locations.id_of(each.source, each.venue_data)
        return f"{each.source}:{each.external_id}"

    def decide(self, correct, *arguments):
        try:
            correct(self.store, *arguments, now=NOW)
        except CrawlError as error:  # such as merging an event with itself
            assert error.cause == Cause.BAD_INPUT

    def merge(self, subject, a, b):
        self.decide(corrections.merge, self.name(subject, a), self.name(subject, b))

    def separate(self, subject, a, b):
        self.decide(corrections.split, self.name(subject, a), self.name(subject, b))

    def split(self, subject, a, _):
        self.decide(corrections.split, self.name(subject, a))

    def hide(self, subject, a, _):
        self.decide(corrections.hide, self.name(subject, a))

    def override(self, subject, a, b):
        field = "title" if subject == "event" else "name"
        self.decide(corrections.override, self.name(subject, a), {field: f"By hand {b}"})

    def undo(self, subject, a, _):
        self.decide(corrections.undo, self.name(subject, a))

    def locate(self, _, a, b):
        place = locations.Location(latitude=50.06101 + b / 2000, longitude=19.93702, origin="test")
        locations.attach(self.store, {self.name("venue", a): place}, now=NOW)


def derived(store):
    names = ("venues", "events", "listing_pairs", "venue_pairs", "listing_keys", "venue_keys")
    tables = [
        all_tables().tables[name] for name in (*names, "lessons", "listings", "venue_listings")
    ]
    queries = {table.name: select(table).order_by(*table.primary_key) for table in tables}
    return store.database.read(lambda db: {n: db.execute(q).all() for n, q in queries.items()})


def content(store):
    """The calendar without what depends on the order of storing: ids and revisions."""
    lines = events(store)
    venue_members = {}
    for line in lines:
        venue_members.setdefault(line["venue_data"]["id"], []).extend(line["listings"])
    for line in lines:
        for name in ("id", "revision", "sequence", "series_id"):
            del line[name]
        line["venue_data"]["id"] = sorted(map(str, venue_members[line["venue_data"]["id"]]))
    return sorted(lines, key=lambda line: str(line["listings"]))


# pytest-twisted cannot run a parametrized test that is itself marked @given, hence `check`.
def test_the_calendar_does_not_depend_on_arrival_order_or_batches(empty_store, monkeypatch):
    @settings(max_examples=15)
    @given(distinct_listings, st.randoms(use_true_random=False), crowds)
    def check(batch, random, crowd):
        monkeypatch.setattr(blocking, "MAX_HOLDERS", crowd)
        with empty_store() as store:
            store.write(batch, run_id=None, now=NOW)
            at_once = content(store)
        random.shuffle(batch)
        with empty_store() as store:
            for each in batch:
                store.write([each], run_id=None, now=NOW)
            assert content(store) == at_once

    check()


def test_any_history_equals_a_rebuild_and_its_feed_keeps_a_copy_current(empty_store, monkeypatch):
    @settings(max_examples=25)
    @given(distinct_listings, histories, st.sampled_from([2, 1000]), crowds)
    def check(first, later, chunk, crowd):
        monkeypatch.setattr(blocking, "MAX_HOLDERS", crowd)
        monkeypatch.setattr(graph, "CHUNK", chunk)
        monkeypatch.setattr(graph, "MAX_LOADED", chunk)
        with empty_store() as store:
            check_history(store, first, later)

    check()


def check_history(store, first, later):
    history = History(store, first)
    copy = {line["id"]: line for line in events(store)}
    for step in [*later, ("learn",)]:
        since = calendar.revision(store)
        history.apply(step)
        for line in calendar.changes(store, since):
            copy[line["id"]] = line
        current = {k: v for k, v in copy.items() if v["status"] not in ("withdrawn", "merged")}
        assert current == {line["id"]: line for line in events(store)}
        shown = [str(each) for line in current.values() for each in line["listings"]]
        assert len(shown) == len(set(shown))

    successors = {line["merged_into"] for line in copy.values()} - {None}
    assert all(calendar.event(store, each)["status"] != "merged" for each in successors)
    assert events(store, city="Kraków") == events(store)  # the index of terms kept up

    incremental = derived(store)
    assert store.rebuild(now=NOW) == 0
    assert derived(store) == incremental

    revision = calendar.revision(store)
    store.write(list(history.listed.values())[::-1], run_id=None, now=NOW)
    assert calendar.revision(store) == revision
