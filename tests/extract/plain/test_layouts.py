"""The same synthetic programme in the kinds of markup that venues use."""

import pytest

from tests.extract.plain.synthetic import (
    SHOWS,
    TIMED,
    UNTIMED,
    by,
    each,
    listings,
    page,
    starts,
)

CARDS = {
    "date block in three spans": """<div class="event"><div class="cal"><span>{s:EEE}</span>
        <span>{s:d}</span><span>{s:MMM}</span></div><h3><a href="/e/{s.slug}">{s.title}</a></h3>
        <p>{s.blurb}</p><span class="hour">{s:h:mm a}</span><a href="/t">Buy tickets</a></div>""",
    "day and month at opposite ends": """<article><b class="d">{s:d}</b><h2>{s.title}</h2>
        <i class="t">{s:HH:mm}</i><p>{s.room}</p><b class="m">{s:MMMM}</b></article>""",
    "numeric day, month and year": """<div class="gig"><div><span class="day">{s:dd}</span>
        <span class="month">{s:MM}</span><span class="year">{s:yyyy}</span></div>
        <h3>{s.title}</h3><span>{s:HH:mm}</span></div>""",
    "doors and show in two elements": """<li class="show"><p class="top">Town Hall presents</p>
        <h1 class="headliners">{s.title}</h1><h2 class="supports">with Friends {s.number}</h2>
        <h2 class="dates">{s:EEE, MMMM d}</h2><div><span>Doors: {s.doors:%I:%M %p}</span></div>
        <em>All ages</em><div><span>Show: {s:h:mm a}</span></div></li>""",
    "doors known only by its class": """<div class="gig"><h3>{s.title}</h3>
        <span class="date">{s:d MMM yyyy}</span><span class="doors">{s.doors:%H:%M}</span>
        <span class="genre">{s.genre}</span><span class="start">{s:HH:mm}</span></div>""",
    "a list of facts": """<div class="card"><h3>{s.title}</h3><ul><li>{s:d MMMM yyyy}</li>
        <li>Doors {s.doors:%H:%M}</li><li>Start {s:HH:mm}</li><li>£12</li></ul></div>""",
    "date and time as list items": """<div class="card"><h3>{s.title}</h3><ul>
        <li>{s:d MMMM yyyy}</li><li>{s:HH:mm}</li><li>{s.room}</li></ul></div>""",
    "definition list": """<section><h2>{s.title}</h2><dl><dt>Date</dt><dd>{s:dd/MM/yyyy}</dd>
        <dt>Doors</dt><dd>{s.doors:%H:%M}</dd><dt>Start</dt><dd>{s:HH:mm}</dd>
        <dt>Venue</dt><dd>{s.room}</dd></dl></section>""",
    "start and end as time elements": """<div class="views-row"><div class="views-field-title">
        <span class="field-content"><a href="/node/{s.number}">{s.title}</a></span></div>
        <div class="views-field-date"><time datetime="{s.at:%Y-%m-%dT%H:%M}:00Z">
        {s:EEE, d MMM yyyy - HH:mm}</time> - <time>{s:EEE, d MMM yyyy} - {s.end:%H:00}</time></div>
        </div>""".replace("{s.end:%H:00}", "23:45"),
    "twelve and twenty-four hour twins": """<article class="eventlist-event">
        <a href="/e/{s.slug}"><div class="datetag"><div>{s:MMM}</div><div>{s:d}</div></div></a>
        <div><h1 class="eventlist-title"><a href="/e/{s.slug}">{s.title}</a></h1><ul>
        <li><time class="event-date" datetime="{s.at:%Y-%m-%d}">{s:EEEE, MMMM d, yyyy}</time></li>
        <li><span class="time-12hr"><time class="start-12">{s:h:mm a}</time><span></span>
        <time class="end-12">{s.end:%I:%M %p}</time></span><span class="time-24hr">
        <time class="start-24">{s:HH:mm}</time><span></span><time class="end-24">{s.end:%H:%M}
        </time></span></li><li><a href="/e/{s.slug}?format=ical">ICS</a></li></ul></div>
        </article>""",
    "date only in an attribute": """<div class="row" data-date="{s.at:%Y-%m-%d}">
        <span>{s:EEE}</span> <span>{s:HH:mm}</span> <a href="/e/{s.slug}">{s.title}</a></div>""",
    "empty time element": """<li><time datetime="{s.at:%Y-%m-%d %H:%M}"></time>
        <h4>{s.title}</h4></li>""",
    "utility classes": """<a href="/e/{s.number}" class="flex flex-col gap-2 md:w-1/3">
        <div class="text-xs uppercase">{s.genre}</div><div class="text-sm">{s:EEE d MMM, HH:mm}
        </div><div class="text-2xl font-bold">{s.title}</div>
        <div class="text-sm">{s.blurb}</div></a>""",
    "hashed classes": """<div class="css-1x9f2k"><div class="sc-bdVaJa kXyZab">
        <img alt="{s.title}" src="/i/{s.number}.jpg"></div><div class="css-9q8w7e">
        <div class="css-a81b2">{s.room}</div><div class="css-k3j4h5">{s.title}</div>
        <div class="css-0o9i8">{s:MMM d, yyyy, h:mm a}</div></div></div>""",
    "CSS modules": """<div class="Card_root__a8Kf2"><p class="Card_genre__x7Yq1">{s.genre}</p>
        <p class="Card_title__Zq3_k">{s.title}</p><p class="Card_date__9dLm0">{s:d MMM HH:mm}</p>
        </div>""",
    "data hooks": """<li class="qElViY" data-hook="event-list-item"><div class="v2vbgt">
        <div data-hook="ev-date">{s:MMM dd, yyyy, h:mm a}</div>
        <div data-hook="ev-list-item-location">{s.room}</div>
        <div data-hook="ev-list-item-title">{s.title}</div></div></li>""",
    "publication date beside the event's": """<article class="post"><h2>{s.title}</h2>
        <time class="published" datetime="2027-01-1{s.number}">1{s.number} January 2027</time>
        <p>{s:EEEE d MMMM}, {s:h:mma}</p></article>""",
    "running time beside the start": """<div class="film"><h3>{s.title}</h3>
        <span class="runtime">1h4{s.number}</span><p>{s:EEE d MMM}</p><b>{s:HH:mm}</b></div>""",
    "badge inside the title": """<div class="event"><h3><span class="genre">{s.genre}</span>
        {s.title}</h3><p>{s:d MMM yyyy HH:mm}</p></div>""",
    "date inside the title's heading": """<div class="event"><h3><span>{s:d MMM, HH:mm}</span>
        {s.title}</h3><p>{s.blurb}</p></div>""",
    "time among other facts": """<div class="event"><h3>{s.title}</h3><p>{s:EEEE, MMMM d}</p>
        <p>{s.room}, upstairs bar and garden · {s:h:mm a} · $15 advance · 21 and over</p></div>""",
    "times with modifier classes": """<article class="event" data-realdate="{s.doors} +0100">
        <div class="event__date">{s:EEE dd.MM.yy}</div><div class="event__presenter">Radio One</div>
        <h2 class="event__title"><a href="/e/{s.slug}">{s.title}</a></h2><div class="event__times">
        <div class="event__time event__time--doors"><div class="v">{s.doors:%H:%M}</div>
        <div class="l">Doors</div></div><div class="event__time event__time--start">
        <div class="v">{s:HH:mm}</div><div class="l">Start</div></div></div></article>""",
    "a block for every scrap of the date": """<div role="listitem" class="w-dyn-item">
        <a href="/e/{s.slug}"><div class="top"><h2>{s:EEE}</h2><h2>{s:dd}</h2><h2>.</h2><h2>{s:MM}
        </h2><h2>.</h2><h2>{s:yyyy}</h2></div><div class="mid"><h2 class="subheading">{s.title}</h2>
        <div class="genre">{s.genre}</div></div><div><div>Doors</div><div>{s.doors:%H:%M}</div>
        <div>Start</div><div>{s:HH:mm}</div></div></a></div>""",
    "labels and times in cells of their own": """<div class="gig"><h3>{s.title}</h3>
        <div><span>{s:dd.MM.yyyy}</span><span>{s.room}</span><span>Doors</span>
        <span>{s.doors:%H:%M}</span><span>Start</span><span>{s:HH:mm}</span><span>£15</span>
        <span>{s.blurb}</span></div></div>""",
    "month before day, apart": """<div class="tile"><div class="m">{s:MMM}</div><h3>{s.title}</h3>
        <div class="d">{s:dd}</div><div class="t">{s:h:mm a}</div></div>""",
    "title only in the poster": """<div class="tile"><a href="/e/{s.number}">
        <img src="/i/{s.number}.jpg" alt="{s.title}"></a><p>{s:d MMM HH:mm}</p></div>""",
    "genre as a heading": """<div class="tile"><h5>{s.genre}</h5><h6>{s:d MMM HH:mm}</h6>
        <a href="/e/{s.slug}">{s.title}</a></div>""",
    "venue as the larger heading": """<div class="tile"><h2>{s.room}</h2><h3>{s.title}</h3>
        <p>{s:d MMM HH:mm}</p></div>""",
    "for phones and for desks": """<div class="event"><div class="d-none d-md-block">
        <h3>{s.title}</h3><p>{s:EEEE d MMMM}</p><p>{s:HH:mm}</p></div><div class="d-md-none">
        <h3>{s.title}</h3><p>{s:d MMM}</p><p>{s:HH:mm}</p></div></div>""",
    "a running order in each card": """<div class="event"><h3>{s.title}</h3>
        <p class="date">{s:d MMM yyyy}</p><p class="start">{s:HH:mm}</p><ul class="times">
        <li>23:00 DJ Alpha {s.number}</li><li>23:45 DJ Beta {s.number}</li></ul></div>""",
    "accordion": """<details><summary><span>{s:EEE d MMM}</span> <span>{s.title}</span></summary>
        <p>{s.blurb} Tickets go on sale on 1 March.</p><p>Start: {s:HH:mm}</p></details>""",
    "a film's year beside the date": """<div class="film"><h3>{s.title}</h3><span>Italy</span>
        <span>196{s.number}</span><span>9{s.number} min</span><p>{s:d MMM}</p><p>{s:HH:mm}</p>
        </div>""",
    "venue on the date's line": """<div class="event"><h3>{s.title}</h3>
        <p>{s:d MMM yyyy, HH:mm} | {s.room}, the upstairs bar and garden</p></div>""",
}

