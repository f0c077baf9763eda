"""iCalendar feeds (RFC 5545)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from eventcrawl.extract.formats.ical_lines import Component, read_calendar
from eventcrawl.extract.formats.ical_revisions import age, is_newer, is_private, standing
from eventcrawl.extract.formats.ical_series import DAY, Series
from eventcrawl.extract.formats.ical_times import CalendarTimes, Length, zone_of
from eventcrawl.extract.formats.json_values import as_number
from eventcrawl.extract.formats.limits import MAX_EVENTS, check_limit
from eventcrawl.extract.formats.recurrence import Expander, within_limits
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, VenueDraft, as_draft
from eventcrawl.model.failures import Rejected
from eventcrawl.parsing.dates import Moment, day_of
from eventcrawl.parsing.status import read_status

MAX_LINES = 1_000_000
MAX_LISTED_DATES = 100_000
MAX_ONWARD_CHANGES = 50  # of one series
MAX_RENEWALS = 50  # series under one UID that a change is looked for in

_OWN_STATUS = "X-EVENTCRAWL-STATUS"
_ARCHIVED_AFTER = timedelta(days=90)
_PLACEHOLDERS = ("0101", "1230", "1231")  # such a day may stand for a date that a show has lost
_DEPENDENT = ("RRULE", "RDATE", "RECURRENCE-ID", "DURATION")  # DTSTART and DTEND do not tell all


def read(page: Page, context: Context) -> list[Draft]:
    text = page.text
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
    times = CalendarTimes(calendar, context)

    def expand(expander: Expander) -> list[Draft]:
        feed = _Feed(calendar, times, expander, context)
        return [draft for events in by_uid.values() for draft in feed.drafts(events)]

    return within_limits(expand, context.now)


class _Onward(NamedTuple):
    """A change that also holds for the dates after its own."""

    original: Moment
    shift: timedelta
    details: Draft
    length: Length | None


class _Feed:
    def __init__(
        self, calendar: Component, times: CalendarTimes, expander: Expander, context: Context
    ) -> None:
        self._context = context
        self._expander = expander
        self._times = times
        self._cancelled = calendar.text("METHOD").upper() == "CANCEL"
        self._long_ago = f"{context.now - _ARCHIVED_AFTER:%Y%m%d}"

    def drafts(self, events: list[Component]) -> Iterator[Draft]:
        """Yield the occurrences of the entries that share a UID."""
        if len(events) == 1 and self._is_archived(events[0]):
            # Its id and title tell a run that a series of that name has no more dates.
            yield {
                "external_id": events[0].text("UID"),
                "title": events[0].text("SUMMARY"),
                "metadata": {"reader": "icalendar"},
                "refused": ("past", "it ended months ago"),
            }
            return
        masters = standing([event for event in events if not event.first("RECURRENCE-ID")])
        changes = sorted((event for event in events if event.first("RECURRENCE-ID")), key=age)
        own_changes: dict[Series, list[Component]] = {}
        for master in masters:
            try:
                near = changes if len(masters) <= MAX_RENEWALS else []
                series = Series(master, near, self._times, self._expander)
            except Rejected as error:
                yield _refused(self._details(master), error)
            else:
                own_changes[series] = []
        if own_changes:
            candidates = list(own_changes)[-MAX_RENEWALS:]
            for change in changes:
                own_changes[_owner(change, candidates)].append(change)
        elif not any(map(is_private, masters)):
            yield from self._changes_alone(changes, self._details(masters[-1]) if masters else {})
        for series, own in own_changes.items():
            base = self._details(series.event)
            try:
                drafts = list(self._series(series, base, own, shared_uid=len(masters) > 1))
            except Rejected as error:
                drafts = [_refused(base, error)]
            if "refused" in base and drafts:  # once for the entry, not for each date
                is_past = all(draft["refused"][0] == "past" for draft in drafts)
                drafts = [base | {"refused": drafts[0]["refused"]} if is_past else base]
            yield from drafts

    def _is_archived(self, event: Component) -> bool:
        """Whether a single entry ended long ago, as most of a long-kept calendar's did."""
        if not event.first("UID") or any(map(event.first, _DEPENDENT)) or is_private(event):
            return False
        days = [found.value[:8] for found in event.all("DTSTART") + event.all("DTEND")]
        return bool(days) and all(
            x.isdecimal() and x < self._long_ago and not x.endswith(_PLACEHOLDERS) for x in days
        )

    def _changes_alone(self, changes: list[Component], base: Draft) -> Iterator[Draft]:
        """Yield the changed dates of a series that is missing or unreadable."""
        latest: dict[Moment, Draft] = {}
        for change in changes:
            details = self._changed(base, change)
            try:
                if original := self._times.read(change.first("RECURRENCE-ID")):
                    moved = self._times.start(change) or original
                    length = self._times.length(change, moved, repeats=False)
                    latest[original] = self._occurrence(details, moved, length, original)
            except Rejected as error:
                yield _refused(details, error)
        yield from latest.values()

    def _series(
        self, series: Series, base: Draft, changes: list[Component], *, shared_uid: bool
    ) -> Iterator[Draft]:
        replaced: set[Moment] = set()
        onward: list[_Onward] = []
        for original, change in {series.original(each): each for each in changes}.items():
            if original is None:
                continue
            details, moved = self._changed(base, change), self._times.start(change) or original
            goes_on = bool(change.all("RECURRENCE-ID")[0].parameter("RANGE"))
            length = self._times.length(change, moved, repeats=goes_on) or (
                series.length if type(moved) is type(series.start) else None
            )
            is_history = self._is_over(moved, length) and self._is_over(original, series.length)
            target = original if is_history else _replaced_start(series, change, original)
            if goes_on:
                onward.append(_Onward(original, series.aligned(moved) - original, details, length))
            if target:
                replaced.add(target)
                yield self._occurrence(details, moved, length, original)
        onward = sorted(onward, key=lambda each: each.original, reverse=True)[:MAX_ONWARD_CHANGES]
        is_dated = shared_uid or series.repeats
        for moment, length in series.starts.items():
            if moment not in replaced:
                start, details = moment, base
                if last := next((each for each in onward if each.original < moment), None):
                    start, details, length = moment + last.shift, last.details, last.length
                yield self._occurrence(details, start, length, moment if is_dated else None)
        # A past row under the series' own title tells a run that the whole series was read.
        lacks_first = series.start in replaced or series.start not in series.starts
        if series.repeats and lacks_first and self._is_over(series.start, series.length):
            yield self._occurrence(base, series.start, series.length, None)

    def _is_over(self, start: Moment, length: Length | None) -> bool:
        """Whether an occurrence has ended, in whatever zone it is."""
        return day_of((length and length.end(start)) or start) < self._expander.now.date() - DAY

    def _occurrence(
        self, details: Draft, start: Moment, length: Length | None, original: Moment | None
    ) -> Draft:
        draft = details.copy()
        if original and (uid := details.get("external_id")):
            if isinstance(original, datetime) and original.tzinfo:
                original = original.astimezone(UTC)
            draft["external_id"] = uid + "/" + original.isoformat().replace("+00:00", "Z")
        if "refused" in draft:
            if self._is_over(start, length):
                draft["refused"] = ("past", "an entry that is not for the calendar has ended")
            return draft
        draft["starts_at"], draft["ends_at"] = start, length and length.end(start)
        if not self._context.timezone:
            zone = zone_of(start)
            if zone := zone if isinstance(zone, ZoneInfo) else self._times.own_zone:
                draft["timezone"] = zone.key
        return draft

    def _changed(self, base: Draft, change: Component) -> Draft:
        """Return a series' details with those of one of its changes laid over them."""
        if "refused" in base:
            return base
        own = self._details(change)
        return own if "refused" in own else base | as_draft({k: v for k, v in own.items() if v})

    def _status(self, event: Component) -> str | None:
        """TENTATIVE is not read as postponed: calendar programs write it for an open invitation."""
        if self._cancelled or event.text("STATUS").upper().startswith("CANCEL"):
            return "cancelled"
        return event.text(_OWN_STATUS) or None

    def _details(self, event: Component) -> Draft:
        """Return all but an entry's times. Of a private one, return only its id."""
        if is_private(event):
            detail = "the feed marks this entry as private or busy"
            return {"external_id": event.text("UID") or None, "refused": ("private", detail)}
        if (status := event.text(_OWN_STATUS)) in ("withdrawn", "merged"):
            return {"refused": ("withdrawn", f"the feed says that this event was {status}")}
        venue: VenueDraft = {"written": text} if (text := event.text("LOCATION")) else {}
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
            "title": _unmarked(event.text("SUMMARY"), status),
            "description": event.text("DESCRIPTION"),
            "source_url": event.text("URL") or None,
            "ticket_url": event.text("X-TICKETS-URL") or None,
            "image_url": next((i.text for i in images if i.value.startswith("http")), None),
            "price": event.text("X-COST") or None,
            "category": event.text("CATEGORIES").partition(",")[0] or None,
            "status": self._status(event),
            "venue_data": venue or None,
        }


