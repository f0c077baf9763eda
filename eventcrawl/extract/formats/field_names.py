"""What programmers call the parts of an event. Each tuple is in order of preference."""

from __future__ import annotations


def _names(*phrases: str) -> tuple[str, ...]:
    return tuple(name.strip() for phrase in phrases for name in phrase.split(","))


TITLE = _names(
    "event title, event name, title, name, display name, show title, show name, post title",
    "headline, headliner, artist name, film title, movie title, summary, subject",
    "titel, titre, titulo, titolo, tytul, nazwa, nazev, nombre, nome, nom, naam, event body name",
)
START = _names(
    "start date time, starts at, start at, start, start date, start time, event start date",
    "event start, event start time, event date time, date start, date time start, time start",
    "starts, starts on, start on, begin, begins at, begin at, begin date, begin time, dtstart",
    "start timestamp, start ts, start local, local start, start utc, start date utc",
    "start time utc, utc start, date from, from date, event date, show date, show time",
    "performance date, datetime local, local date time, first date, beginn, date debut",
    "fecha inicio, data inicio, data inizio, startdatum, start datum, field event date",
)
# These date an article or an order as often as an event.
DAY = _names(
    "date time, local date, date, day, datum, fecha, termin, from, when, timestamp, time",
    "field date, data",
)
CLOCK = _names(
    "start time, show time, local time, event time",
    "time start, start, time, begin, beginn, hour, hora, heure, ora, godzina, uhrzeit",
)
DOORS = _names("doors, door time, doors time, doors open, doors at, doors open date, einlass")
END = _names(
    "end date time, ends at, end at, end, end date, end time, event end date, event end",
    "date end, time end, ends, ends on, dtend, end timestamp, end utc, date to, to date, ende",
    "date fin, fecha fin",
)
INSTANT = _names(
    "utc, date time, iso, local, local date, date, start, value, $date, seconds, millis"
)
ZONE = _names("timezone, time zone, time zone id, timezone name, tz")
ALL_DAY = _names("all day, is all day, allday, full day, time tba, no specific time")
NO_DATE = _names("schedule tbd, date tba, date tbd, is draft, draft")
ID = _names("event id, performance id, id, uid, uuid, _id, object id")
URL = _names("event url, url, permalink, link, href, detail url, html link, localist url, path")
SLUG = _names("slug, perm name")
TICKETS = _names("ticket url, tickets url, ticket link, tickets link, booking url, purchase url")
IMAGE = _names(
    "image url, image, main image, featured image, cover image, images, poster, cover, photo",
    "photo url, thumbnail, flyer",
)
DESCRIPTION = _names("description, short description, excerpt, teaser, about, subtitle")
PRICE = _names("price, cost, price text, ticket price, lowest ticket price formatted, admission")
CURRENCY = _names("currency, currency code")
STATUS = _names("event status, status, secondary status, event change status, ticket status, state")
CANCELLED = _names("cancelled, canceled, is cancelled, is canceled")
POSTPONED = _names("postponed, is postponed")
RESCHEDULED = _names("rescheduled, is rescheduled")
SOLD_OUT = _names("sold out, is sold out, soldout")
IS_ONLINE = _names("is online, online, is online event, virtual, is virtual")
PERFORMERS = _names("performers, artists, lineup, artist name")
CATEGORY = _names("category, genre, categories, genres")

VENUE = _names(
    "venue, venues, venue name, primary venue, location name, location, place, ort, lieu"
)
VENUE_NAME = _names("name, title, venue name, display name")
ADDRESS = _names(
    "street address, address line one, address 1, line 1, address, street, formatted address"
)
CITY = _names("city, city name, locality, address locality, town")
COUNTRY = _names("country code, country, address country")
POSITION = _names("coordinates, geo, location, geocode, position, address")
LATITUDE = _names("latitude, lat")
LONGITUDE = _names("longitude, lng, lon, long")

# Objects whose members belong to the record that holds them.
WRAPPERS = _names(
    "dates, date, scheduling, config, schedule, timing, time, when, attributes, fields, acf, meta",
    "event details, event fields, details, extended props, registration, ticketing, _embedded",
)
# Lists of the dates of one production, and the production of one date.
OCCURRENCES = _names(
    "dates, event dates, occurrences, performances, showtimes, show times, showings, screenings",
    "sessions, instances, event instances, timings, times, schedule, schedules, shows, events",
)
PRODUCTION = _names("event, production, show, film, movie, concert")

SPELLINGS = {
    spelling: name
    for names in [value for key, value in globals().items() if key.isupper()]
    for name in names
    for words in [name.split()]
    for spelling in (
        "".join(words),
        "_".join(words),
        "-".join(words),
        name.title(),
        words[0] + "".join(map(str.title, words[1:])),
        "".join(map(str.title, words)),
        words[0]
        + "".join(w.upper() if w in ("url", "id", "utc") else w.title() for w in words[1:]),
    )
}
"""Each name above, under every way of joining its words."""
