"""A synthetic town's sites, as they stand on each day of March 2027.

They are reached through the loopback site as an HTTP proxy, so no stored link holds its port.
Released databases were crawled from these pages: what a day has served must never change.
"""

import json
from hashlib import blake2b

from tests.support import lookups
from tests.support.site import Reply

PLACE = {"timezone": "Europe/London", "language": "en", "city": "Leeds", "country": "GB"}
_HEAD = "".join(f"{key}: {value}\n" for key, value in PLACE.items())

PROPOSED = {"blog": "http://blog.example/blog", "club": "http://club.example/gigs"}
BARE_URL = "http://market.example/market"
RENAMED = "The Heron Tavern"  # by a person
RECIPES = {
    "hall": _HEAD
    + """base_url: http://hall.example
priority: 90
params: {season: spring}
endpoints:
  index: {url: "/api/shows?season={season}", format: json, items: {container: shows}}
  show:
    for_each: {row: index}
    url: /api/shows/{row.id}
    format: json
    items: {container: show}
    event:
      external_id: "{item.id}"
      title: "{item.title}"
      starts_at: "{item.start}"
      status: "{item.status}"
      price: "{item.price}"
      performers: [{name: "{item.title}"}]
      venue_data: {name: "{item.room}", external_id: "{item.room_id}", address: 12 Mill Street}
""",
    "guide": _HEAD + "base_url: http://guide.example\nendpoints: {events: {url: /whats-on}}\n",
    "library": _HEAD + "base_url: http://library.example\nendpoints: {events: {url: /all.ics}}\n",
    "cinema": _HEAD
    + """base_url: http://cinema.example
endpoints:
  showtimes:
    url: /showtimes
    format: json
    items: {container: showtimes}
    event:
      title: "{item.film}"
      starts_at: "{item.start}"
      movie: {title: "{item.film}", year: 2026}
      venue_data: {name: Moth Cinema, latitude: 53.79713, longitude: -1.54219}
""",
}


def environment(site):
    return {
        "http_proxy": site.url,
        "no_proxy": "127.0.0.1",
        "EVENTCRAWL_GEOCODER": "photon",
        "EVENTCRAWL_GEOCODER_URL": site.url,
        "EVENTCRAWL_GEOCODER_RATE_LIMIT": "0s",
        "EVENTCRAWL_TMDB_URL": site.url,
        "EVENTCRAWL_TMDB_RATE_LIMIT": "0s",
        "TMDB_KEY": "synthetic",
    }


def serve(site, day):
    """Days 1 to 3 are before a database is kept. On day 4 nothing changes, and on day 5 much."""
    site.routes.clear()
    site.hits.clear()
    _hall(site, day)
    site["/whats-on"] = _with_etag(_guide(day))
    site["/blog"] = _blog(day)
    site["/gigs"] = _club(day)
    site["/market"] = _market(day)
    site["/all.ics"] = Reply(_library(day), headers={"Content-Type": "text/calendar"})
    starts = ("2027-03-13T15:00", "2027-03-13T20:00", "2027-03-14T20:00")
    site["/showtimes"] = {"showtimes": [{"film": "Winter Garden", "start": x} for x in starts]}
    site["/api"] = _geocoder
    site["*"] = lambda hit: _tmdb() if hit.path.endswith("/search/movie") else Reply("", 404)


def _hall(site, day):
    """It gives ids. Show 105 is gone from day 2, and 106 from day 3."""
    main, studio = ("Lantern Hall", "r1"), ("Lantern Hall - Room 2", "r2")
    rows = [
        (101, "Velvet Orchard", "12T20:00", main),
        (102, "Copper Owls", "13T19:30" if day < 5 else "27T19:30", main),
        (103, "The Müller Quartet", "14T19:00", studio),
        (104, "Staff Party", "15T19:00", studio),
        *[(105, "Harbour Tales", "16T19:00", main)] * (day < 2),
        *[(106, "Glass Bells", "17T19:00", main)] * (day < 3),
        (107, "Marta Lis Trio", "18T20:00" if day < 2 else "19T20:00", main),
        (108, "Northern Lights Choir", "20T19:00", main),
        *[(109, "Blue Heron Ensemble", "29T19:00", main)] * (day >= 5),
    ]
    index = []
    for key, title, start, (room, room_id) in rows:
        status = "cancelled" if key == 108 and day >= 5 else "scheduled"
        index.append({"id": key, "start": f"2027-03-{start}", "status": status})
        more = {"title": title, "room": room, "room_id": room_id, "price": "£12-18"}
        site[f"/api/shows/{key}"] = {"show": index[-1] | more}
    site["/api/shows"] = {"shows": index}


