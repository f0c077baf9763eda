"""Synthetic pages, each with one reason for doubt."""

import pytest

from eventcrawl.extract.doubts import RISKS, SURE, assess_listings, assess_reading
from eventcrawl.extract.page_reader import read_page
from eventcrawl.extract.signs import signs_in_listings, signs_on_page
from eventcrawl.model.context import Context
from tests.support.page_cases import PageCase
from tests.support.reading import DEFAULTS, NOW, URL, event, html, json_ld, listings, page_of

SHOWS = {"Kiko": "5 March 2027, 8pm", "Owl Trio": "6 March 2027, 7pm", "Wren": "9 March 2027, 9pm"}
CARD = '<div class="event"><h3 class="title"><a href="/e/{0}">{0}</a></h3><p>{1}</p></div>'


def cards(shows=SHOWS, card=CARD):
    return "<div>" + "".join(card.format(*show) for show in shows.items()) + "</div>"


def read(body, venue="Town Hall"):
    page = page_of(html(body))
    context = Context(source="test", now=NOW, url=URL, venue=venue, **DEFAULTS)
    return read_page(page, context), page, context


def test_a_clear_list_has_no_warning():
    assessment = assess_reading(*read(cards()))
    assert assessment.warnings == ()
    assert SURE <= assessment.confidence < 1


DAYS = {title: when.partition(",")[0] for title, when in SHOWS.items()}
MARKUP = json_ld([event(title, f"2027-03-0{5 + n}T20:00") for n, title in enumerate(SHOWS)])
PAGES = {
    "a heading for a title": cards(SHOWS | {"Meeting Agenda": "10 March 2027, 6pm"}),
    "a title cut badly": cards(SHOWS | {"Soul classics with": "10 March 2027, 6pm"}),
    "starts at night": json_ld(event(start="2027-03-05T03:00+01:00")),
    "no times": cards(DAYS),
    "dates that no event has": cards() + "<p>Or come on Friday 2 April, if you like.</p>",
    "some have no time": cards(SHOWS | {"Spring Fair": "10 March 2027"}),
    "times that no event has": MARKUP + "<p>5 March 2027, 11am</p>",
    "read from lines": PageCase.load("lines-bare-dates-with-one-stated-time").html.decode(),
    "unmarked titles": cards(card="<div><div>{0}</div><div>{1}</div></div>"),
    "another title beside the date": cards(
        {title: f"{when} Quiz for {n + 2} teams" for n, (title, when) in enumerate(SHOWS.items())},
        '<div class="event"><p>{1}</p><div class="title">{0}</div></div>',
    ),
    "a guessed year": cards({title: when.replace(" 2027", "") for title, when in SHOWS.items()}),
    "a time stated for all": "<p>All concerts start at 7pm.</p>" + cards(DAYS),
    "one start for several": cards(SHOWS | {"Salt and Ember": SHOWS["Wren"]}),
}


@pytest.mark.parametrize("name", RISKS)
def test_each_sign_is_seen_and_lowers_the_confidence(name):
    reading, page, context = read(PAGES[name])
    signs = [*signs_in_listings(reading.listings), *signs_on_page(reading, page, context)]
    assert name in {sign.name for sign in signs}
    clear = assess_reading(*read(cards())).confidence
    assert assess_reading(reading, page, context).confidence < clear


def test_a_warning_quotes_the_page():
    (warning,) = assess_reading(*read(PAGES["dates that no event has"])).warnings
    assert (warning.concern, "“Friday 2 April”" in warning.message) == ("unread_dates", True)


@pytest.mark.parametrize(
    ("venue", "is_junk"),
    [("9:30am - 1:30pm", True), ("Upcoming events", True), ("Owl Trio", True), ("Mill 21", False)],
)
def test_a_venue_that_is_no_place_has_a_warning(venue, is_junk):
    warnings = assess_listings(listings(json_ld(event(location={"name": venue})))).warnings
    assert [each.concern for each in warnings] == ["venue"] * is_junk
