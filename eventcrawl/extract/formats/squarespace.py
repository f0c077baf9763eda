"""A Squarespace events collection or item, as `?format=json` gives it."""

from __future__ import annotations

from typing import Any

from eventcrawl.extract.formats.json_values import as_dict, as_list, as_number, as_text, joined
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, VenueDraft
from eventcrawl.parsing.countries import zone_name
from eventcrawl.parsing.links import with_query

_UNSET_POSITION = (40.7207559, -74.0007613)  # every new map starts at Squarespace's own office


def read(page: Page, context: Context) -> list[Draft]:
    reply = page.data if isinstance(page.data, dict) else {"items": page.data}
    website = as_dict(reply.get("website"))
    items = [
        item
        for key in ("upcoming", "items", "item", "past")
        for item in map(as_dict, as_list(reply.get(key)))
        if "fullUrl" in item or "urlId" in item
    ]
    drafts = [_draft(item, website, context) for item in items]
    return [draft for draft in drafts if draft["starts_at"]]


def next_pages(reply: dict[str, Any], link: str) -> list[str]:
    """Return the link to any reply's next page, as it must be asked for if this is a collection."""
    if not ("website" in reply and "collection" in reply):
        return [link]
    # Upcoming events come first, so after a past one there are only past ones.
    return [] if reply.get("past") else [with_query(link, {"format": "json"})]


def _draft(item: dict[str, Any], website: dict[str, Any], context: Context) -> Draft:
    dates = item if "startDate" in item else as_dict(item.get("structuredContent"))
    return {
        "external_id": as_text(item.get("id")),
        "title": as_text(item.get("title")),
        "starts_at": as_text(dates.get("startDate")),
        "ends_at": as_text(dates.get("endDate")),
        "timezone": None if context.timezone else zone_name(as_text(website.get("timeZone"))),
        "description": as_text(item.get("excerpt") or item.get("body")),
        "source_url": as_text(item.get("fullUrl")),
        "image_url": as_text(item.get("assetUrl")) if "systemDataId" in item else None,
        "category": as_text(item.get("categories")),
        "venue_data": _venue(as_dict(item.get("location"))),
    }


def _venue(place: dict[str, Any]) -> VenueDraft:
    position = as_number(place.get("markerLat")), as_number(place.get("markerLng"))
    latitude, longitude = (None, None) if position == _UNSET_POSITION else position
    return {
        "name": as_text(place.get("addressTitle")),
        "address": joined(place.get("addressLine1"), place.get("addressLine2")),
        "country": as_text(place.get("addressCountry")),
        "latitude": latitude,
        "longitude": longitude,
    }
