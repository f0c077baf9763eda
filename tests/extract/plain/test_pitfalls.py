"""Synthetic pages whose dates are in odd pieces, or stand beside others that are not the start."""

from datetime import datetime

import pytest

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain import induce
from tests.extract.plain.synthetic import (
    SHOWS,
    TIMED,
    UNTIMED,
    URL,
    by,
    context,
    each,
    listings,
    page,
    starts,
)
from tests.support.cli import read_lines

STORY = "{s.blurb} " * 4
DOORS = "{s.doors:%H:%M}"
GIG = "<div class=gig><b>{s:d MMM}</b><i>{s:HH:mm}</i><h3>{s.title}</h3></div>"
OLD = "<div class=gig><b>1{s.number} Nov</b><i>20:00</i><h3>Old {s.title}</h3></div>"


def cards(inside):
    return each(f"<div class=card><h3>{{s.title}}</h3>{inside}</div>")


WITH_TIMES = {
    "numbers apart": cards("<p><b>{s:dd}</b><b>{s:MM}</b><b>{s:yy}</b></p><p>{s:HH:mm}</p>"),
    "raised minutes": cards("<p>{s:d MMM}</p><p>{s:HH}<sup>{s:mm}</sup></p>"),
    "month in the link": cards('<a href="/e/{s:y-MM-dd}">{s:EEE d}</a><p>{s:HH:mm}</p>'),
    "marked end": cards(
        '<time datetime="{s:y-MM-dd}"></time><p>{s:MMM d @ HH:mm} - <b>{s.end:%H:%M}</b></p>'
    ),
    "doors in prose": cards(f"<b>{{s:d MMM}}</b><p>{STORY} Doors {DOORS}, show {{s:HH:mm}}.</p>"),
    "doors by a word": cards(
        f"<div>{{s:d MMM}}</div><p>Bar opens <b>{DOORS}</b></p><p>Show <b>{{s:HH:mm}}</b></p>"
    ),
    "doors by an icon": cards(
        f'<b>{{s:d MMM}}</b><p><i class="fa-door-open"></i>{DOORS}</p><p><i></i>{{s:HH:mm}}</p>'
    ),
    "date in the middle of a line": each("<li>{s.title} | {s:d MMM} | {s:HH:mm} | {s.room}</li>"),
    "lines typed in an editor": each("{s:EEEE d MMMM}<br>{s.title}<br>{s:HH:mm}<br>"),
    "tabs named by their day": by(
        "day", '<div id="d{s:yMMdd}">{rows}</div>', "<p><b>{s.title}</b><i>{s:HH:mm}</i></p>"
    ),
    "months in words of a heading": by(
        "month",
        "<h2>Events in {s:MMMM}</h2>{rows}",
        "<p><b>{s:EEE d}</b><a href=/e/{s.slug}>{s.title}</a><i>{s:HH:mm}</i></p>",
    ),
    "past events below": f"<h2>Upcoming</h2>{each(GIG)}<h2>Past events</h2>{each(OLD)}",
}
WITHOUT_TIMES = {
    "price": cards("<p>{s:d MMM y}</p><p><span>18.50</span> <span>EUR</span></p>"),
    "hour of the sale": cards("<p>{s:d MMM y}</p><p>On sale Monday at <b>10am</b></p>"),
    "day of the sale": cards(
        "<p><b>On sale</b> <b>2{s.number} Feb 2027 10:00</b></p><div>{s:EEE d MMM}</div>"
    ),
}
NOTHING_AHEAD = {
    "only past events": f"<h2>Past events</h2>{each(OLD)}",
    "a past year above": f"<h2>2025</h2>{each(GIG)}",
    "past months above": by("month", "<h2>{s:MMMM} 2025</h2>{rows}", GIG),
    "records": cards("<p>Release date: {s:d MMMM y}</p>"),
    "last days": cards("<p>Open until <time>{s:d MMMM y}</time></p>"),
    "counts": cards("<span class=likes>{s:d}</span><span class=replies>{s:M}</span>"),
    "titles above their dates": f"<p>{each('{s.title}<br>{s:EEEE d MMMM, HH:mm}<br>')}Welcome</p>",
}

