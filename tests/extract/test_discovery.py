import base64

import pytest

from eventcrawl.extract.discovery import find_feeds, find_next, site_name
from eventcrawl.extract.page import Page
from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.platforms import known_platforms
from tests.support.reading import calendar, html, page_of

SITE = "https://hall.example"
API = '<link rel="https://api.w.org/" href="/wp-json/">'
GOOGLE = "https://calendar.google.com/calendar/ical/hall%40group.example/public/basic.ics"
ENCODED = base64.b64encode(b"hall@group.example").decode().rstrip("=")
PLATFORMS = known_platforms(Catalog())


def rss(link, title=""):
    return f'<link rel="alternate" type="application/rss+xml" href="{link}" title="{title}">'


def frame(query):
    return f'<iframe src="https://calendar.google.com/calendar/embed?{query}"></iframe>'


@pytest.mark.parametrize(
    ("body", "feeds"),
    [
        ('<a href="webcal://hall.example/x.ics">Add</a>', [f"{SITE}/x.ics"]),
        ('<a href="/events.ics">iCal</a>', [f"{SITE}/events.ics"]),
        ('<a href="/export/k3j2.ics">Subscribe</a>', [f"{SITE}/export/k3j2.ics"]),
        ('<body class="collection-type-events-stacked">', [f"{SITE}/events?format=json"]),
        (frame("src=hall%40group.example&src=en.german%23holiday%40group.example"), [GOOGLE]),
        (frame(f"src={ENCODED}&ctz=UTC"), [GOOGLE]),
        (
            rss("/events/feed/")
            + '<link rel="alternate" type="text/calendar" href="?ical=1">'
            + f'{API}<div class="tribe-events-view"></div>',
            [
                f"{SITE}/wp-json/tribe/events/v1/events",
                f"{SITE}/events?ical=1",
                f"{SITE}/events/feed/",
            ],
        ),
    ],
)
def test_the_pages_own_feeds_best_first(body, feeds):
    assert find_feeds(page_of(body), PLATFORMS) == feeds


@pytest.mark.parametrize(
    "body",
    [
        rss("/feed/", "Event Hall » Feed") + rss("/comments/feed/") + rss("/event/owl/feed/"),
        rss("/events/feed/", "Hall » Events Comments Feed"),
        '<a href="/ics/owl.ics">Add to calendar</a><a href="/ics/wren.ics">Add to calendar</a>',
        '<a href="webcal://hall.example/event/owl/?ical=1">iCal</a><a href="/ical?id=7">iCal</a>',
        '<a href="/events/owl?format=ical">ICS</a><a href="data:text/calendar,x.ics">Subscribe</a>',
        f'{API}<body class="single-tribe_events"><a href="webcal://hall.example/?ical=1">All</a>',
        f'{API}<body class="tax-tribe_events_cat"><div class="tribe-events-view"></div>',
        '<body class="collection-type-events view-item">',
        API,
    ],
)
def test_other_feeds_are_left_alone(body):
    assert find_feeds(page_of(body), PLATFORMS) == []


@pytest.mark.parametrize(
    ("body", "link"),
    [
        ('<link rel="next" href="?page=2">', "/events?page=2"),
        ('<base href="/de/"><a rel="nofollow next" href="liste/2#top">x</a>', "/de/liste/2"),
        ('<li class="pager-next"><a href="/events/more">›</a></li>', "/events/more"),
        ('<a href="/e/owl">Weiter</a><a href="?seite=2">Nächste Seite »</a>', "/events?seite=2"),
        ('<a href="/events/2027-04">Next month</a>', "/events/2027-04"),
        ('<a href="/events/page/3/">3</a><a href="/events/page/2/">2</a>', "/events/page/2/"),
        ('<a href="/e/owl">Weiter</a><a href="/more">Next</a><a href="/more">Next ›</a>', "/more"),
        ({"events": [], "next_rest_url": "/api?page=2"}, "/api?page=2"),
        ({"links": {"next": {"href": "/api?cursor=x"}}}, "/api?cursor=x"),
        (
            {"website": {}, "collection": {}, "pagination": {"nextPageUrl": "/events?offset=5"}},
            "/events?offset=5&format=json",
        ),
        ('<feed><link href="/feed?a=1&amp;p=2" rel="next"/></feed>', "/feed?a=1&p=2"),
    ],
)
def test_the_next_page(body, link):
    assert find_next(page_of(body)) == SITE + link


@pytest.mark.parametrize(
    "body",
    [
        '<a class="next" href="#">Next</a><a rel="next" href="javascript:more()">Next</a>',
        '<a class="carousel-control-next" href="?slide=2">Next</a>',
        '<a class="next disabled" href="?page=9">Next</a>',
        '<a href="/e/next-of-kin?x=1">Next of Kin</a>',
        '<a href="/e/owl">Show more</a>',
        '<a href="/e/owl">Next</a><a href="/e/kiko">Next</a>',
        '<a href="https://ring.example/hop">Next</a>',
        {
            "website": {},
            "collection": {},
            "past": [{}],
            "pagination": {"nextPageUrl": "/e?offset=5"},
        },
    ],
)
def test_no_next_page(body):
    assert find_next(page_of(body)) is None


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (html(head='<meta property="og:site_name" content="Owl &amp; Co">'), "Owl & Co"),
        (html(head="<title>The Big Hall – Live music every night</title>"), "The Big Hall"),
        (html(head="<title>Programme | Attic</title>"), "Attic"),
        (html(head="<title>Old Mill</title>"), "Old Mill"),
        (html(head="<title>Upcoming events</title>"), "hall.example"),
        (html(head="<title>Owl Trio - 5 March 2027</title>"), "hall.example"),
        (calendar("X-WR-CALNAME:Attic\\, Berlin"), "Attic, Berlin"),
        ("<rss><channel><title><![CDATA[Attic]]></title></channel></rss>", "Attic"),
        ([], "hall.example"),
    ],
)
def test_the_sites_name(body, name):
    assert site_name(page_of(body)) == name


def test_neither_an_events_title_nor_a_port_names_the_site():
    page = Page(b"<title>Owl Trio live</title>", "http://hall.example:8080/e/1")
    assert site_name(page, ["Owl Trio"]) == "hall.example"
