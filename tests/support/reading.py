"""Builders of synthetic pages and feeds, and short ways to read them."""

import json
from datetime import UTC, datetime

from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import read_page
from eventcrawl.model.context import Context

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
URL = "https://hall.example/events"
DEFAULTS = {"timezone": "Europe/Berlin", "language": "en", "city": "Berlin", "country": "DE"}


def page_of(body, url=URL):
    if not isinstance(body, str | bytes):
        body = json.dumps(body)
    return Page(body if isinstance(body, bytes) else body.encode(), url, "text/html; charset=utf-8")


def reading(body, url=URL, now=NOW, **context):
    context = Context(source="test", now=now, url=url, **DEFAULTS | context)
    return read_page(page_of(body, url), context)


def listings(body, **context):
    return reading(body, **context).listings


def one(body, **context):
    (listing,) = listings(body, **context)
    return listing


def local(listing):
    return f"{listing.local_start:%F}" if listing.all_day else f"{listing.local_start:%F %R}"


def starts(body, **context):
    return sorted(map(local, listings(body, **context)))


def shows(body, **context):
    return sorted((listing.title, local(listing)) for listing in listings(body, **context))


def html(body="", head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def json_ld(data):
    text = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{text}</script>'


def event(name="Owl Trio", start="2027-03-05T20:00:00+01:00", **more):
    return {"@type": "Event", "name": name, "startDate": start, **more}


def vevent(*lines, uid="a", summary="Owl Trio"):
    return "\r\n".join(["BEGIN:VEVENT", f"UID:{uid}", f"SUMMARY:{summary}", *lines, "END:VEVENT"])


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""])
