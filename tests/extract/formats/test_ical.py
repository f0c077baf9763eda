from datetime import timedelta

import pytest

from eventcrawl import read_events
from tests.support.reading import (
    NOW,
    calendar,
    listings,
    local,
    one,
    reading,
    shows,
    starts,
    vevent,
)

FRIDAY = "DTSTART;TZID=Europe/Berlin:20270305T200000"
CUSTOM_ZONE = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T020000
TZOFFSETFROM:-0400
TZOFFSETTO:-0500
RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:-0500
TZOFFSETTO:-0400
RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE"""


def test_fields_escapes_and_alarms():
    listing = one(
        calendar(
            vevent(
                FRIDAY,
                "BEGIN:VALARM\r\nDESCRIPTION:Reminder\r\nDURATION:PT5M\r\nEND:VALARM",
                "DURATION:PT2H",
                "DESCRIPTION:One\\ntwo",
                'LOCATION;ALTREP="https://map.example":Attic\\, Ring 1\\, Berlin',
                "GEO:52.5;13.4",
                "URL:https://hall.example/e/owl",
                summary="Owl\\, Wren \r\n & Co",
            )
        )
    )
    assert (listing.external_id, listing.title, listing.description) == (
        "a",
        "Owl, Wren & Co",
        "One\ntwo",
    )
    assert listing.ends_at - listing.starts_at == timedelta(hours=2)
    venue = listing.venue_data
    assert (venue.name, venue.address, venue.latitude) == ("Attic", "Ring 1, Berlin", 52.5)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("DTSTART:20270305T200000", "2027-03-05 20:00"),
        ("DTSTART:20270305T190000Z", "2027-03-05 20:00"),
        ("dtstart;tzid=europe/london:20270305T1900", "2027-03-05 20:00"),
        ("DTSTART;TZID=Eastern Standard Time:20270305T140000", "2027-03-05 20:00"),
        ("DTSTART;TZID=/mozilla.org/20050126_1/Europe/London:20270305T190000", "2027-03-05 20:00"),
        ("DTSTART;TZID=(UTC+01:00) Amsterdam, Berlin:20270305T200000", "2027-03-05 20:00"),
        ("DTSTART;TZID=GMT+03:00:20270305T220000", "2027-03-05 20:00"),
        ("DTSTART:2027-03-05T20:00:00", "2027-03-05 20:00"),
        ("DTSTART;VALUE=DATE:20270305", "2027-03-05"),
        ("DTSTART:20270305", "2027-03-05"),
    ],
)
def test_spellings_of_the_start(line, expected):
    assert starts(calendar(vevent(line))) == [expected]


def test_a_zone_known_only_from_its_definition():
    start = "DTSTART;TZID=Customized Time Zone:20270308T120000"
    feed = calendar(CUSTOM_ZONE, vevent(start, "RRULE:FREQ=WEEKLY;COUNT=2"))
    assert [listing.starts_at.hour for listing in listings(feed)] == [17, 16]
    other = feed.replace("-0500", "-0800").replace("-0400", "-0700")
    assert [listing.starts_at.hour for listing in listings(other)] == [20, 19]


def test_a_zone_with_an_endless_rule_is_refused():
    zone = CUSTOM_ZONE.replace("FREQ=YEARLY;BYDAY=1SU", "FREQ=SECONDLY")
    result = reading(calendar(zone, vevent("DTSTART;TZID=Customized Time Zone:20270308T120000")))
    assert (result.listings, [x.reason for x in result.rejections]) == ([], ["bad_timezone"])


@pytest.mark.parametrize(
    ("name", "utc_hour"),
    [
        ("(UTC-05:00) Eastern Time (US & Canada)", 16),
        ("(GMT-08.00) Pacific Time (US & Canada); Tijuana", 19),
        ("Central Time (US & Canada)", 17),
        ("Pacific Daylight Time", 19),
        ("(UTC-07:00) Arizona", 19),
        ("(UTC+00:00) Dublin, Edinburgh, Lisbon, London", 11),
        ("(GMT) Greenwich Mean Time : Dublin, Edinburgh, Lisbon, London", 11),
        ("(UTC+10:00) Canberra, Melbourne, Sydney", 2),
        ("(UTC) Coordinated Universal Time", 12),
        ("America-New_York", 16),
        ("US-Eastern", 16),
        ("Amsterdam, Berlin", 10),
        ("CEST", 10),
    ],
)
def test_zones_as_programs_show_them(name, utc_hour):
    assert (
        one(calendar(vevent(f'DTSTART;TZID="{name}":20270705T120000'))).starts_at.hour == utc_hour
    )


@pytest.mark.parametrize(
    "name", ["Hall time", "IST", "Cordoba", "(UTC-05:00) Somewhere", "(UTC+09:00) Berlin"]
)
def test_an_unknown_zone_is_never_guessed(name):
    result = reading(calendar(vevent(f'DTSTART;TZID="{name}":20270705T120000')))
    assert (result.listings, [x.reason for x in result.rejections]) == ([], ["bad_timezone"])


def test_an_unknown_zone_costs_an_end_but_refuses_an_exception():
    assert one(calendar(vevent(FRIDAY, "DTEND;TZID=Odd:20270305T220000"))).ends_at is None
    weekly = vevent(FRIDAY, "RRULE:FREQ=WEEKLY", "EXDATE;TZID=Odd:20270312T200000")
    assert [x.reason for x in reading(calendar(weekly)).rejections] == ["bad_timezone"]


def test_the_sources_own_abbreviation_follows_its_clock_changes():
    feed = calendar(vevent("DTSTART;TZID=EST:20270705T120000"))
    assert starts(feed, timezone="America/New_York") == ["2027-07-05 12:00"]


@pytest.mark.parametrize(
    ("line", "hours"),
    [
        ("DURATION:PT8H", 8),
        ("DURATION:PT24H", 24),
        ("DURATION:P1D", 23),
        ("DURATION:P1DT2H", 25),
        ("DTEND;TZID=Europe/Berlin:20270328T060000", 7),
    ],
)
def test_lengths_across_a_clock_change(line, hours):
    listing = one(calendar(vevent("DTSTART;TZID=Europe/Berlin:20270327T220000", line)))
    assert listing.ends_at - listing.starts_at == timedelta(hours=hours)


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        ("", "2027-03-06 00:00"),
        ("DTEND:20270306T020000", "2027-03-06 00:00"),
        ("DTEND:20270306T000000", "2027-03-06"),
        ("DTEND:20270306T235900", "2027-03-06"),
        ("DTEND:20270307T000000", "2027-03-06"),
        ("DTEND;VALUE=DATE:20270307", "2027-03-06"),
    ],
)
def test_midnight_is_a_time_unless_the_end_makes_it_a_day(end, expected):
    assert starts(calendar(vevent("DTSTART:20270306T000000", end))) == [expected]


@pytest.mark.parametrize(
    "html", ["<html-blob>Hi</html-blob>", '<!DOCTYPE HTML><html><meta charset="windows-1252">']
)
def test_html_in_a_description_changes_nothing(html):
    feed = calendar(vevent(FRIDAY, f"X-ALT-DESC;FMTTYPE=text/html:{html}", summary="Żółw")).encode()
    (listing,) = read_events(feed, content_type="text/calendar", now=NOW)
    assert listing.title == "Żółw"


def test_a_page_that_quotes_a_calendar_is_not_one():
    assert starts(f"<html><pre>\n{calendar(vevent(FRIDAY))}</pre></html>") == []


@pytest.mark.parametrize("fold", [b"\r\n ", b"\n ", b"\r\n\t", b"\r ", b"\r\r\n "])
def test_a_line_folded_after_every_byte(fold):
    title = fold.join(bytes([byte]) for byte in "Żółw字😀".encode())
    feed = calendar(vevent(FRIDAY, summary="@")).encode().replace(b"@", title)
    assert read_events(feed, content_type="text/calendar", now=NOW)[0].title == "Żółw字😀"


@pytest.mark.parametrize(
    ("language", "word"),
    [("pl", "Anulowano: "), ("da", "Annulleret: "), ("ja", "キャンセル済み: "), ("zh", "已取消：")],
)
def test_outlooks_word_for_cancelled(language, word):
    feed = calendar(vevent(FRIDAY, "STATUS:CONFIRMED", summary=f"{word}Owl Trio"))
    listing = one(feed, language=language)
    assert (listing.title, listing.status) == ("Owl Trio", "cancelled")


def test_tentative_is_not_postponed():
    assert one(calendar(vevent(FRIDAY, "STATUS:TENTATIVE"))).status == "scheduled"


@pytest.mark.parametrize(("town", "start"), [("Potsdam", "19:00"), ("London, UK", "20:00")])
def test_a_calendars_zone_gives_way_where_its_towns_are_in_the_sources(town, start):
    entry = vevent("DTSTART:20270305T190000", f"LOCATION:Lantern Hall, 4 Quay Street, {town}")
    assert starts(calendar("X-WR-TIMEZONE:Europe/London", entry)) == [f"2027-03-05 {start}"]


def test_the_calendars_zone_settles_floating_times_and_series_in_utc():
    floating = calendar("X-WR-TIMEZONE:Europe/London", vevent("DTSTART:20270305T190000"))
    assert starts(floating) == ["2027-03-05 20:00"]
    assert one(floating, timezone=None).timezone == "Europe/London"
    weekly = vevent("DTSTART:20270326T190000Z", "RRULE:FREQ=WEEKLY;COUNT=2")
    assert starts(calendar("X-WR-TIMEZONE:Europe/Berlin", weekly))[1] == "2027-04-02 20:00"
    assert starts(calendar(weekly))[1] == "2027-04-02 21:00"


def test_wordpress_left_at_utc_writes_wall_times():
    show = vevent("DTSTART;TZID=UTC:20270305T200000")
    assert starts(calendar("PRODID:-//Hall - ECPv6.2//EN", show)) == ["2027-03-05 20:00"]
    assert starts(calendar(show)) == ["2027-03-05 21:00"]


@pytest.mark.parametrize(
    ("end", "last_day"),
    [("20270306", None), ("20270305", None), ("20270308", "2027-03-06T23:00:00Z")],
)
def test_dtend_is_exclusive(end, last_day):
    listing = one(calendar(vevent("DTSTART;VALUE=DATE:20270305", f"DTEND;VALUE=DATE:{end}")))
    assert (listing.all_day, listing.to_json()["ends_at"]) == (True, last_day)


def test_outlooks_all_day_flag():
    lines = "DTSTART:20270304T230000Z", "DTEND:20270305T230000Z", "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"
    listing = one(calendar(vevent(*lines)))
    assert (local(listing), listing.ends_at) == ("2027-03-05", None)


def test_exceptions_in_any_form():
    feed = vevent(
        FRIDAY,
        "RRULE:FREQ=WEEKLY;UNTIL=20270402",
        "EXDATE:20270312T190000Z,nonsense",
        "EXDATE;VALUE=DATE:20270319",
        "RDATE;VALUE=PERIOD:20270310T170000Z/PT1H",
    )
    assert starts(calendar(feed)) == [
        "2027-03-05 20:00",
        "2027-03-10 18:00",
        "2027-03-26 20:00",
        "2027-04-02 20:00",
    ]


def test_a_moved_or_cancelled_date_keeps_its_id():
    series = vevent(FRIDAY, "RRULE:FREQ=WEEKLY;COUNT=3", "LOCATION:Attic")
    moved = vevent("RECURRENCE-ID:20270312T190000Z", "DTSTART:20270313T180000Z")
    cancelled = vevent(
        "RECURRENCE-ID;TZID=Europe/Berlin:20270319T200000", "STATUS:CANCELLED", summary=""
    )
    after = {x.external_id: x for x in listings(calendar(moved, series, cancelled))}
    assert after.keys() == {x.external_id for x in listings(calendar(series))}
    assert [(local(x), x.status, x.title, x.venue_data.name) for _, x in sorted(after.items())] == [
        ("2027-03-05 20:00", "scheduled", "Owl Trio", "Attic"),
        ("2027-03-13 19:00", "scheduled", "Owl Trio", "Attic"),
        ("2027-03-19 20:00", "cancelled", "Owl Trio", "Attic"),
    ]


def test_a_change_to_this_and_future_dates():
    change = vevent(
        "RECURRENCE-ID;RANGE=THISANDFUTURE:20270312T190000Z", "DTSTART:20270312T200000Z"
    )
    feed = calendar(vevent(FRIDAY, "RRULE:FREQ=WEEKLY;COUNT=3"), change)
    assert starts(feed) == ["2027-03-05 20:00", "2027-03-12 21:00", "2027-03-19 21:00"]


def test_a_revision_replaces_its_event_but_a_reused_uid_loses_nothing():
    later = "DTSTART:20270306T200000"
    assert starts(calendar(vevent(later, "SEQUENCE:2"), vevent(FRIDAY))) == ["2027-03-06 20:00"]
    assert len({x.external_id for x in listings(calendar(vevent(later), vevent(FRIDAY)))}) == 2


def test_one_show_under_two_uids_is_listed_once():
    assert len(listings(calendar(vevent(FRIDAY), vevent(FRIDAY, uid="b")))) == 1


def test_an_old_endless_series_runs_to_the_horizon():
    found = starts(calendar(vevent("DTSTART:19500106T200000", "RRULE:FREQ=WEEKLY")))
    assert (found[0], found[-1]) == ("2027-03-05 20:00", "2028-03-31 20:00")


def test_a_bad_property_costs_at_most_its_event():
    result = reading(
        calendar(
            vevent(FRIDAY, "DTEND:soon", "GEO:here", "no colon", 'X-A;B="c:d', "SEQUENCE:x"),
            vevent("DTSTART:20271345", uid="b"),
            vevent(FRIDAY, "RRULE:FREQ=OFTEN", uid="c"),
        )
    )
    assert [listing.external_id for listing in result.listings] == ["a"]
    assert [rejection.reason for rejection in result.rejections] == [
        "unreadable_date",
        "bad_recurrence",
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\r\n", "\n").encode(),
        lambda text: text.replace("\r\n", "\r").encode(),
        lambda text: text.replace("\r\n", "\r\r\n").encode(),
        lambda text: ("\r\n" + text).encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode().replace(b"\xc3\xa9", b"\xc3\r\n \xa9"),
        lambda text: text.replace("END:VCALENDAR", "").encode(),
    ],
)
def test_however_the_file_was_saved(saved):
    assert shows(saved(calendar(vevent(FRIDAY, summary="Café")))) == [("Café", "2027-03-05 20:00")]


def test_an_all_day_series_with_its_midnights_written_in_utc():
    lines = "RRULE:FREQ=DAILY;UNTIL=20270306T230000Z", "EXDATE:20270305T230000Z"
    assert starts(calendar(vevent("DTSTART:20270305", *lines))) == ["2027-03-05", "2027-03-07"]


def test_a_teams_name_is_not_the_venue_of_its_away_games():
    games = [
        vevent(FRIDAY, f"LOCATION:{town}", uid=town, summary=f"Owls at {town}")
        for town in ("Hamburg\\, Germany", "Leipzig\\, Germany")
    ]
    found = listings(calendar("X-WR-CALNAME:Spree Owls", vevent(FRIDAY), *games))
    assert sorted((x.venue_data.city, x.venue_data.name) for x in found) == [
        ("Berlin", "Spree Owls"),
        ("Hamburg", "TBA"),
        ("Leipzig", "TBA"),
    ]


def test_an_organisation_named_after_a_near_town_is_taken_to_be_there():
    [found] = listings(calendar("X-WR-CALNAME:Potsdam Arts Society", vevent(FRIDAY)))
    venue = found.venue_data
    assert (venue.city, venue.as_written.city) == ("Potsdam", "Berlin")
