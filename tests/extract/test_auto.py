import json
import subprocess
import sys
from datetime import datetime

import pytest

from eventcrawl import read_events
from eventcrawl.model.failures import Cause, CrawlError
from tests.support.reading import (
    NOW,
    calendar,
    event,
    html,
    json_ld,
    listings,
    one,
    reading,
    shows,
    starts,
    vevent,
)

BANDS = [
    "Owl Trio",
    "Wren Quartet",
    "Crow Choir",
    "Lark Duo",
    "Heron Band",
    "Finch Five",
    "Swift Kick",
]


def rows(tag="main"):
    cards = "".join(
        f'<div class="card"><h3><a href="/e/{n}">{band}</a></h3>'
        f"<p>{5 + n} March 2027, 20:00</p></div>"
        for n, band in enumerate(BANDS)
    )
    return f"<{tag}>{cards}</{tag}>"


def microdata(name, start, more=""):
    return (
        f'<div itemscope itemtype="https://schema.org/Event"><b itemprop="name">{name}</b>'
        f'<meta itemprop="startDate" content="{start}">{more}</div>'
    )


def test_a_lesser_reader_fills_gaps_and_repeats_nothing():
    more = '<i itemprop="location">Attic</i><meta itemprop="eventStatus" content="EventCancelled">'
    body = json_ld(event(start="2027-03-05")) + microdata("OWL TRIO live", "2027-03-05T20:00", more)
    listing = one(body, venue="Big Hall")
    assert (listing.title, listing.local_start.hour) == ("Owl Trio", 20)
    assert (listing.venue_data.name, listing.status) == ("Attic", "cancelled")


def test_readers_that_disagree_on_the_hour_give_the_better_ones():
    assert starts(json_ld(event()) + microdata("Owl Trio", "2027-03-05T19:00")) == [
        "2027-03-05 20:00"
    ]


def test_a_matinee_is_another_performance():
    both = microdata("Owl Trio", "2027-03-05T15:00") + microdata("Owl Trio", "2027-03-05T20:00")
    assert starts(json_ld(event()) + both) == ["2027-03-05 15:00", "2027-03-05 20:00"]


def test_plain_html_is_the_last_resort():
    result = reading(html(rows()))
    assert (result.reader, len(result.listings)) == ("plain", 7)
    assert result.induced.items["container"]


def test_markup_for_one_featured_event_does_not_hide_the_list():
    found = listings(html(json_ld(event(url="/e/0")) + rows(), "<title>Programme</title>"))
    assert [listing.title for listing in found] == BANDS
    assert [listing.metadata["reader"] for listing in found[:2]] == ["json-ld", "plain"]


def test_embedded_data_completes_markup_that_lists_only_the_first_events():
    data = [{"title": band, "start": f"2027-03-{5 + n:02}T20:00"} for n, band in enumerate(BANDS)]
    body = json_ld(event()) + f"<script>var events = {json.dumps(data)}</script>"
    assert [listing.title for listing in listings(html(body))] == BANDS


def test_rows_give_their_hours_to_markup_with_only_days():
    days = [event(band, f"2027-03-{5 + n:02}") for n, band in enumerate(BANDS)]
    result = reading(html(json_ld(days) + rows()))
    assert [listing.local_start.hour for listing in result.listings] == [20] * 7
    assert (result.reader, result.induced, result.untimed) == ("json-ld", None, set())


@pytest.mark.parametrize(("start", "count"), [("2027-04-01T20:00", 1), ("2027-01-01T20:00", 0)])
def test_teasers_on_an_events_own_page_are_not_listings(start, count):
    body = html(json_ld(event("Eagle", start)) + "<h1>Eagle</h1>" + rows("section"))
    assert len(listings(body, url="https://hall.example/e/eagle")) == count


