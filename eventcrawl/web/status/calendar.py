"""The calendar, and the page of one event or venue."""

from __future__ import annotations

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from starlette.responses import Response

from eventcrawl.lookups.credits import credited_services
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.listing import NIGHT
from eventcrawl.parsing.categories import CATEGORIES
from eventcrawl.parsing.text import shorten
from eventcrawl.storage.decisions.in_force import Decision
from eventcrawl.storage.events import calendar
from eventcrawl.storage.events.calendar import EventFilter, Line
from eventcrawl.storage.events.explanation import Explanation, explain
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status import wording
from eventcrawl.web.status.comparison import column_names, compare
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.visit import Visit, refusal

PAGE_SIZE = 50
NEAR_SHOWN = 10
_FILTERS = ("q", "city", "venue", "category", "source", "from", "to", "ended")


def show_calendar(visit: Visit) -> Response:
    visit.store.curator.keep_up(visit.now)
    asked = {name: visit.query(name) for name in _FILTERS}
    cursor = visit.query("cursor")
    answer = partial(visit.page, "calendar.html", asked=asked, categories=CATEGORIES, cursor=cursor)
    try:
        wanted = _read_filter(visit, asked)
    except Refusal as error:
        return answer(status=400, problem=error.message, spans={})
    page = calendar.page(visit.store, wanted, visit.now, limit=PAGE_SIZE, cursor=cursor)
    days = _by_day(page.events, wanted, visit.now)
    # A city's exhibitions can fill whole pages before today's first show.
    only_running = page.next_cursor and days[-1][0] is None
    skip = only_running and calendar.cursor_at(_first_day(page.events[-1], wanted, visit.now))
    credited = credited_services(visit.store)
    return answer(
        spans=_spans(visit, page.events),
        problem=None,
        found=page,
        days=days,
        skip=skip,
        credited=credited,
    )


def show_group(visit: Visit) -> Response:
    """Show an event or a venue. An id that was merged away leads to the one that survived."""
    visit.store.curator.keep_up(visit.now)
    found = explained(visit, visit.path("id"))
    own_address = address(f"{found.subject}s", found.line["id"])
    if visit.request.scope["path"] != own_address:
        return visit.redirect(own_address)
    closest = {link.b.group: link for link in reversed(found.near)}
    near = sorted(closest.values(), key=lambda link: -link.score)[:NEAR_SHOWN]
    return visit.page(
        f"{found.subject}.html",
        found=found,
        line=found.line,
        rows=compare(found),
        names=column_names(found.members, visit.name_of),
        near=near,
        zones=zones_of(visit, found.decisions),
        credited=credited_services(visit.store),
    )


def explained(visit: Visit, asked: str) -> Explanation:
    try:
        return explain(visit.store, asked)
    except CrawlError as error:
        if error.cause is not Cause.BAD_INPUT:
            raise
        raise refusal(404, f"No event or venue has the id {shorten(asked)}.") from None


def zones_of(visit: Visit, decisions: list[Decision]) -> dict[str, str]:
    """Return, by its id, the zone of the event whose times each decision sets."""
    timed = [each for each in decisions if each.fields.keys() & {"starts_at", "ends_at"}]
    lines = ((each.id, calendar.event(visit.store, each.targets[0])) for each in timed)
    return {key: line["timezone"] for key, line in lines if line}


def _spans(visit: Visit, events: list[Line]) -> dict[str, tuple[date, date]]:
    """Return today and this weekend, where the calendar is. The small hours are last night."""
    zone = (visit.calendar and visit.calendar.timezone) or (events and events[0]["timezone"])
    today = (visit.now.astimezone(ZoneInfo(zone or "UTC")) - NIGHT).date()
    sunday = today + timedelta(days=6 - today.weekday())
    return {"Today": (today, today), "This weekend": (sunday - timedelta(days=2), sunday)}


def _read_filter(visit: Visit, asked: dict[str, str]) -> EventFilter:
    start, end = (_read_day(name, asked[name]) for name in ("from", "to"))
    if start and end and end < start:
        raise refusal(400, f"From ({start}) is after To ({end}).")
    return EventFilter(
        terms=visit.state.vocabulary.terms_for(asked["q"]) if asked["q"] else (),
        city=asked["city"],
        venue=asked["venue"],
        category=asked["category"],
        source=asked["source"],
        start=start,
        end=end,
        with_night=bool(end),
        include_ended=bool(asked["ended"]),
    )


def _read_day(name: str, text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise refusal(
            400, f"{name.title()} is {shorten(text)!r}; write a date like 2027-03-05."
        ) from None


def _first_day(event: Line, wanted: EventFilter, now: datetime) -> datetime:
    """Return the midnight, in the event's zone, that begins the days asked for."""
    zone = ZoneInfo(event["timezone"])
    today = date.min if wanted.include_ended else now.astimezone(zone).date()
    return datetime.combine(max(today, wanted.start or today), time(), zone)


def _by_day(
    events: list[Line], wanted: EventFilter, now: datetime
) -> list[tuple[date | None, list[Line]]]:
    """Group by local day. What began before the days asked for comes first, under None."""
    days: defaultdict[date | None, list[Line]] = defaultdict(list)
    for event in events:
        day = wording.local(event).date()
        days[day if day >= _first_day(event, wanted, now).date() else None].append(event)
    return sorted(days.items(), key=lambda each: each[0] or date.min)
