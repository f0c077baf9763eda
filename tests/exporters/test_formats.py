import csv
import json
from datetime import UTC, date, datetime
from io import BytesIO, StringIO
from itertools import islice, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icalendar import Calendar

from eventcrawl import read_events
from eventcrawl.exporters.formats import FORMATS
from eventcrawl.exporters.ical import write_calendar
from eventcrawl.exporters.spreadsheet import SafeCsvItemExporter, cell
from tests.support.commands import line

PIECES = [
    *"=+-@\t\r\n\x00\x0b\x1b\x85\u2028\ud800\udfff\"',;\\ ż字😀",
    "</script>",
    "\r\nEND:VEVENT",
]
hostile = st.lists(st.sampled_from(PIECES) | st.text(max_size=20), max_size=30).map("".join)


def event(**changes):
    stamps = {"revision": 7, "sequence": 2, "updated_at": "2027-03-01T09:00:00Z"}
    return line(**{"id": "evt_1", "status": "scheduled"} | stamps | changes)


def filled_with(text):
    return event(
        **dict.fromkeys(("title", "description", "category", "currency"), text),
        **dict.fromkeys(("source_url", "ticket_url", "image_url"), f"https://a.example/{text}"),
        venue=dict.fromkeys(("name", "address", "city", "country"), text),
        performers=[{"name": text}],
        listings=[{"source": text}],
    )


def written(name, *events):
    return "".join(FORMATS[name].write(events)).encode().decode()


def vevent(**changes):
    (found,) = Calendar.from_ical(written("ics", event(**changes))).walk("VEVENT")
    return found


def node(**changes):
    (found,) = json.loads(written("jsonld", event(**changes)))["@graph"]
    return found


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_streams(name):
    assert "Marta Lis Trio" in "".join(islice(FORMATS[name].write(repeat(event())), 4))


def test_a_timed_event_in_icalendar():
    place = {"address": "Długa 1, Kraków", "latitude": 50.06, "longitude": -0.00001}
    found = vevent(ends_at="2027-03-05T21:30:00Z", venue=place, title="Jazz; swing, and more")
    assert (found["UID"], found["SEQUENCE"], found["STATUS"]) == (
        "evt_1@eventcrawl",
        2,
        "CONFIRMED",
    )
    assert found["DTSTART"].dt == datetime(2027, 3, 5, 19, tzinfo=UTC)
    assert found["DTEND"].dt == datetime(2027, 3, 5, 21, 30, tzinfo=UTC)
    assert found["SUMMARY"] == "Jazz; swing, and more"
    assert found["LOCATION"] == "Klub Pod Lipami, Długa 1, Kraków"
    assert found["GEO"].to_ical() == "50.06;-1e-05"
    assert "DTEND" not in vevent()


def test_an_end_in_the_repeated_autumn_hour_is_kept():
    found = vevent(starts_at="2027-10-31T00:45:00Z", ends_at="2027-10-31T01:15:00Z")
    assert found["DTEND"].dt == datetime(2027, 10, 31, 1, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("ends_at", "last_day", "day_after"),
    [(None, None, date(2027, 3, 28)), ("2027-03-28T22:00:00Z", "2027-03-29", date(2027, 3, 30))],
)
def test_all_day_events_have_local_dates_across_a_clock_change(ends_at, last_day, day_after):
    times = {"all_day": True, "starts_at": "2027-03-26T23:00:00Z", "ends_at": ends_at}
    found = vevent(**times)
    assert (found["DTSTART"].dt, found["DTEND"].dt) == (date(2027, 3, 27), day_after)
    assert (node(**times)["startDate"], node(**times).get("endDate")) == ("2027-03-27", last_day)


