"""Data checked against, and completed from, what the page shows."""

import pytest

from tests.support.clocks import EIGHT_PM
from tests.support.reading import event, html, json_ld, local, one, reading, starts


def page(start, shown, **more):
    return html(json_ld(event(start=start, **more)) + f"<h1>Owl Trio</h1>{shown}")


@pytest.mark.parametrize(
    ("start", "shown", "expected"),
    [
        ("2027-07-02T20:00:00Z", "Fri 2 July, 8pm", "20:00"),
        ("2027-07-02T20:00:00+00:00", "20.00 Uhr", "20:00"),
        ("2027-07-02T20:00:00+01:00", "20:00", "20:00"),  # the winter offset in summer
        ("2027-07-02T20:00:00-04:00", "20:00", "20:00"),  # a site builder's default zone
        ("2027-07-02T18:00", "Doors 19:00, show 20:00", "20:00"),  # UTC without its Z
        ("2027-07-02T18:00:00Z", "20:00", "20:00"),
        ("2027-07-02T18:00:00Z", "Doors 18:00, show 20:00", "20:00"),
        ("2027-07-02T18:00:00Z", "Doors 18:00", "20:00"),
        ("2027-07-02T18:00:00Z", "6:00 PM UTC", "20:00"),
        ("2027-07-02T18:00:00Z", "18.00", "20:00"),  # a price
        ("2027-07-02T18:00:00Z", "", "20:00"),
        ("2027-07-02T18:00", "18:00 - 20:00", "18:00"),
        ("2027-07-02T20:00:00+02:00", "Bar from 18:00", "20:00"),
    ],
)
def test_the_page_settles_a_doubtful_offset(start, shown, expected):
    assert local(one(page(start, f"<p>{shown}</p>"))) == f"2027-07-02 {expected}"


def test_a_sound_looking_time_moves_only_if_both_ends_are_shown_moved():
    twice = {"start": "2027-07-02T22:00:00+02:00", "endDate": "2027-07-02T23:30:00+02:00"}
    listing = one(page(shown="<p>20:00 – 21:30</p>", **twice))
    assert (local(listing), listing.metadata["written_start"]) == (
        "2027-07-02 20:00",
        twice["start"],
    )
    assert local(one(page(shown="<p>20:00</p>", **twice))) == "2027-07-02 22:00"


def test_times_far_from_the_title_are_no_evidence():
    far = "<p>More</p>" * 12 + "<p>Box office until 18:00</p>"
    assert local(one(page("2027-07-02T18:00:00Z", far))) == "2027-07-02 20:00"


def test_another_citys_offset_is_believed():
    place = {"name": "Cellar", "address": {"addressLocality": "Chicago"}}
    body = page("2027-07-02T20:00:00-05:00", "<p>8pm</p>", location=place)
    assert one(body, timezone="America/New_York", country="US").starts_at.hour == 1


def test_one_row_that_shows_its_time_corrects_the_whole_list():
    rows = [event(f"Band {n}", f"2027-03-0{n}T20:00:00Z") for n in range(5, 9)]
    found = starts(html(json_ld(rows) + "<h2>Band 5</h2><p>20:00</p>"))
    assert found == [f"2027-03-0{n} 20:00" for n in range(5, 9)]


def test_midnight_utc_throughout_is_a_day_but_may_be_an_american_evening():
    rows = json_ld([event(f"Band {n}", f"2027-07-0{n}T00:00:00.000Z") for n in (5, 6)])
    assert starts(rows) == ["2027-07-05", "2027-07-06"]
    assert starts(rows, timezone="America/New_York") == ["2027-07-04 20:00", "2027-07-05 20:00"]


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("<p>Friday 5 March 2027, 8pm</p>", "2027-03-05 20:00"),
        ("<p>05.03.2027</p><dt>Doors</dt><dd>19:00</dd><dt>Start</dt><dd>20.00</dd>",
         "2027-03-05 20:00"),
        ("<b>5</b><b>March</b><p>20:00 – 22:00</p>", "2027-03-05 20:00"),
        ("<p>5 March 2027</p><p>Berlin</p><p>20.00</p>", "2027-03-05"),
        ("<p>5 March 2027</p><p>Next: 12 March 2027</p><p>20:00</p>", "2027-03-05"),
        ("<p>5 March 2027</p><footer>10:00 – 18:00</footer>", "2027-03-05"),
        ("<p>5 March 2027</p><p>Box office Mon–Fri 10:00–18:00</p>", "2027-03-05"),
    ],
)  # fmt: skip
def test_an_events_own_page_gives_the_hour(shown, expected):
    result = reading(page("2027-03-05", shown))
    (listing,) = result.listings
    assert local(listing) == expected
    assert result.untimed == ({listing.external_id} if listing.all_day else set())


def test_the_heading_cancels_what_the_template_calls_scheduled():
    data = json_ld(event(eventStatus="https://schema.org/EventScheduled"))
    assert one(html(data + "<h1>CANCELLED: Owl Trio</h1>")).status == "cancelled"


@pytest.mark.parametrize(
    ("start", "shown", "expected"),
    [
        ("2027-07-02T08:00:00", "2 July, 8pm", "20:00"),  # a twelve-hour clock with no pm
        ("2027-07-02T08:00:00+02:00", "2 July, 20:00", "20:00"),
        ("2027-07-02T08:00:00+02:00", "2 July, 8am - 8pm", "08:00"),
        ("2027-07-02T20:07:00", "2 July, 20:30", "20:30"),  # the month for the minutes
        ("2027-07-02T20:07:00", "2 July, 20:07", "20:07"),
        ("2027-07-02T20:07:00", "2 July", "20:07"),
    ],
)
def test_a_badly_formatted_clock(start, shown, expected):
    assert local(one(page(start, f"<p>{shown}</p>"))) == f"2027-07-02 {expected}"


@pytest.mark.parametrize(("shown", "expected"), [("19:30", "19:30"), ("", "14:00")])
def test_noon_throughout_gives_way_to_the_times_shown(shown, expected):
    names = dict(enumerate(("Owl Trio", "Night Ferry", "Kiko"), 1))
    data = [event(name, f"2027-07-0{n}T12:00:00Z") for n, name in names.items()]
    rows = "".join(
        f"<div><h3>{name}</h3><p>{n} July {shown}</p></div>" for n, name in names.items()
    )
    assert starts(html(json_ld(data) + rows)) == [f"2027-07-0{n} {expected}" for n in names]


@pytest.mark.parametrize(("language", "shown"), EIGHT_PM)
def test_a_clock_in_any_language_corrects_a_wrong_offset(language, shown):
    body = page("2027-03-05T20:00:00Z", f"<p>{shown}</p>")
    for told in (language, None):
        assert local(one(body, language=told)) == "2027-03-05 20:00"
