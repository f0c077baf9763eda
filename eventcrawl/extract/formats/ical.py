"""iCalendar feeds (RFC 5545)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from eventcrawl.extract.formats.ical_lines import Component, Property, read_calendar
from eventcrawl.extract.formats.ical_times import CalendarTimes
from eventcrawl.extract.formats.json_values import as_number
from eventcrawl.extract.formats.limits import MAX_EVENTS, check_limit
from eventcrawl.extract.formats.locations import split_location
from eventcrawl.extract.formats.recurrence import HORIZON, Expander, rule_parts
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, as_draft
from eventcrawl.parsing.dates import Moment, day_of
from eventcrawl.parsing.durations import read_iso_duration

DAY = timedelta(days=1)
MAX_LINES = 1_000_000
MAX_LISTED_DATES = 100_000


def read(page: Page, context: Context) -> list[Draft]:
    text = page.text
    if "\ufffd" in text and b"\0" not in page.body[:100]:
        # Lines are folded by bytes, at times inside a character.
        body = page.body.replace(b"\r\n ", b"").replace(b"\n ", b"")
        text = Page(body, page.url, page.content_type).text
    check_limit(max(text.count("\n"), text.count("\r")), MAX_LINES, "lines")
    check_limit(text.count("BEGIN:VEVENT"), MAX_EVENTS, "events")
    calendar = read_calendar(text)
    listed = (
        found for event in calendar.children for found in event.all("RDATE") + event.all("EXDATE")
    )
    check_limit(
        sum(found.value.count(",") + 1 for found in listed), MAX_LISTED_DATES, "listed dates"
    )
    by_uid: dict[str | int, list[Component]] = defaultdict(list)
    for number, event in enumerate(calendar.children):
        if event.name == "VEVENT":
            by_uid[event.text("UID") or number].append(event)
    feed = _Feed(calendar, context)
    return [draft for events in by_uid.values() for draft in feed.drafts(events)]


class _Feed:
    def __init__(self, calendar: Component, context: Context) -> None:
        self._context = context
        self._expander = Expander()
        self._times = CalendarTimes(calendar, context)
        self._cancelled = calendar.text("METHOD").upper() == "CANCEL"

    def drafts(self, events: list[Component]) -> Iterator[Draft]:
        """Yield the occurrences of the events that share a UID."""
        events.sort(key=_sequence)
        masters = [event for event in events if not event.first("RECURRENCE-ID")]
        changes = [event for event in events if event.first("RECURRENCE-ID")]
        # Two versions are an event and its revision. More are a feed that reuses its UIDs.
        if len(masters) == 2 and _sequence(masters[0]) < _sequence(masters[1]):
            del masters[0]
        if not masters:
            yield from self._series(None, changes, shared_uid=False)
        for master in masters:
            own_changes = changes if master is masters[-1] else []
            yield from self._series(master, own_changes, shared_uid=len(masters) > 1)

    def _series(
        self, master: Component | None, changes: list[Component], *, shared_uid: bool
    ) -> Iterator[Draft]:
        start = self._start(master) if master else None
        # Google writes series in UTC and means them to keep their hour in the calendar's zone.
        if isinstance(start, datetime) and start.tzinfo is UTC and self._times.own_zone:
            start = start.astimezone(self._times.own_zone)
        replaced: dict[Moment, Component] = {}
        for change in changes:
            if original := self._times.read(change.first("RECURRENCE-ID"), _zone_of(start)):
                replaced[_aligned(original, start or original)] = change
        base: Draft = self._details(master) if master else {}
        length = self._length(master, start) if master and start else None
        onward: list[tuple[Moment, timedelta, Draft, timedelta | None]] = []
        for original, change in replaced.items():
            moved = self._start(change) or original
            details = base | as_draft({k: v for k, v in self._details(change).items() if v})
            details["status"] = self._status(change) or base.get("status")
            own_length = self._length(change, moved) or (
                length if type(moved) is type(start) else None
            )
            yield self._occurrence(details, moved, own_length, original)
            if change.all("RECURRENCE-ID")[0].parameter("RANGE") and start:
                onward.append((original, _aligned(moved, start) - original, details, own_length))
        if master is None:
            return
        if start is None:
            yield base | {
                "refused": ("unreadable_date", f"DTSTART {master.text('DTSTART')[:80]!r}")
            }
            return
        try:
            starts = self._starts(master, start, length)
        except ValueError as error:
            yield base | {"refused": ("bad_recurrence", f"{master.text('RRULE')[:80]}: {error}")}
            return
        repeats = shared_uid or bool(master.text("RRULE") or master.text("RDATE"))
        onward = sorted(onward, key=lambda change: change[0], reverse=True)[:50]
        for moment, own_length in starts.items():
            if moment not in replaced:
                unchanged = (moment, timedelta(), base, own_length)
                _, shift, details, lasts = next((c for c in onward if c[0] < moment), unchanged)
                yield self._occurrence(details, moment + shift, lasts, moment if repeats else None)

    def _start(self, event: Component) -> Moment | None:
        start = self._times.read(event.first("DTSTART"))
        flag = event.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper()
        if isinstance(start, datetime) and flag == "TRUE":
            return (start + DAY / 2).date()  # midnight, though perhaps written in UTC
        return start

    def _length(self, event: Component, start: Moment) -> timedelta | None:
        end = self._times.read(event.first("DTEND"), _zone_of(start))
        if isinstance(end, datetime) and not isinstance(start, datetime):
            end = (end + DAY / 2).date()
        if end is None:
            return read_iso_duration(event.text("DURATION"))
        return _aligned(end, start) - start if type(end) is type(start) else None

    def _starts(
        self, event: Component, start: Moment, length: timedelta | None
    ) -> dict[Moment, timedelta | None]:
        """Return each start, in the form and zone of the first, with its length."""
        starts = {start: length}
        for found in event.all("RRULE"):
            if found.value.strip():
                starts |= dict.fromkeys(self._expand(found, start, length), length)
        for found in event.all("RDATE"):
            for period in found.value.split(","):
                begins, _, ends = period.partition("/")
                if moment := self._times.read_value(begins, found, _zone_of(start)):
                    moment = _aligned(moment, start)
                    end = self._times.read_value(ends, found, _zone_of(start))
                    own = _aligned(end, start) - moment if end else read_iso_duration(ends)
                    starts[moment] = own or length
        skipped: set[Moment] = set()
        for found in event.all("EXRULE"):
            skipped.update(self._expand(found, start, length))
        for found in event.all("EXDATE"):
            for text in found.value.split(","):
                if moment := self._times.read_value(text, found, _zone_of(start)):
                    skipped.add(_aligned(moment, start) if isinstance(moment, datetime) else moment)
        return {m: own for m, own in starts.items() if skipped.isdisjoint((m, day_of(m)))}

    def _expand(self, found: Property, start: Moment, length: timedelta | None) -> list[Moment]:
        parts = rule_parts(found.value)
        now = self._context.now.replace(tzinfo=None)
        last = now + HORIZON
        until = self._times.read_value(parts.get("UNTIL", ""), Property(""), _zone_of(start))
        if isinstance(until, datetime) and isinstance(start, datetime):
            last = min(last, _wall(_aligned(until, start)))
        elif until:
            last = min(last, datetime.combine(_meant_day(until), time.max))
        first = now - DAY - min(max(length or DAY, DAY), HORIZON)
        walls = self._expander.starts(parts, _wall(start), first, last)
        if isinstance(start, datetime):
            return [wall.replace(tzinfo=start.tzinfo) for wall in walls]
        return [wall.date() for wall in walls]

    def _occurrence(
        self, details: Draft, start: Moment, length: timedelta | None, original: Moment | None
    ) -> Draft:
        end = None
        if length and length > timedelta():
            # DTEND is exclusive, and an all-day listing's end is its last day.
            end = start + length if isinstance(start, datetime) else start + (length - DAY)
        draft: Draft = details | {"starts_at": start, "ends_at": end}
        if original and (uid := details.get("external_id")):
            if isinstance(original, datetime) and original.tzinfo:
                original = original.astimezone(UTC)
            draft["external_id"] = uid + "/" + original.isoformat().replace("+00:00", "Z")
        zone = _zone_of(start)
        zone = zone if isinstance(zone, ZoneInfo) else self._times.own_zone
        if zone and not self._context.timezone:
            draft["timezone"] = zone.key
        return draft

    def _status(self, event: Component) -> str | None:
        cancelled = self._cancelled or event.text("STATUS").upper().startswith("CANCEL")
        return "cancelled" if cancelled else None

    def _details(self, event: Component) -> Draft:
        venue = split_location(event.text("LOCATION"))
        latitude, _, longitude = event.text("GEO").replace(",", ";").partition(";")
        if as_number(latitude) and as_number(longitude):
            venue |= {"latitude": as_number(latitude), "longitude": as_number(longitude)}
        images = event.all("IMAGE") + [
            found
            for found in event.all("ATTACH")
            if (found.parameter("FMTTYPE") or "").startswith("image/")
        ]
        return {
            "external_id": event.text("UID") or None,
            "title": event.text("SUMMARY"),
            "description": event.text("DESCRIPTION"),
            "source_url": event.text("URL") or None,
            "ticket_url": event.text("X-TICKETS-URL") or None,
            "image_url": next((i.text for i in images if i.value.startswith("http")), None),
            "price": event.text("X-COST") or None,
            "category": event.text("CATEGORIES").partition(",")[0] or None,
            "status": self._status(event),
            "venue_data": venue or None,
        }


def _sequence(event: Component) -> float:
    return as_number(event.text("SEQUENCE")) or 0


def _zone_of(moment: Moment | None) -> tzinfo | None:
    return moment.tzinfo if isinstance(moment, datetime) else None


def _wall(moment: Moment) -> datetime:
    if isinstance(moment, datetime):
        return moment.replace(tzinfo=None)
    return datetime.combine(moment, time())


def _meant_day(moment: Moment) -> date:
    """Return the day, taking an evening in UTC for the midnight after it east of Greenwich."""
    if isinstance(moment, datetime) and moment.tzinfo is UTC and moment.minute % 30 == 0:
        moment += timedelta(hours=11)
    return day_of(moment)


def _aligned(moment: Moment, start: Moment) -> Moment:
    """Return `moment` in the form and zone of `start`, so that the two can be compared."""
    if not isinstance(start, datetime):
        return _meant_day(moment)
    if not isinstance(moment, datetime):
        return datetime.combine(moment, start.timetz())
    if moment.tzinfo and start.tzinfo:
        return moment.astimezone(start.tzinfo)
    return moment.replace(tzinfo=start.tzinfo)
