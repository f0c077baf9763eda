"""The REST API of The Events Calendar, a WordPress plugin: its addresses and its replies."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import parse_qs, urlencode

from eventcrawl.extract.formats.json_values import as_dict, as_list, as_number, as_text, joined
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.model.listing import ONLINE
from eventcrawl.parsing.countries import zone_name

_OWN_KEYS = {"cost_details", "start_date_details", "utc_start_date", "global_id", "rest_url"}
_API = re.compile(
    r"(?:/index\.php)?(?:/wp-json|/?\?rest_route=)(?:/|%2F)tribe(?:/|%2F)events(?:/|%2F)v1"
    r"(?:/|%2F)events/?(?:[?&]|$)"
)
_LOWER_BOUNDS = {"start_date", "starts_after", "ends_after", "include"}
# The plugin rounds `ends_after` up to the end of its day, in a zone up to 12 hours behind UTC.
_LOOK_BACK = timedelta(hours=36)


def site_of(url: str) -> str | None:
    """Return where WordPress is installed, if the address is the API's list of events."""
    return url[: match.start()] if "tribe" in url and (match := _API.search(url)) else None


def with_running_events(url: str, now: datetime) -> str:
    """Return the API's address so that it also lists what has begun; any other as it is.

    Unasked, the API leaves out what began before yesterday. A bound that the address has is kept.
    """
    if site_of(url) is None:
        return url
    given = parse_qs(url.partition("?")[2]).keys()
    added = {} if given & {"page", "per_page"} else {"per_page": "50"}
    if given.isdisjoint(_LOWER_BOUNDS):
        added["ends_after"] = str((now - _LOOK_BACK).date())
    return f"{url}{'&' if '?' in url else '?'}{urlencode(added)}" if added else url


def list_pages(site: str) -> list[str]:
    """Return where a site may list its events: the plugin's own address, then its usual path."""
    return [f"{site}/?post_type=tribe_events&eventDisplay=list", f"{site}/events/"]


def read(page: Page, context: Context) -> list[Draft]:
    reply = page.data if isinstance(page.data, dict) else {"events": page.data}
    events = [as_dict(event) for event in as_list(reply.get("events", reply))]
    if "total_pages" not in reply and all(map(_OWN_KEYS.isdisjoint, events)):
        return []
    return [_draft(event, context) for event in events if {"start_date", "title"} <= event.keys()]


def _draft(event: dict[str, Any], context: Context) -> Draft:
    # `start_date` is the time that the organiser typed. Many sites leave WordPress at UTC or a
    # fixed offset, which makes `utc_start_date` wrong all year or all summer.
    named = as_text(event.get("timezone")) or ""
    zone = None if named.startswith("UTC") else zone_name(named)
    in_utc = (
        not (zone or context.timezone) and "utc_start_date" in event and not event.get("all_day")
    )
    start, end = (
        f"{event.get('utc_' + key)}Z" if in_utc else as_text(event.get(key))
        for key in ("start_date", "end_date")
    )
    venue = as_dict(event.get("venue"))
    cost = as_dict(event.get("cost_details"))
    amounts = [n for n in map(as_number, as_list(cost.get("values"))) if n is not None and n > 0]
    return {
        "external_id": as_text(event.get("id")),
        "title": as_text(event.get("title")),
        "starts_at": start,
        "ends_at": end,
        "timezone": zone,
        "all_day": event.get("all_day") is True,
        "description": as_text(event.get("description") or event.get("excerpt")),
        "source_url": as_text(event.get("url")),
        "image_url": as_text(event.get("image") or None, "url"),
        "category": as_text(event.get("categories"), "name"),
        "price": as_text(event.get("cost")),
        "currency": as_text(cost.get("currency_code")) if amounts else None,
        "status": as_text(event.get("event_status")),  # only where a site has added it
        "venue_data": {
            "name": as_text(venue.get("venue")) or (ONLINE if event.get("is_virtual") else None),
            "address": joined(venue.get("address"), venue.get("zip")),
            "city": as_text(venue.get("city")),
            "country": as_text(venue.get("country")),
            "latitude": as_number(venue.get("geo_lat")),
            "longitude": as_number(venue.get("geo_lng")),
            "external_id": as_text(venue.get("id")),
        },
    }