HAND_WRITTEN = {
    "heading, then paragraphs": "<h3>{s.title}</h3><p>{s:EEEE d MMMM, h:mma}</p><p>{s.blurb}</p>",
    "date, then title": "<h4>{s:EEEE d MMMM} {s:HH:mm}</h4><h2>{s.title}</h2><p>{s.blurb}</p><hr>",
    "date, title and time as siblings": """<div class="date">{s:dd.MM.yyyy}</div>
        <div class="name">{s.title}</div><div class="hour">{s:HH:mm}</div>""",
    "nothing but paragraphs": """<p><strong>{s.title}</strong></p><p>{s:EEE d MMM, HH:mm}</p>
        <p>{s.blurb}</p><p>&nbsp;</p>""",
    "nothing but paragraphs, date first": """<p>{s:EEE d MMM, HH:mm}</p>
        <p><strong>{s.title}</strong></p><p>{s.blurb}</p>""",
    "terms and definitions": "<dt>{s:d MMMM yyyy, HH:mm}</dt><dd>{s.title}</dd>",
    "lines of a paragraph": "<p>{s:EEEE d MMMM}<br>{s.title}<br>{s.blurb}<br>{s:h:mma}</p>",
    "bold date, bare title": "<p><b>{s:EEE d MMM HH:mm}</b> {s.title}</p>",
    "bold title, bare date": "<p><b>{s.title}</b><br>{s:EEE d MMM} at {s:HH:mm}<br>{s.blurb}</p>",
    "one line with a dash": "<li>{s:EEEE d MMMM}, {s:h:mma} – {s.title}</li>",
    "one line, time last": "<li>{s:EEE d MMM}: {s.title}, {s:h:mma}</li>",
    "one line, title first": "<li>{s.title} - {s:d MMMM yyyy HH:mm}</li>",
    "one line with no mark": "<p>{s:dd.MM.yyyy HH:mm} {s.title}</p>",
    "one link": '<li><a href="/e/{s.number}">{s:dd/MM} {s:HH:mm} | {s.title}</a></li>',
    "every fact a bold label": """<p><b>What:</b> {s.title}<br><b>When:</b> {s:d MMMM, h:mma}<br>
        <b>Where:</b> {s.room}</p>""",
    "date and title in one heading": """<h3>{s:dd.MM.} | {s.title}</h3><p>{s.blurb}</p>
        <p>Start {s:HH:mm}</p>""",
    "font tags": """<center><font size=2>{s:EEEE d MMMM}</font><br><font size=5><b>{s.title}</b>
        </font><br><font size=2>{s.genre}, {s:HH:mm}</font></center><hr>""",
    "bold dates between breaks": "<b>{s:EEE d MMM, HH:mm}</b><br>{s.title}<br>{s.blurb}<br><br>",
    "bare lines between breaks": "{s:EEE d MMM HH:mm} - {s.title}<br>",
}