@pytest.mark.parametrize(
    ("status", "in_ical", "in_schema"),
    [
        ("cancelled", "CANCELLED", ["https://schema.org/EventCancelled"]),
        ("postponed", "TENTATIVE", ["https://schema.org/EventPostponed"]),
        ("rescheduled", "CONFIRMED", ["https://schema.org/EventRescheduled"]),
        ("withdrawn", "CANCELLED", []),
    ],
)
def test_statuses(status, in_ical, in_schema):
    assert vevent(status=status)["STATUS"] == in_ical
    graph = json.loads(written("jsonld", event(status=status)))["@graph"]
    assert [each["eventStatus"] for each in graph] == in_schema


def test_json_ld_gives_local_times_and_the_film():
    found = node(
        status="rescheduled",
        previous_starts_at="2027-03-04T19:00:00Z",
        movie={"title": "Rejs", "runtime": 65, "tmdb_id": 12},
    )
    assert (found["@type"], found["startDate"]) == ("ScreeningEvent", "2027-03-05T20:00:00+01:00")
    assert found["previousStartDate"] == "2027-03-04T20:00:00+01:00"
    assert found["workPresented"]["duration"] == "PT65M"
    assert found["location"]["address"]["addressLocality"] == "Kraków"


@pytest.mark.parametrize(
    ("prices", "offer"),
    [
        ({}, None),
        ({"is_free": True}, {"@type": "Offer", "price": 0, "priceCurrency": "PLN"}),
        (
            {"min_price": 40, "max_price": 40},
            {"@type": "Offer", "price": 40, "priceCurrency": "PLN"},
        ),
        (
            {"min_price": 40, "max_price": 90},
            {"@type": "AggregateOffer", "lowPrice": 40, "highPrice": 90, "priceCurrency": "PLN"},
        ),
        (
            {"max_price": 90},
            {
                "@type": "Offer",
                "priceSpecification": {
                    "@type": "PriceSpecification",
                    "maxPrice": 90,
                    "priceCurrency": "PLN",
                },
            },
        ),
        ({"sold_out": True}, {"@type": "Offer", "availability": "https://schema.org/SoldOut"}),
    ],
)
def test_offers(prices, offer):
    assert node(currency="PLN", **prices).get("offers") == offer


def test_a_link_that_is_not_http_is_dropped():
    assert "URL" not in vevent(source_url="javascript:alert(1)")
    assert "url" not in node(source_url="javascript:alert(1)")


@given(hostile)
def test_icalendar_keeps_its_shape_whatever_the_text(text):
    output = written("ics", filled_with(text))
    lines = output.split("\r\n")
    assert all(len(each.encode()) <= 75 for each in lines)
    assert not any(character < " " and character != "\t" for character in "".join(lines))
    (found,) = Calendar.from_ical(output).walk("VEVENT")
    assert (found.errors, found["STATUS"]) == ([], "CONFIRMED")


@given(st.text(alphabet="aż字😀,;: ", min_size=1, max_size=200))
def test_folding_and_escaping_lose_nothing(text):
    assert vevent(description=f"{text}\nend")["DESCRIPTION"] == f"{text}\nend"


@given(hostile.filter(lambda text: "\ud800\udfff" not in text))  # JSON reads that as one character
def test_json_is_intact_on_one_line_and_safe_in_a_script(text):
    output = written("jsonl", filled_with(text))
    assert len(output.splitlines()) == 1
    assert json.loads(output) == filled_with(text)
    assert "<" not in output + written("jsonld", filled_with(text))


@given(hostile)
def test_no_csv_cell_is_a_formula(text):
    header, row = csv.reader(StringIO(written("csv", filled_with(text)), newline=""))
    assert len(row) == len(header)
    assert not any(each.lstrip().startswith(("=", "+", "-", "@")) for each in row)


def test_csv_keeps_numbers_and_gives_local_times():
    text = written("csv", event(venue={"latitude": 51.5, "longitude": -0.12}, is_free=False))
    (row,) = csv.DictReader(text.splitlines())
    assert (row["venue_longitude"], row["is_free"], row["ends_at"]) == ("-0.12", "false", "")
    assert row["local_start"] == "2027-03-05T20:00:00+01:00"
    assert cell("＝1+1") == "'＝1+1"


