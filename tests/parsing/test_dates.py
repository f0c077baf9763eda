import subprocess
import sys
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_date, format_time
from hypothesis import given, settings
from hypothesis import strategies as st

from eventcrawl.parsing import words
from eventcrawl.parsing.dates import (
    When,
    localize,
    parse_instant,
    parse_when,
    parse_when_rows,
    scan_text,
)

NOW = datetime(2026, 9, 14, 10, tzinfo=UTC)
BERLIN = {"timezone": "Europe/Berlin", "language": "de", "country": "DE", "now": NOW}
LONDON = {"timezone": "Europe/London", "language": "en", "country": "GB", "now": NOW}


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("2027-03-05T19:00:00", "2027-03-05 18:00"),
        ("2027-03-05T19:00:00.123456789Z", "2027-03-05 19:00"),
        ("2027-3-5T9:00+2:00", "2027-03-05 07:00"),
        ("2027-03-05 19:00:00 -0500", "2027-03-06 00:00"),
        ("2027-03-05T19:00-05:00", "2027-03-06 00:00"),
        ("2027-03-05 19:00:00 UTC", "2027-03-05 19:00"),
        ("2027-03-05T7:00 PM", "2027-03-05 18:00"),
        ("20270305T190000Z", "2027-03-05 19:00"),
        ("2027-03-05T24:00", "2027-03-05 23:00"),
        ("2027-03-05T19:00[Europe/London]", "2027-03-05 19:00"),
        ("2027-03-05T19:00:00+00:00Z", "2027-03-05 19:00"),
    ],
)
def test_sloppy_iso(text, start):
    assert parse_instant(text, "Europe/Berlin") == When(utc(start))


def test_iso_dates_and_intervals():
    assert parse_instant("2027-03-05", "Europe/Berlin") == When(utc("2027-03-04 23:00"), None, True)
    days = When(utc("2027-03-05"), utc("2027-03-07"), all_day=True)
    assert parse_instant("2027-03-05/2027-03-07", "UTC") == days
    assert parse_instant("2027-03-05/P3D", "UTC") == days
    assert parse_instant("2027-03-05T19:00Z/PT90M", "UTC").ends_at == utc("2027-03-05 20:30")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0001-01-01T00:00:00Z",
        "9999-12-31T23:59:59-12:00",
        "2027-02-30",
        "2027-03-05T25:00",
        "2027-03-05 10:00-12:00",
        "2027-03-05-07",
        "2027-03-07/2027-03-05",
        "5 March 2027",
    ],
)
def test_not_an_instant(text):
    assert parse_instant(text, "UTC") is None