def test_an_events_own_page_loads_no_slow_reader():
    program = (
        "import sys; from tests.support.reading import *;"
        "one(html(json_ld(event()) + '<h1>Owl Trio</h1>')); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    names = {name.rpartition(".")[2] for name in loaded.stdout.split()}
    assert "json_ld" in names
    assert names.isdisjoint({"plain", "embedded", "ical", "feedparser", "rrule", "tzfpy"})


def test_when_nothing_is_found_every_reader_is_named():
    result = reading(html("<p>Welcome</p>"))
    assert (result.listings, result.reader) == ([], None)
    assert [line.partition(":")[0] for line in result.tried] == [
        "json-ld",
        "microdata",
        "h-event",
        "embedded-json",
        "plain",
    ]


def test_past_events_are_counted_and_running_ones_kept():
    result = reading(
        json_ld([event("Gone", "2027-02-01"), event("On", "2027-02-01", endDate="2027-04-01")])
    )
    assert [listing.title for listing in result.listings] == ["On"]
    assert [rejection.reason for rejection in result.rejections] == ["past"]


def test_the_venue_of_a_page_that_names_none():
    body = html(json_ld(event()), "<title>Programme | Big Hall</title>")
    assert one(body, venue="Attic").venue_data.name == "Attic"
    assert one(body).venue_data.name == "Big Hall"


def test_an_id_survives_a_new_time_and_a_prefix():
    before = one(json_ld(event(url="/e/owl")))
    after = one(json_ld(event("SOLD OUT: Owl Trio", "2027-03-06T21:00", url="/e/owl")))
    assert (after.external_id, after.sold_out) == (before.external_id, True)


def test_read_events_needs_only_the_clock():
    body = json_ld(event("Café", offers={"price": 0})) + '<meta charset="latin-1">'
    (listing,) = read_events(body, now=NOW)
    assert (listing.title, listing.starts_at.hour, listing.is_free) == ("Café", 19, True)
    assert listing.venue_data.city is None


def test_a_wall_time_in_no_known_zone_is_refused():
    result = reading(calendar(vevent("DTSTART:20270305T200000")), timezone=None, country=None)
    assert [rejection.reason for rejection in result.rejections] == ["no_timezone"]


def test_an_unknown_zone_is_the_callers_error():
    with pytest.raises(CrawlError) as raised:
        read_events("", timezone="Mars/Olympus", now=NOW)
    assert raised.value.cause is Cause.BAD_INPUT


def test_the_body_decides_the_format():
    feed = calendar(vevent("DTSTART:20270305T200000"))
    assert shows(feed) == [("Owl Trio", "2027-03-05 20:00")]
    assert starts("[not json] " + json_ld(event())) == ["2027-03-05 20:00"]


@pytest.mark.parametrize("kind", ["structured", "feed"])
def test_real_pages_give_their_labelled_starts(corpus, kind):
    paths = sorted(corpus.glob(f"pages/{kind}-*/case.json"))
    assert paths
    for path in paths:
        case = json.loads(path.read_text("utf-8"))
        keys = ("url", "content_type", "timezone", "language", "city", "country")
        found = read_events(
            next(path.parent.glob("input.*")).read_bytes(),
            now=datetime.fromisoformat(case["now"]),
            **{key: case[key] for key in keys},
        )
        times = {x.to_json()["starts_at"] for x in found} | {f"{x.local_start:%F}" for x in found}
        wanted = {row.get("starts_at") or row["date"] for row in case["expected"]}
        assert wanted <= times, path.parent.name


@pytest.mark.parametrize("heading", ["", "<h1>Owl Trio</h1>"])
def test_embedded_data_gives_the_hour_that_the_page_does_not_show(heading):
    data = json.dumps([{"name": "Owl Trio", "start_date": "2027-03-05", "start_time": "20:00"}])
    body = json_ld(event(start="2027-03-05")) + f"{heading}<script>var events = {data}</script>"
    assert starts(html(body)) == ["2027-03-05 20:00"]


def test_two_plugins_accounts_of_one_event():
    blocks = [
        event(start="2027-03-05"),
        event(url="/e", location="Attic"),
        event("OWL TRIO!", url="/e"),
    ]
    listing = one(html("".join(map(json_ld, blocks[::-1]))))
    assert (listing.local_start.hour, listing.venue_data.name) == (20, "Attic")


def test_two_titles_under_one_link_are_two_listings():
    found = listings(json_ld([event(url="/e"), event("Owl Trio live", url="/e")]))
    assert len({listing.external_id for listing in found}) == 2


def test_one_title_at_two_venues_is_two_events():
    assert len(listings(json_ld([event(location="Attic"), event(location="Cellar")]))) == 2


def test_stale_markup_named_after_the_site_does_not_hide_its_home_page():
    body = html(json_ld(event("Big Hall", "2019-01-01")) + rows(), "<title>Big Hall</title>")
    assert len(listings(body, url="https://hall.example/")) == 7


def test_an_end_before_the_start_is_dropped():
    assert one(json_ld(event(endDate="2027-02-01T22:00"))).ends_at is None


def test_a_terminal_colour_code_leaves_the_title():
    assert one(html(json_ld(event("\x1b[32mOwl Trio\x1b[0m")))).title == "Owl Trio"