def _unmarked(title: str, own_status: str) -> str:
    """Take off the word that our own export puts before a title, and nothing else."""
    if not own_status:
        return title
    mark, _, rest = title.partition(": ")
    return rest if rest and " " not in mark and read_status(mark).status == own_status else title


def _refused(details: Draft, error: Rejected) -> Draft:
    """A private entry stays private, whatever else is wrong with it."""
    refusal: Draft = {"refused": (error.reason, error.detail)}
    return refusal | details


def _owner(change: Component, candidates: list[Series]) -> Series:
    """Return the series that a change belongs to, among those that share its UID."""

    def fit(series: Series) -> tuple[bool, bool, bool]:
        try:
            original = series.original(change)
            if original is None:
                return False, False, False
            starts = series.starts_on(day_of(original))
        except Rejected:
            return False, False, False
        return original in starts or series.excludes(original), bool(starts), series.repeats

    return max(reversed(candidates), key=fit) if len(candidates) > 1 else candidates[0]


def _replaced_start(series: Series, change: Component, original: Moment) -> Moment | None:
    """Return the start that a change stands in for; None if the series has since dropped it."""
    if series.excludes(original):
        return original if is_newer(change, series.event) else None
    that_day = series.starts_on(day_of(original))
    if original in that_day:
        return original
    is_stale = is_newer(series.event, change)
    # Some programs name the date to change by its midnight, or by an hour that it once had.
    names_a_day = isinstance(original, datetime) and original.time() == time()
    if len(that_day) == 1 and (names_a_day or not is_stale):
        return that_day[0]
    return None if is_stale else original
