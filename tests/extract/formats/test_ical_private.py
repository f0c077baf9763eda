"""Entries that a feed's owner did not mean for the public."""

import pytest

from tests.support.reading import calendar, local, reading, shows, vevent

FRIDAY = "DTSTART:20270305T200000"
THRICE = "RRULE:FREQ=WEEKLY;COUNT=3"
SECOND = "RECURRENCE-ID:20270312T200000"


def left_out(*entries):
    result = reading(calendar(*entries))
    assert "Salaries" not in repr(result)
    ids = [(x.reason, x.row["external_id"]) for x in result.rejections]
    return [local(x)[8:10] for x in result.listings], ids


@pytest.mark.parametrize(
    "entry",
    [
        vevent(FRIDAY, "CLASS:PRIVATE", summary="Salaries"),
        vevent(FRIDAY, "class:confidential", THRICE, summary="Salaries"),
        vevent("DTSTART:soon", "CLASS:PRIVATE", summary="Salaries"),
        vevent(FRIDAY, "CLASS:PRIVATE", "RRULE:Salaries"),
        vevent(FRIDAY, "DESCRIPTION:Salaries", summary="Busy"),
        *(
            vevent(FRIDAY, summary=word)
            for word in ("BUSY", "(busy)", "Zajęty", "予定あり", "Away")
        ),
    ],
)
def test_a_private_entry_gives_only_its_id(entry):
    assert left_out(entry) == ([], [("private", "a")])


@pytest.mark.parametrize("title", ["Busy Bees Storytime", "Private Lives", "Free", "🎸"])
def test_shows_with_such_words_are_events(title):
    feed = calendar(vevent(FRIDAY, "CLASS:PUBLIC", "LOCATION:Attic", summary=title))
    assert shows(feed) == [(title, "2027-03-05 20:00")]


def test_one_private_date_of_a_series():
    change = vevent(SECOND, "CLASS:PRIVATE", summary="Salaries")
    expected = ["05", "19"], [("private", "a/2027-03-12T19:00:00Z")]
    assert left_out(vevent(FRIDAY, THRICE), change) == expected


def test_the_changed_dates_of_a_private_series_are_private():
    series = vevent(FRIDAY, THRICE, "CLASS:PRIVATE")
    assert left_out(series, vevent(SECOND, summary="Salaries")) == ([], [("private", "a")])


def test_a_private_revision_replaces_the_public_one():
    hidden = vevent("DTSTART:20270306T200000", "SEQUENCE:1", summary="Busy")
    assert left_out(vevent(FRIDAY), hidden) == ([], [("private", "a")])


def test_a_private_entry_that_has_ended_is_past():
    old = vevent("DTSTART:20260306T200000", THRICE, "CLASS:PRIVATE", summary="Salaries")
    assert left_out(old) == ([], [("past", "a")])
