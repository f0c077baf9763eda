"""Events and series that no source lists, typed by hand."""

from __future__ import annotations

from datetime import datetime

from starlette.responses import Response

from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations.imports import by_hand
from eventcrawl.operations.sources.prospects import Prospect, as_address
from eventcrawl.parsing.categories import CATEGORIES
from eventcrawl.parsing.countries import country_code, zone_name, zone_of_country
from eventcrawl.web.status.confirming import MANY, Unconfirmed, is_confirmed, is_revising
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.visit import Visit
from eventcrawl.web.status.wording import counted, in_labels, local

NEW = "new"
_CELLS = (
    *("title", "date", "time", "end_date", "end_time", "repeats", "until", "except", "venue"),
    *("address", "city", "country", "timezone", "category", "price", "status", "source_url"),
)


def show_entries(visit: Visit) -> Response:
    return visit.page("own_events.html", entries=by_hand.entries(visit.store))


def show_form(visit: Visit) -> Response:
    key = visit.path("key")
    return _page(visit, visit.state.place if key == NEW else by_hand.entry(visit.store, key).cells)


def save(visit: Visit) -> Response:
    store, key = visit.store, visit.path("key")
    before = None if key == NEW else by_hand.entry(store, key)
    cells = {name: visit.field(name) for name in _CELLS} | {
        "description": visit.lines("description")
    }
    if is_revising(visit):
        return _page(visit, cells)
    cells["source_url"] = as_address(cells["source_url"]) or cells["source_url"]
    try:
        Prospect("", {name: text for name, text in cells.items() if text}).check_place()
        context = _context(visit, cells, visit.now)
        dates = [listing.to_json() for listing in by_hand.preview_entry(cells, context)]
    except CrawlError as error:
        if error.cause is not Cause.BAD_INPUT:
            raise
        return _page(visit, cells, in_labels(error.message))
    earlier = by_hand.coming_dates(store, before.key, visit.now) if before else []
    days = {local(line).date() for line in dates}
    lost = [each.to_json() for each in earlier if each.local_start.date() not in days]
    if len(dates) + len(lost) >= MANY and not is_confirmed(visit):
        facts = [f"It has {counted(len(dates), 'date')} in the next 400 days."]
        facts += [f"{counted(len(lost), 'date')} would leave the calendar."] * bool(lost)
        events = {"Its dates": dates, "Would leave the calendar": lost}
        raise Unconfirmed("Are these the right dates?", "Save them", facts, events)
    saved = by_hand.save_entry(store, cells, context, before.key if before else None)
    visit.state.place = {name: cells[name] for name in ("city", "country")}

    def way_back(now: datetime) -> str:
        if before:
            return _put_back(visit, before, now)
        return f"Took off {counted(by_hand.end_entry(store, saved.key, now), 'date')} again."

    notice = f"Saved: {saved.title}, with {counted(len(dates), 'date')}."
    notice += f" {counted(len(lost), 'date')} left the calendar." * bool(lost)
    return visit.redirect(address("own"), notice, undo=way_back)


def end(visit: Visit) -> Response:
    entry = by_hand.entry(visit.store, visit.path("key"))
    if not is_confirmed(visit):
        dates = by_hand.coming_dates(visit.store, entry.key, visit.now)
        if len(dates) >= MANY:
            fact = f"{counted(len(dates), 'date')} would leave the calendar."
            events = {"Its dates": [listing.to_json() for listing in dates]}
            raise Unconfirmed(f"Remove {entry.title}?", "Remove it", [fact], events)
    count = by_hand.end_entry(visit.store, entry.key, visit.now)
    notice = f"Removed: {entry.title}, with {counted(count, 'date')}."
    return visit.redirect(address("own"), notice, undo=lambda now: _put_back(visit, entry, now))


def _put_back(visit: Visit, entry: by_hand.KeptEntry, now: datetime) -> str:
    by_hand.save_entry(visit.store, entry.cells, _context(visit, entry.cells, now), entry.key)
    return f"{entry.title} is as it was."


def _context(visit: Visit, cells: dict[str, str], now: datetime) -> Context:
    """The typed place decides the zone; the calendar file's is for a place that tells none."""
    setting = visit.calendar and visit.calendar.setting
    known = {"country": setting.country} if setting and setting.country else {}
    place = Prospect("", known | {name: text for name, text in cells.items() if text}).place
    country = country_code(place.get("country"))
    zone = zone_name(place.get("timezone")) or zone_of_country(country)
    return Context(
        source=by_hand.BY_HAND,
        now=now,
        timezone=zone or (setting.timezone if setting else None),
        country=country,
        language=setting.language if setting else None,
    )


def _page(visit: Visit, cells: dict[str, str], problem: str = "") -> Response:
    return visit.page(
        "own_event.html",
        status=400 if problem else 200,
        key=visit.path("key"),
        values={name: (cells.get(name, ""), None) for name in (*_CELLS, "description")},
        categories=CATEGORIES,
        problem=problem,
    )
