"""Event lists in JSON of unknown design: a page's embedded data, or an API's reply."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.extract.formats import field_names as names
from eventcrawl.extract.formats.json_records import (
    Fields,
    draft_of,
    fields_of,
    first,
    on_its_day,
    start_of,
    title_of,
)
from eventcrawl.extract.formats.json_values import as_dict, as_text
from eventcrawl.extract.formats.limits import MAX_EVENTS, check_limit
from eventcrawl.extract.formats.loose_json import MAX_DEPTH, load_block, too_deep
from eventcrawl.extract.formats.payloads import payloads
from eventcrawl.extract.page import Page
from eventcrawl.extract.repair.shown import Shown
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.parsing.dates import Moment, day_of
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases

MIN_MARKUP_SHARE = 0.5  # of a reply's text, for it to be a page in a wrapping
MAX_WRAPPING = 2000  # characters that do not count against that share
MARKUP_DEPTH = 2

_LEADS_TO_TITLE = {*names.TITLE, *names.PRODUCTION, "attributes", "fields"}
_EVENTS = Phrases("data", "events")
_NOT_EVENTS = Phrases("data", "not_events")
_TYPE_KEYS = ("__typename", "_type", "type", "post_type", "collectionName")
_AT_A_PLACE = {
    *names.NAMED_VENUE,
    *names.TICKETS,
    *names.DOORS,
    *names.SOLD_OUT,
    "lineup",
    "artists",
}


@dataclass(slots=True)
class _Record:
    fields: Fields
    title: str
    start_name: str
    start: Moment | str
    label: str  # the type that it gives itself
    listed: bool


def read(page: Page, context: Context) -> list[Draft]:
    """Read the data embedded in a page. An event with only a slug gets the page's link to it."""
    shown = Shown(page, context)
    links = cache(shown.links_by_slug)
    drafts = []
    for record in _event_records(payloads(page), context, shown):
        draft = draft_of(record.fields, record.title, record.start, context.language)
        slug = as_text(first(record.fields, names.SLUG), "current")
        if slug and not draft["source_url"]:
            draft["source_url"] = links().get(slug)
        drafts.append(draft)
    return drafts


def read_reply(page: Page, context: Context) -> list[Draft]:
    """Read a reply that is all JSON."""
    path = page.url.partition("://")[2].partition("/")[2]
    return [
        draft_of(record.fields, record.title, record.start, context.language)
        for record in _event_records([(path, page.data)], context, None)
    ]


def wrapped_page(page: Page) -> Page | None:
    """Return the HTML that a reply only wraps, as that to a "load more" button does."""
    markup = "".join(_markup(page.data, 0))
    if len(markup) < MIN_MARKUP_SHARE * len(page.text) - MAX_WRAPPING:
        return None
    markup = f"<table>{markup}</table>" if markup.lstrip().startswith("<tr") else markup
    body = markup.encode(errors="replace")
    return Page(body, page.url, "text/html; charset=utf-8") if markup else None


def _markup(value: Any, depth: int) -> Iterator[str]:
    """Yield the HTML near the top of a reply, but none that is the text of a titled record."""
    if isinstance(value, str):
        yield from [value] if value.lstrip().startswith("<") and "</" in value else ()
    elif isinstance(value, dict | list) and depth < MARKUP_DEPTH:
        if isinstance(value, dict):
            value = () if title_of(fields_of(value), None) else value.values()
        for inner in value:
            yield from _markup(inner, depth + 1)


def _event_records(
    data: Iterable[tuple[str, Any]], context: Context, shown: Shown | None
) -> list[_Record]:
    """Return the records of the event that heads the page, or else of the main list of events."""
    finder = _Finder(context)
    for name, value in data:
        finder.search(name, value)
    lists = [
        records for path, records in finder.found.items() if _are_events(path, records, context)
    ]
    everything = [record for records in lists for record in records]
    alone = {record.title for record in everything if not record.listed}
    if (
        shown
        and len(alone) <= 3
        and (subject := next(filter(shown.is_headed, sorted(alone)), None))
    ):
        chosen = [record for record in everything if record.title == subject]
    else:
        # Lists of the same design, such as this week's and later, belong with the longest.
        longest = max(lists, key=len, default=[])
        chosen = [*longest]
        for records in lists:
            if records is not longest and records[0].start_name == longest[0].start_name:
                chosen += records
    return chosen