def _guide(day):
    """It gives links only, one of them for two dates."""
    hall, owls = ("The Lantern Hall", "12 Mill St"), "Copper Owls"
    rows = [
        ("velvet", "Velvet Orchard - Live in Leeds", "12T20:00", hall),
        ("owls", owls if day < 5 else f"{owls} (new date)", "13T19:30" if day < 5 else "27T19:30", hall),
        ("strings", "An Evening of Strings", "14T19:00", hall),
        ("lis", "Marta Lis Trio", "19T20:00", hall),
        ("choir", "Northern Lights Choir", "20T19:00", hall),
        ("quiz", "Harbour Quiz", "10T19:00", ("The Old Bank", "3 Park Row")),
        ("quiz", "Harbour Quiz", "17T19:00", ("The Old Bank", "3 Park Row")),
        ("walk", "Lantern Walk", "21T18:00", ("Venue TBA", "")),
        ("poets", "Poets of the Canal", "22T19:00", ("Copper Rooms, 90 Canal Road, Leeds", "")),
    ]  # fmt: skip
    return _json_ld(
        {
            "name": title,
            "url": f"http://guide.example/e/{path}?utm_source=list",
            "startDate": f"2027-03-{start}",
            "location": {"@type": "Place", "name": venue, "address": address},
        }
        for path, title, start, (venue, address) in rows
    )


def _market(day):
    """All but one of its listings vanish on day 2, and so are held."""
    goods = ("Flower", "Record", "Book", "Cheese", "Print", "Bicycle")[: 6 if day < 2 else 1]
    return _json_ld(
        {"name": f"{name} Fair", "startDate": f"2027-03-{20 + n}", "location": "Corn Yard"}
        for n, name in enumerate(goods)
    )


def _blog(day):
    """Plain HTML with neither ids nor links."""
    rows = [
        ("Velvet Orchard", "Friday 12 March 2027, 8pm", "Lantern Hall"),
        ("Paper Boats", "Saturday 13 March 2027, 2pm", "Copper Rooms"),
        ("Paper Boats", "Saturday 13 March 2027, 7pm", "Copper Rooms"),
        ("Café Crème Swing", f"Tuesday 16 March 2027, {8 if day < 5 else 9}pm", "Heron Bar"),
        ("Harbour Quiz", "Wednesday 17 March 2027, 7pm", "The Old Bank"),
        ("Members' Supper", "Thursday 18 March 2027, 7pm", "Tanners Lodge"),
    ]
    return _plain(
        f'<h2>{title}</h2><p class="date">{when}</p><p class="venue">{venue}</p>'
        for title, when, venue in rows
    )


def _club(day):
    """Plain HTML with links, and no venue."""
    acts = (
        "Tin Foxes",
        "Saltmarsh",
        "Orla Finch" if day < 5 else "Orla Finch and Band",
        "Low Tide",
    )
    return _plain(
        f'<h2><a href="/gigs/{n}">{act}</a></h2><p class="date">{11 + n} March 2027, 9pm</p>'
        for n, act in enumerate(acts)
    )


def _library(day):
    """An iCalendar series across the change of the clocks, with a gap and a moved occurrence."""
    otley = "LOCATION:Otley Library\\, 4 Nelson Street\\, Otley\\, LS21 1EZ"
    local = ";TZID=Europe/London:202703"
    gaps = [f"EXDATE{local}13T100000"]
    events = [
        ["UID:story@library.example", "SUMMARY:Storytime", f"DTSTART{local}06T100000", otley,
         "RRULE:FREQ=WEEKLY;COUNT=5", *gaps],
        ["UID:story@library.example", "SUMMARY:Storytime", f"RECURRENCE-ID{local}20T100000",
         f"DTSTART{local}20T{11 if day < 5 else 12}0000", otley],
        ["UID:maps@library.example", "SUMMARY:Old Maps", "DTSTART;VALUE=DATE:20270308",
         "DTEND;VALUE=DATE:20270327", "LOCATION:Reading Room\\, Otley Library"],
        ["UID:poets@library.example", "SUMMARY:Poets of the Canal", f"DTSTART{local}22T190000",
         "LOCATION:90 Canal Road\\, Leeds"],
        ["UID:code@library.example", "SUMMARY:Code Club", f"DTSTART{local}23T160000"],
        ["UID:talk@library.example", "SUMMARY:Family History Talk", f"DTSTART{local}24T180000",
         "LOCATION:Online"],
    ]  # fmt: skip
    lines = [line for event in events for line in ("BEGIN:VEVENT", *event, "END:VEVENT")]
    head = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:synthetic"]
    return "\r\n".join([*head, *lines, "END:VCALENDAR", ""])


def _geocoder(hit):
    """It knows one venue."""
    place = {"name": "The Old Bank", "street": "Park Row", "number": "3", "city": "Leeds"}
    where = {"country": "GB", "latitude": 53.79811, "longitude": -1.54683}
    return lookups.photon(*[lookups.place(**place, **where)] * ("Old Bank" in hit.query["q"]))


def _tmdb():
    return lookups.tmdb(lookups.film(7, "Winter Garden", 2026, votes=90))


def _json_ld(events):
    data = [{"@context": "https://schema.org", "@type": "Event"} | event for event in events]
    return f'<title>Synthetic</title><script type="application/ld+json">{json.dumps(data)}</script>'


def _plain(rows):
    articles = "".join(f'<article class="event">{row}</article>' for row in rows)
    return f'<html lang="en"><title>Synthetic</title><h1>What\'s on</h1><main>{articles}</main>'


def _with_etag(body):
    tag = f'"{blake2b(body.encode(), digest_size=4).hexdigest()}"'

    def reply(hit):
        unchanged = hit.headers["If-None-Match"] == tag
        return Reply("" if unchanged else body, 304 if unchanged else 200, {"ETag": tag})

    return reply