HOURS = ("14:00", "17:15", "20:30")
FILMS = {
    "week's grid": "<table><tr><th>Mon 1 March</th><th>Tue 2 March</th></tr><tr>"
    + f"<td>{''.join(f'<a href=/b>{hour}</a><br>' for hour in HOURS)}</td>" * 2
    + "</tr></table>",
    "line for each day": "".join(f"<p>{day} March: {', '.join(HOURS)}</p>" for day in (1, 2)),
}
BESIDE_ONE_EVENT = {
    "opening hours": "<div><h3>Box office</h3><p>Open daily 10am – 6pm</p></div>",
    "table of hours": "<table><tr><td>Mon–Fri</td><td>10:00–18:00</td></tr></table>",
    "songs": "<ol>" + each("<li><b>Song of {s.room}</b> <i>3:1{s.number}</i></li>") + "</ol>",
    "the next event": '<a href="/e/kiko">Kiko, 17 April 2027 at 19:00</a>',
}


def cinema(name):
    return "".join(f"<div><h2>{show.title}</h2>{FILMS[name]}</div>" for show in SHOWS[:3])


@pytest.mark.parametrize("name", WITH_TIMES)
def test_the_start_is_found(name):
    assert starts(listings(page(WITH_TIMES[name]))) == TIMED


@pytest.mark.parametrize("name", WITHOUT_TIMES)
def test_no_time_is_made_up(name):
    assert starts(listings(page(WITHOUT_TIMES[name]))) == UNTIMED


@pytest.mark.parametrize("name", NOTHING_AHEAD)
def test_no_event_is_made_up(name):
    assert [x for x in listings(page(NOTHING_AHEAD[name])) if x.starts_at.year >= 2027] == []


@pytest.mark.parametrize("name", FILMS)
def test_showtimes(name):
    times = [datetime.fromisoformat(f"2027-03-0{day} {hour}") for day in (1, 2) for hour in HOURS]
    expected = [(show.title, at) for show in SHOWS[:3] for at in times]
    assert starts(listings(page(cinema(name)))) == expected


@pytest.mark.parametrize("name", BESIDE_ONE_EVENT)
def test_one_events_page_lends_it_no_other_time(name):
    body = f"<p>Friday 5 March 2027</p><p>{SHOWS[0].blurb}</p>{BESIDE_ONE_EVENT[name]}"
    document = page(body, "The Paper Lanterns | Town Hall", "<h1>The Paper Lanterns</h1>")
    assert starts(listings(document)) == UNTIMED[:1]


def test_american_dates_with_a_dot():
    found = listings(page(cards("<p>{s:EEE M.d}</p><p>{s:h:mm a}</p>")), "en", "US")
    assert starts(found) == TIMED


def test_the_pages_own_language_is_tried_next():
    body = f"<html lang=fr>{cards('<p>{s:fr|d MMMM y}</p>').replace('mars', 'juillet')}"
    assert len(induce(Page(body.encode(), URL), context("de")).drafts) == len(SHOWS)


@pytest.mark.parametrize("name", ["past events below", "lines typed in an editor", "week's grid"])
def test_a_proposed_recipe_reads_the_same(cli, site, name):
    site["/"] = page(WITH_TIMES.get(name) or cinema(name)).text
    cli.env["EVENTCRAWL_NOW"] = context().now.isoformat()
    place = ("-a", "timezone=Europe/London", "-a", "city=Town", "-a", "country=GB")
    assert "container:" in cli("propose", site.url + "/", *place, "-o", "hall.yaml").stdout
    cli("crawl", "recipe", "-a", "name=hall.yaml", "-O", "hall.jsonl")
    assert len(read_lines(cli.folder / "hall.jsonl")) == (len(SHOWS) if name in WITH_TIMES else 18)
