"""Dates and durations as programs write them."""

from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventcrawl.parsing.dates import When, parse_instant, read_moment
from eventcrawl.parsing.durations import read_iso_duration

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
walls = st.datetimes(datetime(2002, 1, 1), datetime(2199, 1, 1)).map(
    lambda wall: wall.replace(microsecond=0, fold=0)
)
offsets = st.integers(-12 * 4, 14 * 4).map(lambda n: timezone(timedelta(minutes=15 * n)))


def iso_spellings(moment):
    offset = moment.isoformat()[19:]
    return [
        moment.isoformat(),
        moment.isoformat(" ", "microseconds"),
        f"{moment:%Y%m%dT%H%M%S%z}",
        f"{moment:%Y/%m/%d %H:%M:%S %z}",
        f"{moment:%Y-%m-%dT%I:%M:%S} {'PM' if moment.hour >= 12 else 'AM'}{offset}",
        f"{moment.year}-{moment.month}-{moment.day}T{moment.hour}:{moment:%M:%S}{offset}",
    ]


@seeded
@given(walls, st.none() | offsets)
def test_every_iso_spelling_keeps_its_wall_time_and_offset(wall, offset):
    moment = wall.replace(tzinfo=offset)
    instant = wall.replace(tzinfo=offset or ZoneInfo("Europe/Berlin")).astimezone(UTC)
    for text in iso_spellings(moment):
        assert read_moment(text).isoformat() == moment.isoformat(), text
        assert parse_instant(text, "Europe/Berlin") == When(instant), text


@seeded
@given(walls, offsets)
def test_unix_times_and_mail_dates_give_their_instant(wall, offset):
    moment = wall.replace(tzinfo=offset)
    seconds = int(moment.timestamp())
    for value in (seconds, seconds + 0.5, f"{seconds}250", f"/Date({seconds}000+0100)/"):
        assert read_moment(value) == moment, value
    for text in (format_datetime(moment), f"{moment:%a %b %d %Y %H:%M:%S GMT%z} (Local Time)"):
        assert read_moment(text).isoformat() == moment.isoformat(), text


@seeded
@given(walls, offsets, st.integers(0, 30), st.text("0123456789-+:TZ/ P.", max_size=3))
def test_a_damaged_date_is_read_alike_everywhere_or_not_at_all(wall, offset, place, damage):
    for sound in iso_spellings(wall.replace(tzinfo=offset)):
        text = sound[:place] + damage + sound[place + 1 :]
        moment, when = read_moment(text), parse_instant(text, "UTC")
        if isinstance(moment, datetime) and when:
            assert when.starts_at == moment.replace(tzinfo=moment.tzinfo or UTC), text
        assert moment is None or 1900 <= moment.year < 2200


@pytest.mark.parametrize("value", ["2027-03-05", "20270305", 20270305, "2027-03-05Z", "20270305T"])
def test_a_day_stays_a_day(value):
    assert read_moment(value) == date(2027, 3, 5)


@pytest.mark.parametrize(
    "value",
    [None, True, 12, "0301234567", "2027-03-05T19:00:00-22:00", "2027-03-05/2027-03-07", "5 March"],
)
def test_not_a_moment(value):
    assert read_moment(value) is None


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("PT90M", 90), ("pt1.5h", 90), ("+P1W", 10080), ("P0Y0M0DT2H30M0S", 150), ("PT0S", 0)],
)
def test_iso_durations(text, minutes):
    assert read_iso_duration(text) == timedelta(minutes=minutes)


@pytest.mark.parametrize("text", [None, "P", "P90M", "P1Y", "-PT1H", "01:30", "P999999999D"])
def test_not_an_iso_duration(text):
    assert read_iso_duration(text) is None
