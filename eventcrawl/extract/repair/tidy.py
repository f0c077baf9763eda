"""Habits that templates share, undone in the same way for every format."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from eventcrawl.extract.unify import locale_of
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, VenueDraft
from eventcrawl.parsing.countries import country_code, zone_at, zone_of_country
from eventcrawl.parsing.dates import day_of, read_moment, scan_text
from eventcrawl.parsing.locations.reading import read_place
from eventcrawl.parsing.text import decode_entities, fold, strip_html

_LAST_PART = re.compile(r"(.*\S)(?: [-–—|@·] |, )(.+)", re.DOTALL)
_TAG = re.compile(r"</?(?:a|b|br|div|em|i|p|span|strong|sup|h\d)\b[^<>]*>", re.IGNORECASE)
_END_OF_DAY = time(23, 59)


def tidy_values(draft: Draft, context: Context) -> None:
    """Give the draft plain text, typed times, and its venue's zone if that is not the source's."""
    for key in ("starts_at", "ends_at"):
        draft[key] = read_moment(draft.get(key)) or draft.get(key)
    title = decode_entities((draft.get("title") or "")[:2000])
    draft["title"] = _TAG.sub(" ", title) if "<" in title else title
    description = (draft.get("description") or "")[:50_000]
    if "<" in description or "&lt;" in description:
        draft["description"] = _plain_text(description)
    venue = draft.get("venue_data") or {}
    if isinstance(draft["starts_at"], datetime) and not draft.get("timezone"):
        draft["timezone"] = _other_zone(venue, draft["starts_at"], context)
    if (name := venue.get("name")) and name in (venue.get("city"), context.city):
        venue["name"] = None


def tidy_times(draft: Draft, context: Context, shows_midnight: Callable[[str], bool]) -> None:
    """Recognise whole days that are written as times, and ends that say nothing."""
    start, end = draft["starts_at"], draft["ends_at"]
    if not isinstance(start, datetime):
        return
    # An evening that ends "tomorrow" ends in the night, at an unknown hour.
    if type(end) is date and end <= start.date() + timedelta(days=start.hour >= 17):
        draft["ends_at"] = end = None
    name = draft.get("timezone") or context.timezone
    if name and start.tzinfo:
        start = start.astimezone(ZoneInfo(name))
        end = end.astimezone(start.tzinfo) if isinstance(end, datetime) and end.tzinfo else end
    if start.time() != time() or (start.tzinfo and name in (None, "UTC")):
        return
    if isinstance(end, datetime) and end.time() == time() and end.date() > start.date():
        draft["starts_at"], draft["ends_at"] = start.date(), end.date() - timedelta(days=1)
    elif (
        not time() < end.time() < _END_OF_DAY
        if isinstance(end, datetime)
        else not shows_midnight(draft["title"] or "")
    ):
        draft["starts_at"] = start.date()
        draft["ends_at"] = day_of(end) if isinstance(end, date) else end


def tidy_title(draft: Draft, site: Callable[[], str | None], context: Context) -> None:
    """Take off the site, the venue and the date that are appended for search engines."""
    title = draft["title"] or ""
    venue = draft.get("venue_data") or {}
    start = draft["starts_at"]
    for _ in range(3):
        parts = _LAST_PART.fullmatch(title) if len(title) < 300 else None
        if not parts:
            break
        last = fold(parts[2])
        written = read_place(venue.get("written") or "", locale_of(context).country).name
        places = [fold(name) for name in (site(), venue.get("name") or written) if name]
        city = fold(venue.get("city") or context.city or "")
        is_place = last and any(last in (place, f"{place} {city}") for place in places)
        if not (is_place or (isinstance(start, date) and _is_day(parts[2], start, context))):
            break
        title = parts[1]
    draft["title"] = title


@lru_cache(maxsize=8)  # the dates of a series share their description
def _plain_text(description: str) -> str:
    """Return the text of HTML that may be escaped once more, as WordPress does."""
    return strip_html(decode_entities(description).replace("\\n", "\n"))


def _is_day(text: str, start: date, context: Context) -> bool:
    if not re.search(rf"(?<!\d)0?{start.day}(?!\d)", text):
        return False
    shape = scan_text(text, context.language)
    return shape.has_date and shape.coverage > 0.9


def _other_zone(venue: VenueDraft, start: datetime, context: Context) -> str | None:
    if not context.timezone:
        return None
    if (offset := start.utcoffset()) and offset == start.astimezone(
        ZoneInfo(context.timezone)
    ).utcoffset():
        return None
    zone = venue.get("country") and zone_of_country(venue["country"])
    if zone and context.country and country_code(venue["country"]) != country_code(context.country):
        return str(zone)
    is_elsewhere = (city := venue.get("city")) and fold(city) != fold(context.city or "")
    latitude, longitude = venue.get("latitude"), venue.get("longitude")
    in_wide_country = not zone_of_country(venue.get("country") or context.country)
    if is_elsewhere and in_wide_country and type(latitude) is type(longitude) is float:
        return zone_at(latitude, longitude)
    return None
