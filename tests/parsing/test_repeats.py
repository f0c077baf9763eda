"""Typed dates and rules, as the dates that they give from Monday 1 March 2027."""

import random
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from eventcrawl.model.context import Context
from eventcrawl.model.failures import CrawlError
from eventcrawl.operations.imports.by_hand import preview_entry

NOW = datetime(2027, 3, 1, 6, tzinfo=UTC)
ZONES = {"GB": "Europe/London", "PL": "Europe/Warsaw", "DE": "Europe/Berlin", "US": "US/Eastern"}
SUMMER = "5: 05-06 18:00, 06-03 18:00, 07-01 18:00"


def dates(country, **cells):
    """The number of dates, the first three, and the first one's end."""
    context = Context(source="s", now=NOW, timezone=ZONES[country], country=country, city="Town")
    found = preview_entry({"title": "Market"} | cells, context)
    starts = (x.local_start.strftime("%m-%d" + " %H:%M" * (not x.all_day)) for x in found[:3])
    end = found[0].ends_at and found[0].ends_at.astimezone(ZoneInfo(ZONES[country]))
    return f"{len(found)}: {', '.join(starts)}" + (f" to {end:%m-%d %H:%M}" if end else "")


@pytest.mark.parametrize(
    ("country", "text", "expected"),
    [
        ("GB", "first Thursday of the month, 18:00, May to September", SUMMER),
        ("US", "1st Thursdays, May-Sept, 6 PM", SUMMER),
        ("PL", "pierwszy czwartek miesiąca, godz. 18.00, od maja do września", SUMMER),
        ("DE", "jeden ersten Donnerstag im Monat, 18 Uhr, Mai bis September", SUMMER),
        ("GB", "jeden 1. Donnerstag, 18 Uhr, Mai bis September", SUMMER),
        ("GB", "RRULE:FREQ=MONTHLY;BYDAY=1TH;BYMONTH=5,6,7,8,9, 18:00", SUMMER),
        ("GB", "freq=monthly;byday=th;bysetpos=1;byhour=18 May to September", SUMMER),
        ("GB", "Sundays 9am-1pm from 21 March 2027", "55: 03-21 09:00, 03-28 09:00, 04-04 09:00 to 03-21 13:00"),
        ("GB", "Fridays 22:00-04:00 until 5 March 2027", "1: 03-05 22:00 to 03-06 04:00"),
        ("GB", "1st and 3rd Tuesday", "27: 03-02, 03-16, 04-06"),
        ("GB", "last Friday of every month except April", "12: 03-26, 05-28, 06-25"),
        ("GB", "every other Tuesday from 3 March 2027", "29: 03-09, 03-23, 04-06"),
        ("PL", "co drugi wtorek od 3.03.2027", "29: 03-09, 03-23, 04-06"),
        ("PL", "od poniedziałku do piątku do 9.03.2027", "7: 03-01, 03-02, 03-03"),
        ("GB", "daily, 1 to 9 May 2027, except Mondays", "8: 05-01, 05-02, 05-04"),
        ("GB", "Mondays and Thursdays 1 May to 14 May", "4: 05-03, 05-06, 05-10"),
        ("GB", "Mon-Wed 1 May to 7 May", "3: 05-03, 05-04, 05-05"),
        ("GB", "daily in March 2027 except Mondays, 3 March 2027", "25: 03-02, 03-04, 03-05"),
        ("GB", "every weekend, November to February", "34: 11-06, 11-07, 11-13"),
        ("GB", "every Friday except 5, 12 and 19 March 2027", "54: 03-26, 04-02, 04-09"),
        ("GB", "Fridays in December except Fri 10/12/2027 and 24 Dec to 6 Jan", "2: 12-03, 12-17"),
        ("GB", "monthly on the 1st and 15th", "27: 03-01, 03-15, 04-01"),
        ("GB", "last day of the month", "13: 03-31, 04-30, 05-31"),
        ("GB", "every year on 3 May", "1: 05-03"),
        ("GB", "FREQ=WEEKLY;COUNT=3, from 2027-02-26", "2: 03-05, 03-12"),
        ("GB", "FREQ=WEEKLY;BYDAY=SU;UNTIL=20270314T090000Z, 10:00", "1: 03-07 10:00"),
    ],
)  # fmt: skip
def test_a_rule_gives_its_dates(country, text, expected):
    assert dates(country, repeats=text) == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Thursdays in term time", "the word 'term'"),
        ("every second Tuesday", 'add "of the month"'),
        ("every other Tuesday", "first date"),
        ("monthly", "first date"),
        ("Thursday of the month", "say which"),
        ("Saturdays 7:30", "not clear"),
        ("Mondays 18:00, Thursdays 10:00", "a row for each time"),
        ("Mondays in May, Tuesdays in June", "two rules"),
        ("Mondays and the last Friday", "two rules"),
        ("daily except Mondays in August", "not understood"),
        ("daily except Mondays, 1 to 9 May 2027", "not understood"),
        ("daily, Sat 1 May to 9 May", "not understood"),
        ("Fridays except Thu 12 March 2027", "not understood"),
        ("Thursdays until 30 September", "give the year"),
        ("Thursdays from 2027-06-01 until 2027-05-01", "is before"),
        ("Thursdays except 31 April", "does not have"),
        ("FREQ=WEEKLY;BYDAYS=SU", "unknown or empty part"),
        ("FREQ=SECONDLY", "FREQ must be"),
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "no date|steps"),
        ("FREQ=WEEKLY;BYDAY=SU on Mondays", "not both"),
        ("Sundays " * 100, "over 500 characters"),
    ],
)
def test_a_rule_that_is_not_clear_is_refused(text, said):
    with pytest.raises(CrawlError, match=said):
        dates("GB", repeats=text)