ROW = '<div class="slot"><span>{s:HH:mm}</span> <a href="/e/{s.number}">{s.title}</a></div>'
GROUPED = {
    "day headings": by("day", "<h2>{s:EEEE d MMMM}</h2>{rows}", ROW),
    "day sections": by("day", "<section><header>{s:EEE d MMM}</header>{rows}</section>", ROW),
    "day panels behind tabs": by("day", "<button>{s:EEE d MMM}</button>", "")
    + by("day", '<div class="panel" data-day="{s.at:%Y-%m-%d}">{rows}</div>', ROW),
    "month headings": by(
        "month",
        "<h2>{s:MMMM yyyy}</h2><ul>{rows}</ul>",
        "<li><b>{s:EEE d}</b> <i>{s:HH:mm}</i> <h3>{s.title}</h3></li>",
    ),
    "month headings, day and time together": by(
        "month",
        "<h2>{s:MMMM}</h2><ul>{rows}</ul>",
        "<li><p>{s:EEEE d}, {s:h:mma}</p><h3>{s.title}</h3></li>",
    ),
    "day headings over bare lines": by(
        "day", "<h3>{s:EEEE d MMMM}</h3><p>{rows}</p>", "{s:HH:mm} {s.title}<br>"
    ),
    "bold days among bold titles": by(
        "day",
        "<p><strong>{s:EEEE d MMMM}</strong></p>{rows}",
        "<p>{s:HH:mm} <strong>{s.title}</strong></p><p>{s.blurb}</p>",
    ),
    "days and rows in like paragraphs": by(
        "day", "<p>{s:EEEE d MMMM}</p>{rows}", "<p>{s:HH:mm} – {s.title}</p>"
    ),
    "a paragraph for each day": by(
        "day", "<p><b>{s:EEEE d MMMM}</b><br>{rows}</p>", "{s:HH:mm} {s.title}<br>"
    ),
    "days and titles in like headings": by(
        "day", "<h3>{s:EEEE d MMMM}</h3>{rows}", "<h3>{s.title}</h3><p>{s:HH:mm}</p>"
    ),
    "month grids": "".join(
        f"<h2>{month} 2027</h2><table><tr>"
        + "".join(
            f'<td><div class="day">{day}</div>'
            + each(ROW, [s for s in SHOWS if (f"{s:MMMM}", s.at.day) == (month, day)])
            + "</td>"
            for day in range(1, 31)
        )
        + "</tr></table>"
        for month in ("March", "April")
    ),
    "table whose days span rows": "<table>"
    + "".join(
        "<tr>"
        + (f'<th rowspan="2">{show:d MMM}</th>' if show.number not in (1, 5) else "")
        + f"<td>{show:HH:mm}</td><td>{show.title}</td></tr>"
        for show in SHOWS
    )
    + "</table>",
    "films with their facts": by(
        "day", "<h4>{s:EEE d MMM}</h4><p>{rows}</p>", "{s:HH:mm} – {s.title} (Peru, 2024, 95m)<br>"
    ),
    "table headed by plain cells": "<table><tr><td>Venue</td><td>Event</td><td>Date</td></tr>"
    + each("<tr><td>{s.room} {s.number}</td><td>{s.title}</td><td>{s:d MMM HH:mm}</td></tr>")
    + "</table>",
    "table": "<table><tr><th>Date</th><th>Time</th><th>Venue</th><th>Event</th></tr>"
    + each("<tr><td>{s:d MMM}</td><td>{s:HH:mm}</td><td>{s.room}</td><td>{s.title}</td></tr>")
    + "</table>",
    "table with day rows": "<table>"
    + by(
        "day",
        '<tr><th colspan="2">{s:EEEE d MMMM yyyy}</th></tr>{rows}',
        "<tr><td>{s:HH:mm}</td><td>{s.title}</td><td>{s.genre}</td></tr>",
    )
    + "</table>",
    "table that gives each day once": "<table>"
    + "".join(
        f"<tr><td>{show:d MMM}</td><td>{show:HH:mm}</td><td>{show.title}</td></tr>"
        if show.number not in (1, 5)
        else f"<tr><td></td><td>{show:HH:mm}</td><td>{show.title}</td></tr>"
        for show in SHOWS
    )
    + "</table>",
    "table with two rows an event": "<table>"
    + each("<tr><td>{s:d MMM yyyy, HH:mm}</td></tr><tr><td><b>{s.title}</b></td></tr>")
    + "</table>",
    "rows of three cards": "".join(
        '<div class="row">'
        + each('<div class="col-4"><h3>{s.title}</h3>{s:d MMM HH:mm}</div>', SHOWS[n : n + 3])
        + "</div>"
        for n in (0, 3, 6)
    ),
    "featured rows with other classes": each(
        '<div class="big"><h2>{s.title}</h2><p class="when">{s:d MMM HH:mm}</p></div>', SHOWS[:2]
    )
    + each(
        '<div class="small"><h4>{s.title}</h4><p class="when">{s:d MMM HH:mm}</p></div>', SHOWS[2:]
    ),
    "three lists in three kinds of markup": each(
        "<figure><h2>{s.title}</h2><span>{s:d MMM HH:mm}</span></figure>", SHOWS[:2]
    )
    + each("<article><time>{s:d MMM HH:mm}</time><h3>{s.title}</h3></article>", SHOWS[2:5])
    + "<ul>"
    + each('<li><i>{s:d MMM HH:mm}</i><h4 class="title">{s.title}</h4></li>', SHOWS[5:])
    + "</ul>",
    "highlights in markup of their own": '<section class="picks">'
    + each("<figure><h2>{s.title}</h2><span>{s:d MMM HH:mm}</span></figure>", SHOWS[:2])
    + '</section><ul class="rest">'
    + each("<li><i>{s:dd.MM.yyyy}</i><i>{s:HH:mm}</i><h4>{s.title}</h4></li>", SHOWS[2:])
    + "</ul>",
    "news of the same build below": '<div class="shows">'
    + each('<div class="card"><h3>{s.title}</h3><p>{s:d MMM yyyy HH:mm}</p></div>')
    + '</div><div class="news">'
    + each('<div class="card"><h3>Story {s.slug}</h3><p>2{s.number} Jan 2027</p></div>')
    + "</div>",
}