class _Finder:
    """Collects the objects that have a title and a start, by their place in the data."""

    def __init__(self, context: Context) -> None:
        self.found: dict[str, list[_Record]] = defaultdict(list)
        self._language = context.language
        self._zone = ZoneInfo(context.timezone) if context.timezone else None
        self._seen: dict[int, Any] = {}
        self._cache: dict[str, Any] = {}
        self._dated = 0

    def search(self, path: str, value: Any, depth: int = 0, listed: bool = False) -> None:
        if depth > MAX_DEPTH:
            raise too_deep()
        if type(value) not in (dict, list) or id(value) in self._seen:
            return
        self._seen[id(value)] = value
        if isinstance(value, list):
            for member in value:
                self.search(path, member, depth + 1, len(value) > 1 or listed)
            return
        if "ROOT_QUERY" in value:
            self._cache = value
        has_title = not _LEADS_TO_TITLE.isdisjoint(map(names.name_of, value))
        if has_title and (records := [*self._records(value, listed)]):
            self.found[path] += records
            return
        for key, inner in value.items():
            if type(inner) in (dict, list):
                # Keys that are ids or days make an object a list.
                is_id = not key.replace("_", "").isalpha()
                step = key.partition(":")[0].partition("(")[0][:30] if is_id else key[:30]
                step = step if step.replace("_", "").isalpha() else ""
                self.search(f"{path[-200:]}.{step}", inner, depth + 1, is_id or key == "node")
            elif (
                key in ("body", "events", "data")
                and type(inner) is str
                and inner[:2] in ("[{", '{"')
            ):
                self.search(f"{path[-200:]}.{key}", load_block(inner), depth + 1)

    def _records(self, value: dict[str, Any], listed: bool) -> Iterator[_Record]:
        fields = self._fields(value)
        production = self._fields(first(fields, names.PRODUCTION))
        title = title_of(fields, self._language)
        if title is None and start_of(fields, self._zone):
            title = title_of(production, self._language)
            fields = _details(production) | fields
        if title is None or any(fields.get(name) is True for name in names.NO_DATE):
            return
        label = as_text([value.get(key) for key in _TYPE_KEYS if isinstance(value.get(key), str)])
        dates = [*self._dates(fields)]
        if any(title_of(date, self._language) not in (None, title) for date in dates):
            return  # a day, a venue or a season, which holds events of its own
        starts = [(date, start) for date in dates if (start := start_of(date, self._zone))]
        self._dated += len(dates)
        for date, start in starts:
            yield _Record(_details(fields) | date, title, *start, f"{label} occurrence", listed)
        if not starts and (start := start_of(fields, self._zone)):
            self._dated += 1
            yield _Record(fields, title, *start, label or "", listed)
        check_limit(self._dated, MAX_EVENTS, "dated records")

    def _dates(self, fields: Fields, *, nested: bool = False) -> Iterator[Fields]:
        """Yield a record's dates; for a date that has time slots of its own, each of those."""
        for name in names.OCCURRENCES + names.SLOTS:
            members = _members(fields.get(name))
            check_limit(len(members), MAX_EVENTS, "dated records")
            for member in members:
                if isinstance(member, dict) and len(member) == 1:
                    member = as_dict(next(iter(member.values()))) or member
                date = self._fields(member) if isinstance(member, dict) else {"start": member}
                if name in names.SLOTS and first(date, names.TITLE):
                    continue
                date = on_its_day(date, fields, self._zone)
                slots = () if nested else self._dates(date, nested=True)
                dated = [_details(date) | slot for slot in slots if start_of(slot, self._zone)]
                yield from dated or [date]

    def _fields(self, value: Any) -> Fields:
        fields = fields_of(self._resolved(value))
        for name in names.VENUE if self._cache else ():
            if name in fields:
                fields[name] = self._resolved(fields[name])
        return fields

    def _resolved(self, value: Any) -> Any:
        """Follow a reference into an Apollo cache."""
        if isinstance(value, dict) and isinstance(value.get("__ref"), str):
            return self._cache.get(value["__ref"])
        return value


def _members(value: Any) -> list[Any]:
    """Return a list's members. PHP writes a list with gaps as an object with numbers for keys."""
    if isinstance(value, dict) and all(map(str.isdigit, value)):
        return list(value.values())
    return value if isinstance(value, list) else []


def _details(fields: Fields) -> Fields:
    """Return what holds for every date of a production."""
    dated = {*names.START, *names.DAY, *names.END, *names.ID, *names.ALL_DAY}
    return {name: value for name, value in fields.items() if name not in dated}


def _are_events(path: str, records: list[_Record], context: Context) -> bool:
    """Whether dated, titled records are events rather than articles, offers or banners."""
    steps = " ".join([step for step in path.split(".") if step][-3:])
    said = f"{fold(steps)} , {fold(records[0].label)}"
    if _NOT_EVENTS.occur_in(said):
        return False
    named = _EVENTS.occur_in(said)
    placed = any(not _AT_A_PLACE.isdisjoint(record.fields) for record in records)
    moments = [record.start for record in records if not isinstance(record.start, str)]
    timed = any(isinstance(moment, datetime) and moment.time() != time() for moment in moments)
    ahead = sum(day_of(moment) > context.now.date() for moment in moments)
    if records[0].start_name in names.START:
        return named or placed or (timed and len(records) > 1 and 2 * ahead >= len(records))
    written = len(records) - len(moments)
    return placed or (named and ahead + written > 0) or (ahead >= 3 and 2 * ahead >= len(records))