def test_machine_text_and_plain_titles_never_load_babel():
    program = """
import sys, datetime
from eventcrawl import parse_when
from eventcrawl.parsing import countries, status
assert parse_when("2027-03-05 19:00", timezone="UTC", now=datetime.datetime.now(datetime.UTC))
assert countries.country_code("Poland") == "PL" and status.split_status("SOLD OUT: X").sold_out
assert "babel" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_clock_changes():
    assert localize(datetime(2026, 10, 25, 2, 30), "Europe/Berlin") == utc("2026-10-25 00:30")
    assert localize(datetime(2027, 3, 28, 2, 30), "Europe/Berlin") == utc("2027-03-28 01:30")
    assert parse_when("25.10.2026 02:30 CET", **BERLIN).starts_at == utc("2026-10-25 01:30")
    night = parse_when("24.10.2026 23:00-05:00", **BERLIN)
    assert night.ends_at - night.starts_at == timedelta(hours=7)


def test_doors_are_kept_beside_the_start():
    when = parse_when("10 Oct, doors 7pm, show 8pm", **LONDON)
    assert (when.doors_at, when.starts_at) == (utc("2026-10-10 18:00"), utc("2026-10-10 19:00"))


def test_epochs_near_now():
    assert parse_when("1800000000000", **LONDON) == When(utc("2027-01-15 08:00"))
    assert parse_when("1000000000", **LONDON) is None


def test_bad_arguments_name_their_fix():
    with pytest.raises(ValueError, match="IANA name"):
        parse_when("10 Oct", timezone="Warsaw", now=NOW)
    with pytest.raises(ValueError, match="no time zone"):
        parse_when("10 Oct", timezone="UTC", now=datetime(2026, 9, 14))


def test_an_unknown_language_is_read_as_english():
    assert parse_when("10 Oct 8pm", **LONDON | {"language": "../xx"}) == When(
        utc("2026-10-10 19:00")
    )


def test_long_text_is_refused():
    assert parse_when("10 Oct" + " " * 494, **LONDON)
    assert parse_when("10 Oct" + " " * 495, **LONDON) is None


def days_of(rows):
    found = parse_when_rows(rows.split(" | "), **LONDON)
    zone = ZoneInfo("Europe/London")
    return " ".join(f"{w.starts_at.astimezone(zone):%y-%m-%d}" if w else "-" for w in found)


@pytest.mark.parametrize(
    ("rows", "days"),
    [
        # Old rows at the top stay past, and a list may run for over a year.
        ("1 May | 1 Jul | 20 Sep", "26-05-01 26-07-01 26-09-20"),
        (
            "1 Oct | 1 Feb | tba | 1 Jun | 20 Aug | 5 Oct",
            "26-10-01 27-02-01 - 27-06-01 27-08-20 27-10-05",
        ),
        ("20 Sep | 1 Jul | 1 May", "26-09-20 26-07-01 26-05-01"),
        ("1 Dec 2027 | 5 Jan", "27-12-01 28-01-05"),
        ("20 Dec | 5 Jan 2028", "27-12-20 28-01-05"),
        ("1 Apr 2028 | Mon 5 Jun", "28-04-01 28-06-05"),
        ("1 Oct | Mon 2 Oct | 3 Oct", "26-10-01 - 26-10-03"),
        # In alphabetical order, the rows say nothing of each other.
        (
            "1 May | 1 Dec | 1 Oct | 1 Jun | 1 Nov",
            "27-05-01 26-12-01 26-10-01 27-06-01 26-11-01",
        ),
        ("10/11/2026 | 10/23/2026", "26-10-11 26-10-23"),
        ("2026-10-01 | tomorrow | 3-5 Oct", "26-10-01 26-09-15 26-10-03"),
    ],
)
def test_rows(rows, days):
    assert days_of(rows) == days


@pytest.mark.parametrize(
    ("text", "has"),
    [
        ("Sa. 10.10.2026", "date weekday year"),
        ("Einlass: 19.30 Uhr", "time doors"),
        ("Okt. 2026", "month year"),
        ("Mittwoch,", "weekday"),
        ("heute", "date"),
    ],
)
def test_shapes(text, has):
    shape = scan_text(text, "de")
    flags = ("date", "time", "weekday", "month", "year", "doors")
    assert {flag for flag in flags if getattr(shape, f"has_{flag}")} == set(has.split())
    assert shape.coverage == 1


def test_coverage_is_low_for_other_text():
    assert scan_text("12,50 €", "de").coverage == 0
    assert 0 < scan_text("Sunday Blues Jam with the house band", "en").coverage < 0.3


@pytest.mark.parametrize(
    "language", [*words.languages(), "bg", "et", "he", "id", "lt", "lv", "sl", "sr", "vi"]
)
def test_what_cldr_writes_is_read_back(language):
    for month in range(1, 13):
        moment = datetime(2027, month, 2 * month, month + 9, 30, tzinfo=UTC)
        for width in ("full", "long", "medium"):
            day = format_date(moment, width, locale=language)
            text = f"{day}, {format_time(moment, 'short', locale=language)}"
            found = parse_when(text, timezone="UTC", language=language, now=NOW)
            assert found == When(moment), text


PIECES = (
    "0 1 3 12 19 24 30 31 2026 0000 9999 :00 .10 . , / - + & ' h pm am uhr th oct feb mar fri "
    "today at until doors show noon midnight was now X CET GMT Z € 月 ² ٣ \ue201 x"
).split()
TEXTS = st.text() | st.lists(st.sampled_from(PIECES + [" "] * 12), max_size=14).map("".join)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=3), st.sampled_from(["en", "de", "es", "ja", None]))
def test_any_text_gives_a_consistent_answer(texts, language):
    place = LONDON | {"language": language}
    for when in [parse_when(texts[0], **place), *parse_when_rows(texts, **place)]:
        if when:
            assert when.starts_at.tzinfo is UTC
            assert when.ends_at is None or when.ends_at > when.starts_at
            assert when.doors_at is None or when.doors_at <= when.starts_at
    assert 0 <= scan_text(texts[0], language).coverage <= 1


def test_a_thirteenth_month_is_not_read_as_a_day():
    assert parse_when("10.13.2026", **BERLIN) is None