DAY_ONLY = {
    "cards": each('<a href="/e/{s.slug}"><div>{s:MMM d}</div><div>{s.title}</div></a>'),
    "day headings": by(
        "day", "<h2>{s:EEEE d MMMM}</h2>{rows}", "<article><h3>{s.title}</h3>{s.blurb}</article>"
    ),
    "day sections": by(
        "day",
        "<div><h2>{s:EEEE d MMMM}</h2><ul>{rows}</ul></div>",
        '<li><a href="/e/{s.slug}">{s.title}</a></li>',
    ),
    "cards with a line-up": each(
        """<div><h3>{s.title}</h3><p>{s:d MMM yyyy}</p><ul><li><a href="/a/{s.number}">DJ One</a>
        </li><li><a href="/b/{s.number}">DJ {s.room}</a></li></ul></div>"""
    ),
}


@pytest.mark.parametrize("name", CARDS)
def test_cards(name):
    assert starts(listings(page(f"<div>{each(CARDS[name])}</div>"))) == TIMED


@pytest.mark.parametrize("name", HAND_WRITTEN)
def test_hand_written(name):
    assert starts(listings(page(f'<div class="text">{each(HAND_WRITTEN[name])}</div>'))) == TIMED


@pytest.mark.parametrize("name", GROUPED)
def test_grouped(name):
    found = [one for one in listings(page(GROUPED[name])) if one.starts_at.month != 1]
    assert starts(found) == TIMED


