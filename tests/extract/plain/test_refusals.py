"""Synthetic pages that have dates and no events, or events whose dates cannot be known."""

import pytest

from eventcrawl.extract.plain import induce
from tests.extract.plain.synthetic import SHOWS, by, context, each, page


def posts(template, *dates):
    return "".join(
        template.format(title=f"{show.title} announced", date=date, blurb=show.blurb)
        for show, date in zip(SHOWS, dates, strict=False)
    )


POST = "<article><h2><a href=/p>{title}</a></h2><span>{date}</span><p>{blurb}</p></article>"
DAYS = range(1, 29)

PAGES = {
    "nothing": "",
    "blog": posts(POST, "20 February 2027", "11 February 2027", "3 January 2027", "9 Dec 2026"),
    "blog with no years": posts(POST, "18 Feb", "2 Feb", "14 Dec", "30 Oct", "5 Sep"),
    "news with times": posts(POST, "20.02.2027 09:30", "20.02.2027 08:10", "19.02.2027 17:45"),
    "news of one day": posts(
        POST.replace("<span>", '<span class="published">'), "20.02.2027 09:30", "20.02.2027 08:10"
    ),
    "archive, oldest first": posts(POST, "3 May 2025", "9 June 2025", "1 March 2026"),
    "opening hours": "<table>"
    + "".join(f"<tr><td>{day}</td><td>10:00–18:00</td></tr>" for day in ("Monday", "Tuesday"))
    + "</table>",
    "holiday hours": "<h2>Easter opening hours</h2><table>"
    "<tr><td>Good Friday</td><td>26 March 2027</td><td>10:00–14:00</td></tr>"
    "<tr><td>Easter Sunday</td><td>28 March 2027</td><td>11:00–15:00</td></tr></table>",
    "closed days": """<ul><li><b>26 March 2027</b> Closed</li><li>
        <b>28 March 2027</b> Closed</li></ul>""",
    "day picker": "<h2>March 2027</h2><table><tr>"
    + "".join(f'<td><a href="?d={day}">{day}</a></td>' for day in DAYS)
    + "</tr></table>",
    "day tabs": "".join(f'<a href="?d={day}"><b>{day} Mar</b> Show events</a>' for day in DAYS),
    "month archive": """<ul><li><a href=/1>March 2027</a> (4)</li><li>
        <a href=/2>April 2027</a> (2)</li></ul>""",
    "pagination": "".join(f'<a href="?page={number}">{number}</a>' for number in DAYS),
    "price list": each("<div><h3>{s.title} shirt</h3><span>£1{s.number}.05</span></div>"),
    "track list": each("<li><b>{s.title}</b> <span>3:1{s.number}</span></li>"),
    "tabs whose panels name no day": "<div>"
    + by("day", "<button>{s:EEE d MMM}</button>", "")
    + "</div>"
    + by("day", "<div>{rows}</div>", "<p><i>{s:HH:mm}</i><b>{s.title}</b></p>"),
    "month grid with its neighbours' days": "<h2>April 2027</h2><table><tr>"
    + "".join(
        f"<td><b>{day}</b><h4>{show.title}</h4></td>"
        for day, show in zip((29, 30, 1, 2, 3, 4), SHOWS, strict=False)
    )
    + "</tr></table>",
}

ARTICLES = {
    "post": '<time class="published">20 February 2027, 09:30</time><p>We have a new roof.</p>',
    "post with no year": "<span>14 December</span><p>We have a new roof.</p>",
    "post of today": "<span>20 February 2027</span><p>We have a new roof.</p>",
    "date in a story": "<p>The builders, who began last spring, say that they will be gone by "
    "5 March 2027, and that the scaffolding goes soon after that.</p>",
}


@pytest.mark.parametrize("name", PAGES)
def test_lists_of_other_things(name):
    assert induce(page(PAGES[name]), context()) is None


@pytest.mark.parametrize("name", ARTICLES)
def test_articles(name):
    document = page(ARTICLES[name], "A new roof | Town Hall", "<h1>A new roof</h1>")
    assert induce(document, context()) is None
