"""Synthetic pages about one event."""

import pytest

from eventcrawl.extract.plain import induce
from tests.extract.plain.synthetic import SHOWS, TIMED, context, each, listings, page, starts

TITLE = "The Paper Lanterns | Town Hall"
H1 = "<h1>The Paper Lanterns</h1>"
STORY = (
    "<p>Their first album came out on 3 May 2019, and they have not left the road since then.</p>"
)

DETAILS = {
    "one line": "<p>Friday 5 March 2027, 8pm</p>",
    "a table of facts": """<table><tr><th>Date</th><td>05/03/2027</td></tr>
        <tr><th>Doors</th><td>19:00</td></tr><tr><th>Start</th><td>20:00</td></tr></table>""",
    "labelled lines": "<p><b>Date:</b> 5 March<br><b>Time:</b> 8pm<br><b>Price:</b> £10</p>",
    "time in the sidebar": f"<div>Fri 5 March</div>{STORY}<aside><span>20:00</span></aside>",
    "after the day of publication": """<time class="published">2 January 2027 10:15</time>
        <p class="when">5 March 2027 at 20:00</p>""",
    "deep in a page builder's widgets": "".join(
        '<div class="section"><div class="column"><div class="widget-wrap"><div class="widget">' * 3
        + f"<span>{text}</span>"
        + "</div>" * 12
        for text in ("Rock", "5 March 2027", "Doors 19:00, start 20:00")
    ),
    "sale date below": "<p>5 March 2027, 20:00</p><p>On sale from 22 February 2027, 10:00</p>",
}


@pytest.mark.parametrize("name", DETAILS)
def test_an_events_own_page(name):
    document = page(DETAILS[name] + STORY, TITLE, H1)
    assert starts(listings(document)) == TIMED[:1]
    assert "container" not in induce(document, context()).items


def test_the_site_name_in_h1_is_not_the_title():
    heading = '<h1><a href="/">Town Hall</a></h1><h2>The Paper Lanterns</h2>'
    assert starts(listings(page(DETAILS["one line"], TITLE, heading))) == TIMED[:1]


def test_a_list_of_one():
    card = each('<div class="event"><h3>{s.title}</h3><p>{s:d MMM yyyy HH:mm}</p></div>', SHOWS[:1])
    assert starts(listings(page(card))) == TIMED[:1]


def test_the_event_comes_before_its_suggestions():
    more = each('<li><a href="/e/{s.slug}"><h3>{s.title}</h3></a>{s:d MMM HH:mm}</li>', SHOWS[2:5])
    body = f'{DETAILS["one line"]}<p class="price">£10</p><h2>You may also like</h2><ul>{more}</ul>'
    found = listings(page(body, TITLE, H1))
    assert starts(found) == TIMED[:1] + TIMED[2:5]
    assert [one.min_price for one in found] == [10, None, None, None]


def test_a_cancelled_event_says_so():
    [found] = listings(page(f"<strong>Cancelled</strong>{DETAILS['one line']}", TITLE, H1))
    assert found.status == "cancelled"


def test_a_cancelled_suggestion_does_not_cancel_the_event():
    row = '<li><h3>{s.title}</h3>{s:d MMM HH:mm} <b class="badge">BADGE</b></li>'
    more = each(row.replace("BADGE", "Cancelled"), SHOWS[2:3]) + each(row, SHOWS[3:5])
    found = listings(page(f"{DETAILS['one line']}<ul>{more}</ul>", TITLE, H1))
    assert [one.status for one in found] == ["scheduled", "cancelled", "scheduled", "scheduled"]


def test_the_support_act_is_not_part_of_the_title():
    heading = '<h1>The <em>Paper</em> Lanterns <small class="support">+ Kiko</small></h1>'
    assert starts(listings(page(DETAILS["one line"], TITLE, heading))) == TIMED[:1]


def test_small_print_in_the_heading_is_not_part_of_the_title():
    heading = "<h1><small>Tickets for</small> <span>The Paper Lanterns</span></h1>"
    assert starts(listings(page(DETAILS["one line"], TITLE, heading))) == TIMED[:1]
