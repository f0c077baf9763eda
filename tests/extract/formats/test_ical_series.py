"""Rules, exceptions, changed dates and revisions, in synthetic feeds."""

import random
from datetime import UTC, datetime, timedelta

import icalendar
import pytest
import recurring_ical_events

from eventcrawl.extract.formats import recurrence
from tests.support.reading import NOW, calendar, listings, local, reading, shows, starts, vevent

FRIDAY = "DTSTART:20270305T200000"
THRICE = "RRULE:FREQ=WEEKLY;COUNT=3"


def on(day, *lines, **names):
    return vevent(f"DTSTART:202703{day:02}T200000", *lines, **names)


def days(*entries):
    return [start[8:] for start in starts(calendar(*entries))]


def test_only_the_last_revision_stands_in_any_order():
    revisions = [on(9), on(16, "SEQUENCE:1"), on(23, "SEQUENCE:2", summary="Owl Trio (new room)")]
    for entries in (revisions, revisions[::-1]):
        assert [(x.external_id, local(x)) for x in listings(calendar(*entries))] == [
            ("a", "2027-03-23 20:00")
        ]


def test_a_revision_may_rename_or_cancel_its_slot():
    renamed = calendar(on(9, "SEQUENCE:1", summary="Wren"), on(9))
    assert shows(renamed) == [("Wren", "2027-03-09 20:00")]
    off = on(9, "STATUS:CANCELLED", "LAST-MODIFIED:20270101T000000Z")
    on_again = on(9, "LAST-MODIFIED:20270201T000000Z")
    assert [x.status for x in listings(calendar(on_again, off))] == ["scheduled"]


@pytest.mark.parametrize(
    "entries",
    [
        [on(9), on(16, "SEQUENCE:1", summary="Wren")],
        [on(9), on(16), on(23, "SEQUENCE:4")],
        [on(9, "LOCATION:Attic"), on(9, "LOCATION:Cellar", "LAST-MODIFIED:20270201T000000Z")],
        [on(9, "LAST-MODIFIED:20270101T000000Z"), on(16, "LAST-MODIFIED:20270201T000000Z")],
    ],
)
def test_a_reused_uid_loses_nothing(entries):
    assert len({x.external_id for x in listings(calendar(*entries))}) == len(entries)


def test_a_private_entry_under_a_reused_uid_revises_no_other_show():
    entries = on(9), on(16, summary="Wren"), on(23, "SEQUENCE:1", summary="Busy")
    assert days(*entries) == ["09 20:00", "16 20:00"]


def moved(sequence, original="20270312T200000"):
    return vevent(f"RECURRENCE-ID:{original}", "DTSTART:20270313T180000", f"SEQUENCE:{sequence}")


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ((THRICE, "EXDATE:20270312T200000"), ["05 20:00", "19 20:00"]),
        ((THRICE, "EXDATE;VALUE=DATE:20270312"), ["05 20:00", "19 20:00"]),
        (("RRULE:FREQ=WEEKLY;UNTIL=20270311",), ["05 20:00"]),
        (("RRULE:FREQ=WEEKLY;COUNT=1",), ["05 20:00"]),
        (("RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=2",), ["05 20:00", "19 20:00"]),
        ((), ["05 20:00"]),
    ],
)
def test_a_changed_date_goes_when_a_later_series_drops_it(lines, left):
    series = vevent(FRIDAY, "SEQUENCE:2", *lines)
    assert days(series, moved(1)) == left
    assert days(series, moved(3)) == sorted([*left, "13 18:00"])


def test_a_date_moved_here_from_the_past_outlives_later_edits_of_its_series():
    series = vevent("DTSTART:20270108T200000", THRICE, "SEQUENCE:5")
    assert days(series, moved(1, "20270115T200000")) == ["13 18:00"]


def test_a_change_that_names_only_its_day_replaces_that_date():
    series = vevent(FRIDAY, THRICE, "SEQUENCE:2")
    assert days(series, moved(1, "20270312T000000")) == ["05 20:00", "13 18:00", "19 20:00"]