def test_scrapys_csv_feed_is_inert_and_holds_nested_values_as_json():
    file = BytesIO()
    exporter = SafeCsvItemExporter(file)
    exporter.export_item(
        {"title": "\x00=1+1", "venue_data": {"name": "Ż"}, "tags": ["@a"], "n": -1}
    )
    exporter.finish_exporting()
    (row,) = csv.DictReader(file.getvalue().decode().splitlines())
    assert row == {"title": "'=1+1", "venue_data": '{"name": "Ż"}', "tags": '["@a"]', "n": "-1"}


def read_back(text):
    return read_events(text, timezone="Europe/Warsaw", now=datetime(2027, 3, 1, tzinfo=UTC))


def test_a_calendar_has_a_name_a_refresh_interval_and_always_a_component():
    text = "".join(write_calendar([], name="Kraków; on"))
    assert "NAME:Kraków\\; on\r\nX-WR-CALNAME:Kraków\\; on\r\n" in text
    assert "REFRESH-INTERVAL;VALUE=DURATION:PT1H\r\nX-PUBLISHED-TTL:PT1H\r\n" in text
    assert [part.name for part in Calendar.from_ical(text).subcomponents] == ["VTIMEZONE"]
    assert Calendar.from_ical(written("ics", event()))["X-WR-CALNAME"] == "Events"


def test_a_show_that_is_off_says_so_in_its_title():
    assert vevent(status="cancelled")["SUMMARY"] == "Cancelled: Marta Lis Trio"
    assert vevent(status="postponed")["SUMMARY"] == "Postponed: Marta Lis Trio"
    assert vevent(status="withdrawn")["SUMMARY"] == "Marta Lis Trio"
    events = [event(status="cancelled"), event(status="withdrawn")]
    visible = Calendar.from_ical("".join(write_calendar(events, keep_cancelled_visible=True)))
    assert [each["STATUS"] for each in visible.walk("VEVENT")] == ["TENTATIVE", "CANCELLED"]


@pytest.mark.parametrize("status", ["scheduled", "cancelled", "postponed", "rescheduled"])
@pytest.mark.parametrize("title", ["Owl Trio: live", "Cancelled Plans", "-M-"])
@pytest.mark.parametrize("visible", [False, True])
def test_our_own_calendar_reads_back(status, title, visible):
    text = write_calendar([event(status=status, title=title)], keep_cancelled_visible=visible)
    assert [(x.title, x.status) for x in read_back("".join(text))] == [(title, status)]


def test_a_merged_event_is_not_read_back_as_a_cancelled_one():
    assert read_back(written("ics", event(status="merged", merged_into="evt_2"))) == []


def test_an_online_event_is_at_a_virtual_location():
    found = node(online=True, source_url="https://a.example/talk")
    place = {"@type": "VirtualLocation", "name": "Online", "url": "https://a.example/talk"}
    assert found["location"] == place
    assert found["eventAttendanceMode"] == "https://schema.org/OnlineEventAttendanceMode"
    assert "eventAttendanceMode" not in node()


@given(st.lists(st.sampled_from([*';\t\n\r" ,x', "=2+2", "@A1", "+1", "-1"])).map("".join))
def test_no_cell_is_a_formula_whatever_the_file_is_split_on(text):
    file = BytesIO()
    exporter = SafeCsvItemExporter(file)
    exporter.export_item({"id": 1, f"x{text}": text, "nested": [text]})
    exporter.finish_exporting()
    feed = file.getvalue().decode()
    for table in (feed, written("csv", filled_with(text))):
        for delimiter in ",;\t":
            rows = csv.reader(StringIO(table, newline=""), delimiter=delimiter)
            assert not any(x.lstrip().startswith(tuple("=+-@")) for row in rows for x in row)
    assert json.loads(list(csv.reader(StringIO(feed, newline="")))[1][2]) == [text]


def test_only_what_could_be_run_is_escaped():
    assert (cell("x;=2+2;y"), cell("jazz; swing - live")) == ("x;'=2+2;y", "jazz; swing - live")
