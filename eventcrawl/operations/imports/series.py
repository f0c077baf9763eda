"""The coming dates of a kept series, and rolling them forward as time passes.

A definition has the series' `id`, the `defaults` that it was imported with, and either the
`calendar` text of an iCalendar entry or the `rows` of a spreadsheet. A row is a `draft`, and if it
repeats, its `repeats`. Words are read once, at import, so no word list can move a stored series.
"""

from __future__ import annotations

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.extract.formats.recurrence import HORIZON, Expander, TooManyOccurrences, rule_parts
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import read_page
from eventcrawl.extract.unify import unify
from eventcrawl.extract.validate import validate
from eventcrawl.identity.ids import tell_apart
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, as_draft
from eventcrawl.model.failures import CrawlError, Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.dates import place_moment, read_moment
from eventcrawl.parsing.dates.repeats import Repeats
from eventcrawl.parsing.locations.venues import name_venue
from eventcrawl.parsing.text import shorten
from eventcrawl.storage.listings.series import KeptSeries, put_off, series_due, store_series
from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

ROLL_EVERY = timedelta(hours=12)
ROLLED_AT_ONCE = 50  # so that the schedule is not held up

_DEFAULTS = ("timezone", "language", "city", "country", "venue")
_DAY = timedelta(days=1)


@dataclass(slots=True)
class Dates:
    listings: list[Listing] = field(default_factory=list)
    is_over: bool = False  # it has no date to come, however far ahead


def define(series_id: str, title: str, context: Context, **parts: Any) -> KeptSeries:
    defaults = {name: getattr(context, name) for name in _DEFAULTS}
    return KeptSeries(context.source, title, {"id": series_id, "defaults": defaults} | parts)


def dates_of(series: KeptSeries, now: datetime) -> Dates:
    """Return the series' listings up to HORIZON. Raises Rejected if it cannot give them."""
    context = Context(source=series.source, now=now, **series.definition["defaults"])
    try:
        if "calendar" in series.definition:
            return _calendar_dates(series.definition["calendar"], context)
        return _row_dates(series.id, series.definition["rows"], context)
    except CrawlError as error:
        raise Rejected("bad_recurrence", error.message.strip()) from None


def roll_forward(store: Store, now: datetime) -> bool:
    """Bring the dates of some series that are due up to HORIZON. Return whether more are due."""
    due = series_due(store, now - ROLL_EVERY, ROLLED_AT_ONCE)
    added: Counter[str] = Counter()
    for series in due:
        try:
            dates = dates_of(series, now)
        except Rejected as rejected:
            logger.error("%s: %r gets no new dates: %s", series.source, series.title, rejected)
            put_off(store, series, now)
            continue
        written, _ = store_series(
            store, series, dates.listings, now, ends=dates.is_over, if_unchanged=True
        )
        added[series.source] += sum(each.change == "created" for each in written)
    for source, count in (+added).items():
        logger.info("%s: %d new date%s of repeating events", source, count, "s" * (count != 1))
    return len(due) == ROLLED_AT_ONCE


def checked_listing(draft: Draft, context: Context) -> Listing:
    """Return a typed row's listing, or raise Rejected."""
    listing = unify(draft, context, fill_name=False)
    name_venue(listing.venue_data, context.venue, at_any_address=False)
    validate(listing, context.now, scraped=False)
    return listing


def calendar_page(text: str) -> Page:
    return Page(text.encode(), content_type="text/calendar; charset=utf-8")


def _calendar_dates(text: str, context: Context) -> Dates:
    reading = read_page(calendar_page(text), context)
    reasons = {each.reason: each.detail for each in reading.rejections}
    for reason in reasons.keys() - {"past", "too_far_ahead", "private", "horizon_shortened"}:
        raise Rejected(reason, reasons[reason])
    rules = [rule_parts(line) for line in text.splitlines() if line.upper().startswith("RRULE")]
    is_bounded = all("UNTIL" in rule or "COUNT" in rule for rule in rules)
    return Dates(reading.listings, is_bounded and not reading.listings and {*reasons} == {"past"})


def _row_dates(series_id: str, rows: list[dict[str, Any]], context: Context) -> Dates:
    """A row with one date stands in for that day's nearest session, or with no time for all."""
    rules = [(row["draft"], Repeats(**row["repeats"])) for row in rows if "repeats" in row]
    single = [as_draft(row["draft"]) for row in rows if "repeats" not in row]
    by_day: defaultdict[date, list[Draft]] = defaultdict(list)
    for details, repeats in rules:
        for draft in _occurrences(as_draft(details), repeats, context.now):
            by_day[_day_of(draft)].append(draft)
    for draft in single:
        if others := by_day[_day_of(draft)]:
            minute = _minute_of(draft)
            nearest = min(others, key=lambda x: abs((_minute_of(x) or 0) - (minute or 0)))
            others[:] = [] if minute is None else [x for x in others if x != nearest]
    drafts = single + [draft for drafts in by_day.values() for draft in drafts]
    drafts = list({repr(draft): draft for draft in drafts}.values())
    on_day = Counter(map(_day_of, drafts))
    listings = []
    for draft in drafts:
        try:
            listing = checked_listing(draft, context)
        except Rejected as rejected:
            if rejected.reason != "past":
                raise
            continue
        day = _day_of(draft)
        mark = f"{day}T{listing.local_start:%H:%M}" if on_day[day] > 1 else str(day)
        listing.external_id = f"{series_id}/{mark}" if rules else series_id
        listings.append(listing)
    tell_apart(listings)
    today = context.now.date().isoformat()
    return Dates(listings, not listings and all(_has_ended(x, today) for _, x in rules))