def test_each_change_finds_its_own_series_under_a_shared_uid():
    twice = "RRULE:FREQ=WEEKLY;COUNT=2"
    fridays, mondays = vevent(FRIDAY, twice), on(8, twice)
    for entries in ((fridays, mondays), (mondays, fridays)):
        assert days(*entries, moved(0)) == ["05 20:00", "08 20:00", "13 18:00", "15 20:00"]


@pytest.mark.parametrize("more", [[], ["EXDATE:20270108T200000"]])
def test_an_ended_series_still_gives_a_past_row_with_its_title(more):
    renamed = vevent("RECURRENCE-ID:20270108T200000", summary="Opening night")
    series = vevent("DTSTART:20270108T200000", "RRULE:FREQ=WEEKLY;UNTIL=20270201", *more)
    for entries in ([series], [series, renamed]):
        rows = [(x.reason, x.row["title"]) for x in reading(calendar(*entries)).rejections]
        assert ("past", "Owl Trio") in rows


def utc_starts(zone, *entries):
    feed = calendar(f"X-WR-TIMEZONE:{zone}", *entries)
    return sorted(f"{x.starts_at:%m-%d %H}" for x in listings(feed))


@pytest.mark.parametrize("rule", ["BYDAY=SA", "BYDAY=FR", "BYHOUR=0"])
def test_a_utc_rule_may_name_the_day_in_either_zone(rule):
    series = vevent("DTSTART:20270403T000000Z", f"RRULE:FREQ=WEEKLY;COUNT=2;{rule}")
    assert utc_starts("America/Chicago", series) == ["04-03 00", "04-10 00"]


@pytest.mark.parametrize("hour", ["18", "19"])
def test_an_exception_to_a_utc_series_holds_at_either_hour(hour):
    lines = "DTSTART:20270326T190000Z", THRICE
    left = ["03-26 19", f"04-09 {hour}"]
    assert utc_starts("Europe/London", vevent(*lines, f"EXDATE:20270402T{hour}0000Z")) == left
    change = vevent(f"RECURRENCE-ID:20270402T{hour}0000Z", "DTSTART:20270501T120000Z")
    assert utc_starts("Europe/London", vevent(*lines), change) == [*left, "05-01 12"]


def test_a_utc_series_keeps_the_last_date_that_its_until_names():
    series = vevent("DTSTART:20271029T180000Z", "RRULE:FREQ=WEEKLY;UNTIL=20271105T180000Z")
    assert utc_starts("Europe/London", series) == ["10-29 18", "11-05 18"]


@pytest.mark.parametrize(
    ("zone", "until"),
    [
        ("America/Chicago", "20270307T055959Z"),
        ("America/Chicago", "20270306T060000Z"),
        ("America/Chicago", "20270306T000000Z"),
        ("Pacific/Auckland", "20270305T110000Z"),
        ("Pacific/Auckland", "20270306T105959Z"),
        ("Europe/Berlin", "20270306T235959Z"),
    ],
)
def test_the_last_day_of_an_all_day_series(zone, until):
    feed = calendar(vevent("DTSTART;VALUE=DATE:20270305", f"RRULE:FREQ=DAILY;UNTIL={until}"))
    assert starts(feed, timezone=zone) == ["2027-03-05", "2027-03-06"]


@pytest.mark.parametrize(
    ("year", "rule"),
    [(1604, ""), (1887, ";INTERVAL=4"), (1950, ";COUNT=78"), (1950, ";BYMONTH=6;BYDAY=1SA")],
)
def test_many_old_yearly_rules(year, rule):
    lines = f"DTSTART;VALUE=DATE:{year}0605", f"RRULE:FREQ=YEARLY{rule}"
    feed = calendar(*(vevent(*lines, uid=n, summary=f"Fair {n}") for n in range(200)))
    assert starts(feed) == ["2027-06-05"] * 200


