from datetime import date, timedelta

import pytest

from eventcrawl.model.failures import CrawlError
from eventcrawl.model.listing import Performer
from eventcrawl.storage.decisions import corrections
from eventcrawl.storage.events import calendar
from eventcrawl.storage.events.calendar import EVERYTHING, EventFilter
from tests.support.listings import DAY, FRIDAY, NOW, events, listing, programme, put, venue

HOUR = timedelta(hours=1)


def titles(store, now=NOW, **wanted):
    return [line["title"] for line in events(store, now, **wanted)]


def test_filters(store):
    berlin = venue("Kesselhaus", city="Berlin", country="DE")
    put(
        store,
        listing(title="Żółty Jazz", category="music", performers=[Performer(name="Ida Brandt")]),
        listing("guide", title="Żółty Jazz", venue_data=venue("The Harbour Hall")),
        listing("blog", title="東京物語", starts_at=FRIDAY + DAY, venue_data=berlin),
    )
    jazz, film = ["Żółty Jazz"], ["東京物語"]
    for wanted, expected in [
        ({}, jazz + film),
        ({"city": "KRAKOW"}, jazz),
        ({"city": "Cracow"}, jazz),
        ({"city": "Paris"}, []),
        ({"venue": "harbour hall"}, jazz),
        ({"venue": "The Harbour Hall"}, jazz),
        ({"venue": events(store)[1]["venue_data"]["id"]}, film),
        ({"venue": "ven_0000"}, []),
        ({"category": "Music"}, jazz),
        ({"category": "concerts"}, jazz),
        ({"source": "guide"}, jazz),
        ({"source": "guide", "city": "Berlin"}, []),
        ({"text": "zolty BRANDT"}, jazz),
        ({"text": "jazz kesselhaus"}, []),
        ({"text": "東京"}, film),
        ({"text": 'jazz" OR NOT (* \x00'}, []),
        ({"text": "%"}, []),
        ({"start": date(2027, 3, 6)}, film),
        ({"end": date(2027, 3, 5)}, jazz),
        ({"start": date.min, "end": date.max}, jazz + film),
        ({"start": FRIDAY + 4 * HOUR}, film),
        ({"end": FRIDAY}, jazz),
    ]:
        assert titles(store, **wanted) == expected, wanted
        changed = calendar.changes(store, 0, EventFilter(**wanted))
        assert [line["title"] for line in changed] == expected, wanted


def test_a_date_is_the_day_where_the_event_is(store):
    night = listing(starts_at=FRIDAY + 9 * HOUR, timezone="America/Los_Angeles")  # 20:00 on Friday
    night.ends_at = night.starts_at + 7 * HOUR
    put(store, night)
    assert len(events(store, start=date(2027, 3, 5), end=date(2027, 3, 5))) == 1
    assert events(store, start=date(2027, 3, 6)) == []


@pytest.mark.parametrize("wanted", [{}, {"city": "Kraków"}])
def test_an_event_of_any_length_is_listed_by_start_until_it_ends(store, wanted):
    lengths = [4000 * DAY, 128 * DAY, 20 * DAY, 2 * DAY, 26 * HOUR, 5 * HOUR, 4 * HOUR, HOUR]
    shows = [
        listing("hall", str(n), f"Show {n}", starts_at=FRIDAY - length, ends_at=FRIDAY)
        for n, length in enumerate(lengths)
    ]
    store.write(shows[::-1], run_id=None, now=NOW)
    names = [show.title for show in shows]
    assert titles(store, FRIDAY - timedelta(seconds=1), **wanted) == names
    assert titles(store, FRIDAY, **wanted) == []
    assert titles(store, FRIDAY, include_ended=True, **wanted) == names
    paged, cursor = [], None
    for _ in range(3):
        page = calendar.page(store, EventFilter(**wanted), NOW, limit=3, cursor=cursor)
        paged, cursor = paged + [line["title"] for line in page.events], page.next_cursor
    assert (paged, cursor) == (names, None)


def test_a_made_up_cursor_is_refused(store):
    with pytest.raises(CrawlError, match="cursor"):
        calendar.page(store, EVERYTHING, NOW, limit=5, cursor="-1 OR 1")


def test_a_stream_sees_one_revision_while_others_write(store, monkeypatch):
    monkeypatch.setattr(calendar, "_STEP", 2)
    shows = programme(6)
    store.write(shows[:5], run_id=None, now=NOW)
    with calendar.snapshot(store) as snapshot:
        lines = snapshot.events(EVERYTHING, NOW)
        next(lines)
        store.write(shows[5:], run_id=None, now=NOW)
        corrections.hide(store, "hall:4", now=NOW)
        assert [line["title"] for line in lines] == ["Show 1", "Show 2", "Show 3", "Show 4"]
    later = [(x["title"], x["status"]) for x in calendar.changes(store, snapshot.revision)]
    assert later == [("Show 5", "scheduled"), ("Show 4", "withdrawn")]


def test_changes_come_in_pages_that_say_where_to_go_on(store):
    store.write(programme(3), run_id=None, now=NOW)
    first = calendar.changes_page(store, 0, limit=2)
    last = calendar.changes_page(store, first.revision, limit=2)
    assert [line["revision"] for line in first.events + last.events] == [1, 2, 3]
    assert (first.next_cursor, last.next_cursor, last.revision) == ("2", None, 3)
    assert calendar.changes_page(store, 10**30, limit=2).events == []