def _has_ended(repeats: Repeats, today: str) -> bool:
    """Say whether a rule that has no date within HORIZON has none later either."""
    if "COUNT" in repeats.rule and (repeats.first or today) < today:
        return "YEARLY" not in repeats.rule
    lasts = [last if len(last) == len(today) else "9999" for _, last in repeats.seasons]
    return min(repeats.last or "9999", max(lasts, default="9999")) <= today


def _minute_of(draft: Draft) -> int | None:
    start = read_moment(draft["starts_at"])
    return start.hour * 60 + start.minute if isinstance(start, datetime) else None


def _day_of(draft: Draft) -> date:
    zone = draft.get("timezone") or "UTC"
    start = place_moment(read_moment(draft["starts_at"]) or date.min, zone).starts_at
    return start.astimezone(ZoneInfo(zone)).date()


def _occurrences(details: Draft, repeats: Repeats, now: datetime) -> Iterator[Draft]:
    today = now.astimezone(ZoneInfo(details.get("timezone") or "UTC")).date()
    is_timed = repeats.start is not None or "BYHOUR" in repeats.rule
    for start in rule_starts(repeats, today - _DAY, today + HORIZON):
        if not repeats.allows(start.date()):
            continue
        draft = details | {"starts_at": start if is_timed else start.date()}
        if repeats.end is not None and repeats.start is not None:
            draft["ends_at"] = start + timedelta(minutes=repeats.end - repeats.start) % _DAY
        yield draft


def rule_starts(repeats: Repeats, first: date, last: date) -> list[datetime]:
    """Return the wall times that the bare rule gives on these days. Raises Rejected."""
    begins = datetime.combine(date.fromisoformat(repeats.first or str(first)), time())
    begins += timedelta(minutes=(repeats.start or 0) % (24 * 60))
    span = datetime.combine(first, time.min), datetime.combine(last, time.max)
    try:
        return Expander(span[0], HORIZON).starts(rule_parts(repeats.rule), begins, *span)
    except TooManyOccurrences:
        raise Rejected("bad_recurrence", f"{repeats.rule} gives too many dates") from None
    except ValueError as error:
        raise Rejected("bad_recurrence", f"{repeats.rule}: {error}") from None


def anchored(repeats: Repeats, zone: str, *, worded: bool) -> Repeats:
    """Return a rule as it is stored: with UNTIL as its last day, and a first day if it needs one.

    Raises Rejected for one whose dates would depend on the day on which it is expanded.
    """
    parts = rule_parts(repeats.rule)
    if len(parts) != repeats.rule.count("="):
        raise Rejected("bad_recurrence", f"{shorten(repeats.rule)} has an unknown or empty part")
    if parts["FREQ"] not in ("DAILY", "WEEKLY", "MONTHLY", "YEARLY"):
        raise Rejected("bad_recurrence", "FREQ must be DAILY, WEEKLY, MONTHLY or YEARLY")
    if until := parts.pop("UNTIL", None):
        repeats = replace(repeats, last=min(_last_day(until, repeats, zone), repeats.last or "9"))
    repeats = replace(repeats, rule=";".join(f"{name}={value}" for name, value in parts.items()))
    if repeats.start == 24 * 60:
        raise Rejected("bad_recurrence", "for midnight, write 00:00 and the day that it begins")
    names_days = parts["FREQ"] == "DAILY" or any(x.startswith("BY") and "DAY" in x for x in parts)
    if names_days and parts.get("INTERVAL", "1") == "1" and "COUNT" not in parts:
        return repeats
    dated = [first for first, _ in repeats.seasons if len(first) > len("05-01")]
    if not (first := repeats.first or min(dated, default=None)):
        raise Rejected("bad_recurrence", 'give its first date too, as in "from 2027-05-06"')
    if worded:  # "every other Tuesday from the 1st" begins on the first Tuesday after it
        day, every = date.fromisoformat(first), parts | {"INTERVAL": "1"}
        plain = replace(repeats, first=first, rule=";".join(f"{k}={v}" for k, v in every.items()))
        first = next((str(x.date()) for x in rule_starts(plain, day, day + HORIZON)), first)
    return replace(repeats, first=first)


def _last_day(until: str, repeats: Repeats, zone: str) -> str:
    if not (moment := read_moment(until)):
        raise Rejected("bad_recurrence", f"UNTIL={until} is not a date such as 20270930")
    if not isinstance(moment, datetime):
        return moment.isoformat()
    local = place_moment(moment, zone).starts_at.astimezone(ZoneInfo(zone))
    return (local - timedelta(minutes=repeats.start or 0)).date().isoformat()