def test_too_many_open_series_shorten_the_horizon_and_say_so(monkeypatch):
    monkeypatch.setattr(recurrence, "MAX_EVENTS", 500)
    entries = [on(2, "RRULE:FREQ=DAILY", uid=n, summary=f"Tour {n}") for n in range(3)]
    entries.append(vevent("DTSTART:20280601T200000", summary="Gala"))
    for order in (entries, entries[::-1]):
        result = reading(calendar(*order))
        last = {x.title: local(x)[:10] for x in result.listings}
        assert last == {f"Tour {n}": "2027-07-28" for n in range(3)} | {"Gala": "2028-06-01"}
        (note,) = result.rejections
        assert (note.reason, "150 days" in note.detail) == ("horizon_shortened", True)


RULES = [
    "FREQ=DAILY;BYMONTH=3,4",
    "FREQ=DAILY",
    "FREQ=WEEKLY",
    "FREQ=WEEKLY;BYDAY=SU,TU;WKST=SU",
    "FREQ=WEEKLY;BYDAY=MO,FR",
    "FREQ=MONTHLY",
    "FREQ=MONTHLY;BYMONTH=4,10",
    "FREQ=MONTHLY;BYDAY=-1WE",
    "FREQ=MONTHLY;BYMONTHDAY=31",
    "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
    "FREQ=YEARLY",
    "FREQ=YEARLY;BYMONTH=5,11",
    "FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO",
    "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29",
]
END = NOW + timedelta(days=390)


def theirs(feed):
    found = recurring_ical_events.of(icalendar.Calendar.from_ical(feed)).between(NOW, END)
    return sorted(found, key=lambda event: event["DTSTART"].dt)


def random_feed(rng):
    zone = rng.choice(["Europe/Berlin", "America/Chicago", "Australia/Sydney"])

    def at(name, moment, *, may_be_utc=False):
        if may_be_utc and rng.random() < 0.5:
            return f"{name}:{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"
        return f"{name};TZID={zone}:{moment:%Y%m%dT%H%M%S}"

    start = datetime(2027, 6, 1, rng.choice([9, 20])) - timedelta(rng.randrange(1500))
    end = rng.choice(["", "", ";UNTIL=20270901T180000Z", f";COUNT={rng.randint(2, 60)}"])
    rule = f"RRULE:{rng.choice(RULES)};INTERVAL={rng.randint(1, 3)}{end}"
    lines = [at("DTSTART", start), at("DTEND", start + timedelta(hours=2)), rule]
    dates = [event["DTSTART"].dt for event in theirs(calendar(vevent(*lines)))]
    changes = []
    for number, day in enumerate(rng.sample(dates, min(len(dates), 6))):
        if rng.random() < 0.4:
            lines.append(at("EXDATE", day, may_be_utc=True))
        # The library lists both revisions of a change if they spell its date differently.
        original = at("RECURRENCE-ID", day, may_be_utc=True)
        for sequence in range(rng.randrange(3)):
            new = day + timedelta(days=rng.randint(0, 3), minutes=number + 1)
            times = at("DTSTART", new), at("DTEND", new + timedelta(hours=1))
            named = original, f"SEQUENCE:{sequence}"
            changes.append(vevent(*times, *named, summary=f"Guest {number} {sequence}"))
    if rng.random() < 0.3:
        lines.append(at("RDATE", datetime(2027, 8, 8, 15)))
    entries = [vevent(*lines, "SEQUENCE:1"), *changes]
    rng.shuffle(entries)
    return calendar(*entries)


@pytest.mark.parametrize("seed", range(4))
def test_series_agree_with_an_independent_library(seed):
    rng, compared = random.Random(seed), 0
    for feed in (random_feed(rng) for _ in range(25)):
        ours = [(x.starts_at, x.ends_at, x.title) for x in listings(feed) if x.starts_at < END]
        assert sorted(ours) == [
            (x["DTSTART"].dt.astimezone(UTC), x["DTEND"].dt.astimezone(UTC), x["SUMMARY"])
            for x in theirs(feed)
        ], feed
        compared += len(ours)
    assert compared > 100