EVENING = "1: 03-05 19:00 to 03-05 21:00"


@pytest.mark.parametrize(
    ("country", "cells", "expected"),
    [
        ("GB", "date=05/03/2027 | time=19:00 | end_time=21:00", EVENING),
        ("US", "date=3/5/27 | time=7:00:00 PM | end_date=3/5/27 | end_time=9:00 PM", EVENING),
        ("DE", "day=Freitag | date=05.03.27 | start=19 Uhr | until=21 Uhr", EVENING),
        ("PL", "date=05.03.2027 00:00 | time=19.00 | end=21", EVENING),
        ("PL", "start=2027-03-05T18:00:00Z | end=2027-03-05T20:00:00Z | repeats=nie", EVENING),
        ("GB", "date=05/03/2027-07/03/2027", "1: 03-05 to 03-07 00:00"),
        ("US", "date=3/5/2027 | end_date=3/6/2027 | end_time=12:00 AM | all_day=True", "1: 03-05"),
        ("GB", "date=every Sunday | time=9:00 | until=07/03/2027", "1: 03-07 09:00"),
        (
            "GB",
            "date=Thu 04/03/2027 | repeats=weekly | until=1/4/2027 | except=11/03/27; 18/03/27",
            "3: 03-04, 03-25, 04-01",
        ),
    ],
)
def test_columns_are_read_together(country, cells, expected):
    assert dates(country, **dict(cell.split("=") for cell in cells.split(" | "))) == expected


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"date": "46451"}, "how a spreadsheet holds"),
        ({"date": "Friday", "time": "19:00"}, "not one clear date"),
        ({"day": "Monday", "date": "2027-03-05"}, "not one clear date"),
        ({"date": "2027-03-05", "time": "7:30"}, "am or pm"),
        ({"date": "2027-03-05", "end_date": "the 45th"}, "not one clear date"),
        ({"date": "2027-03-05", "except": "2027-03-12"}, "how it repeats"),
        ({"date": "2027-03-05", "end_date": "2027-03-07", "repeats": "yearly"}, "under until"),
        ({"repeats": "Thursdays 18:00", "time": "19:00"}, "two values"),
        ({"date": "2027-03-05", "online": "perhaps"}, "yes or no"),
    ],
)
def test_cells_that_are_not_clear_are_refused(cells, said):
    with pytest.raises(CrawlError, match=said):
        dates("GB", **cells)


def test_any_jumble_of_words_gives_dates_or_a_message():
    pieces = (
        "every other first last 2nd 31st 0 3 99 day weeks month yearly Mon Sundays weekends May Feb"
        " 2027 9999 30/02 2027-05-06 1.1.1900 18:00 24:00 7pm - to and , from until except doors"
        " tomorrow FREQ=DAILY FREQ=YEARLY;COUNT=x FREQ=WEEKLY;UNTIL=1 FREQ=MONTHLY;INTERVAL=0"
    ).split()
    chance, read = random.Random(1), 0
    for _ in range(600):
        columns = chance.sample(["repeats", "repeats", "date", "end", "except", "time"], 2)
        cells = {x: " ".join(chance.choices(pieces, k=chance.randint(1, 3))) for x in columns}
        try:
            read += bool(dates("GB", **cells))
        except CrawlError as error:
            assert error.message, cells
    assert 0 < read < 600