@pytest.mark.parametrize("name", DAY_ONLY)
def test_rows_with_no_time_are_all_day(name):
    assert starts(listings(page(DAY_ONLY[name]))) == UNTIMED


@pytest.mark.parametrize(
    ("language", "day", "clock"),
    [
        ("de", "EEE, d.", "HH.mm 'Uhr'"),
        ("fr", "EEEE d", "H'h'mm"),
        ("pl", "d EEEE", "'godz.' HH:mm"),
        ("es", "EEE d", "HH:mm 'h'"),
        ("it", "EEEE d", "'ore' HH.mm"),
        ("nl", "EEE d", "HH:mm 'uur'"),
        ("pt", "d EEE", "HH'h'mm"),
        ("cs", "EEE d.", "HH:mm"),
        ("sv", "EEE d", "'kl.' HH:mm"),
    ],
)
def test_month_headings_in_other_languages(language, day, clock):
    row = f"<li><b>{{s:{language}|{day}}}</b><p>{{s.title}}</p><i>{{s:{clock}}}</i></li>"
    html = by("month", f"<h2>{{s:{language}|LLLL yyyy}}</h2><ul>{{rows}}</ul>", row)
    assert starts(listings(page(html), language)) == TIMED


FILMS = [show for show in SHOWS if show.number in (0, 2, 6)]
SHOWTIMES = {
    "links under one day": (
        "<h2>Friday 5 March</h2>",
        '<a href="/b/1">14:00</a> <a href="/b/2">17:30</a> <a href="/b/3">20:15</a>',
    ),
    "a run of bare times": ("<h2>Friday 5 March</h2>", "<p>14:00, 17:30, 20:15</p>"),
    "days inside the card": (
        "",
        "<div><b>Fri 5 Mar</b><ul><li>14:00</li><li>17:30</li><li>20:15</li></ul></div>",
    ),
    "dated performances": (
        "",
        "<ul>"
        + "".join(
            f'<li><span>5 March 2027</span> <span>{clock}</span> <a href="/t">Book</a></li>'
            for clock in ("14:00", "17:30", "20:15")
        )
        + "</ul>",
    ),
}


@pytest.mark.parametrize("name", SHOWTIMES)
def test_each_showtime_of_a_card_is_an_event(name):
    heading, times = SHOWTIMES[name]
    card = '<div class="film"><h3><a href="/f/{s.slug}">{s.title}</a></h3><p>{s.blurb}</p>'
    found = listings(page(heading + each(f"{card}<div>{times}</div></div>", FILMS)))
    assert [(title, f"{start:%m-%d %H:%M}") for title, start in starts(found)] == [
        (film.title, f"03-05 {clock}") for film in FILMS for clock in ("14:00", "17:30", "20:15")
    ]
    assert found[3].source_url == "https://hall.example/f/midnight-orchard"


def test_a_production_page_gives_its_title_to_each_performance():
    rows = each(
        "<tr><td>{s:EEE d MMM yyyy}</td><td>{s:HH:mm}</td><td><a href=/t>Book</a></td></tr>"
    )
    found = listings(page(f"<table>{rows}</table>", heading="<h1>The Tempest</h1>"))
    assert starts(found) == [("The Tempest", show.at) for show in SHOWS]


def test_a_weekly_night_keeps_its_one_name():
    found = listings(
        page(each("<div><h3>Pub Quiz</h3><p>{s:d MMM HH:mm}</p><p>{s.room}</p></div>"))
    )
    assert starts(found) == [("Pub Quiz", show.at) for show in SHOWS]


def test_cards_with_no_date_do_not_borrow_one():
    dated = each('<div class="card"><h3>{s.title}</h3><p>{s:d MMM yyyy}</p></div>', SHOWS[:5])
    past = each('<div class="card"><h3>{s.title}</h3><p>Event has ended</p></div>', SHOWS[5:])
    assert starts(listings(page(f"<div>{dated}</div><div>{past}</div>"))) == UNTIMED[:5]


def test_rows_with_and_without_a_time():
    timed = '<li><b>{s:d MMM}</b><h3>{s.title}</h3><i class="time">{s:HH:mm}</i></li>'
    html = each(timed, SHOWS[:3]) + each("<li><b>{s:d MMM}</b><h3>{s.title}</h3></li>", SHOWS[3:])
    assert starts(listings(page(f"<ul>{html}</ul>"))) == TIMED[:3] + UNTIMED[3:]
