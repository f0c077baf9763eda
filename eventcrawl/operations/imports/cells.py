"""The cells of one typed event, from a spreadsheet or a form, read as a draft and its rule."""

from __future__ import annotations

import re
from calendar import month_abbr
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.extract.draft_times import read_times, read_zone
from eventcrawl.model.context import Context
from eventcrawl.model.draft import as_draft
from eventcrawl.model.failures import Rejected
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import VenueData
from eventcrawl.operations.imports.series import anchored
from eventcrawl.parsing import words
from eventcrawl.parsing.countries import country_code
from eventcrawl.parsing.dates import When, parse_when
from eventcrawl.parsing.dates.customs import Order, customs_for
from eventcrawl.parsing.dates.repeats import RULE, read_repeats, speaks_of_repeats
from eventcrawl.parsing.text import clean, fold, shorten

Cells = Mapping[str, str]

START_COLUMNS = ("day", "date", "start", "time")
_END_COLUMNS = ("end_date", "end", "end_time")
_DATE_COLUMNS = (*START_COLUMNS, *_END_COLUMNS, "repeats", "until", "except")
_TEXTS = (
    "title description source_url ticket_url image_url category status price min_price max_price "
    "currency"
).split()
_FLAGS = ("all_day", "online", "sold_out", "is_free")
_OF_VENUE = {"venue": "name", "place": "written"} | {
    name: name for name in ("room", "address", "city", "country", "latitude", "longitude")
}

_NUMERIC_DATE = re.compile(
    r"(?<![\d:/.])(\d\d?)(?:([/.-])(\d\d?)\2(\d{4}|\d\d)|/(\d\d?))(?![\d:/]|\.\d)"
)
_MIDNIGHT = re.compile(r"(?:^|[ T])(?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? ?AM)$", re.I)
_BARE_TIME = re.compile(r"\d\d?(?:[:.]\d\d)?(?:$| ?[-–] ?\d\d?(?:[:.]\d\d)?$)")
_SERIAL = re.compile(r"[45]\d{4}(?:[.,]\d+)?|0[.,]\d{3,}|#{3,}")


def order_shown(rows: Iterable[Cells]) -> set[Order]:
    """Return the orders of day and month that the rows prove, by a number over 12."""
    texts = (cells[name][:1000] for cells in rows for name in _DATE_COLUMNS if name in cells)
    pairs = (_numbers(found) for text in texts for found in _NUMERIC_DATE.finditer(text))
    return {Order.DAY if a > b else Order.MONTH for a, b in pairs if min(a, b) <= 12 < max(a, b)}


def is_ticked(cells: Cells, column: str) -> bool:
    """Raises Rejected for a cell that says neither yes nor no."""
    word = fold(cells.get(column, ""))
    if word and not any(words.Phrases("cells", key).matches(word) for key in ("yes", "no")):
        raise Rejected("bad_value", f"{column} is {shorten(cells[column])!r}; write yes or no")
    return bool(word) and words.Phrases("cells", "yes").matches(word)


def read_cells(cells: Cells, context: Context, shown: set[Order]) -> dict[str, Any]:
    """Return a row of a series' definition: its `draft`, and its `repeats` if it has any.

    `shown` is what `order_shown` gives for the whole table. Raises Rejected.
    """
    draft: dict[str, Any] = {name: cells[name] for name in _TEXTS if name in cells}
    draft |= {name: is_ticked(cells, name) for name in _FLAGS if name in cells}
    venue = {key: cells[name] for name, key in _OF_VENUE.items() if name in cells}
    if is_ticked(cells, "venue_approximate"):
        venue |= {"latitude": "", "longitude": ""}
    draft["venue_data"] = venue
    draft["performers"] = list(filter(clean, re.split("[,;\n]", cells.get("performers", ""))))
    times = _Times(cells, context, shown)
    draft["timezone"] = times.zone
    if repeats := times.repeats():
        return {"draft": draft, "repeats": repeats}
    when = times.when(all_day=draft.get("all_day", False))
    draft["starts_at"], draft["all_day"] = format_instant(when.starts_at), when.all_day
    draft["ends_at"] = when.ends_at and format_instant(when.ends_at)
    if when.doors_at:
        draft["metadata"] = {"doors_at": format_instant(when.doors_at)}
    return {"draft": draft}


class _Times:
    """A row's date cells, with each date that is only numbers spelled out."""

    def __init__(self, cells: Cells, context: Context, shown: set[Order]) -> None:
        country = country_code(cells.get("country")) or context.country
        self._context, self._written, self._shown = replace(context, country=country), cells, shown
        start = " ".join(cells[name] for name in START_COLUMNS if name in cells)
        probe = {"timezone": cells.get("timezone"), "starts_at": start or cells.get("repeats")}
        self.zone = read_zone(as_draft(probe), VenueData(name="", country=country), self._context)
        self._customs = customs_for(context.language, country, self.zone)
        self._cells = {name: self._plain(name) for name in _DATE_COLUMNS if name in cells}
        if words.Phrases("cells", "no").matches(fold(cells.get("repeats", "")) or "no"):
            self._cells.pop("repeats", None)

    def when(self, *, all_day: bool) -> When:
        if "except" in self._cells:
            raise Rejected("bad_recurrence", "it has exceptions, but does not say how it repeats")
        if not (text := self._joined(START_COLUMNS)):
            raise Rejected("no_date", "give a date, or say how it repeats")
        start = self._read(text, START_COLUMNS)
        ends = [name for name in _END_COLUMNS if name in self._cells] or ["until"]
        end: When | None = None
        if (last := self._joined(ends)) and not (end := self._parse(last)):
            day = self._day(start)
            whole = None if start.all_day else self._parse(f"{text} - {last}")
            if whole and whole.starts_at == start.starts_at and whole.ends_at:
                start = whole
            elif any(map(str.isdigit, last)):
                end = self._read(f"{day} {last}", ends)
        if end and end.all_day and _has_digits(self._cells.get("end_time", "")):
            raise self._unreadable(ends)
        # Outlook ends a whole day at the next midnight.
        if all_day and end and not end.all_day and _MIDNIGHT.search(last):
            end = self._parse(str(max(self._day(start), self._day(end) - timedelta(days=1))))
        draft = as_draft({"starts_at": start, "ends_at": end, "all_day": all_day})
        return read_times(draft, self.zone, None, self._context)

    def repeats(self) -> dict[str, Any] | None:
        cells, language = dict(self._cells), self._customs.language
        if "repeats" not in cells:
            rules = (x for x in START_COLUMNS if speaks_of_repeats(cells.get(x, ""), language))
            if not (column := next(rules, None)):
                return None
            cells["repeats"] = cells.pop(column)
        # The first date's own end is no end of the series.
        if "end_date" in cells and cells["end_date"] in (cells.get("date"), cells.get("start")):
            del cells["end_date"]
        texts = [cells["repeats"], cells.get("day", ""), *self._bounds(cells)]
        texts += [f"except {cells['except']}"] if "except" in cells else []
        repeats = read_repeats(texts, self._customs, self._context.now.year)
        if "end_date" in cells and repeats.first and repeats.last:
            span = date.fromisoformat(repeats.last) - date.fromisoformat(repeats.first)
            if span < timedelta(days=7):
                problem = "the end date may end its first date or the whole series"
                raise Rejected("bad_recurrence", f"{problem}; put the last day under until")
        if is_ticked(self._written, "all_day"):
            repeats.start = repeats.end = None
        return asdict(anchored(repeats, self.zone, worded=not RULE.search(texts[0])))

    def _bounds(self, cells: dict[str, str]) -> list[str]:
        """Return the other columns of a series in the words of a rule."""
        texts: list[str] = []
        hours: dict[bool, str] = {}  # by whether it is the start
        first = None
        for name in ("date", "start", "time", "end_date", "end", "end_time", "until"):
            if not (text := cells.get(name)):
                continue
            is_start = name in START_COLUMNS
            when = self._parse(text) if name in ("start", "end") else None
            if name in ("time", "end_time") or (name in ("start", "end") and not when):
                hours[is_start] = text
            elif when and not when.all_day:
                hours[is_start] = f"{when.starts_at.astimezone(ZoneInfo(self.zone)):%H:%M}"
                if is_start:
                    texts.append(f"from {self._day(when)}")
                    first = when
                elif not first or when.starts_at - first.starts_at > timedelta(days=1):
                    raise Rejected("bad_recurrence", "put the series' last day under until")
            else:
                texts.append(f"{'from' if is_start else 'until'} {text}")
        if hours:
            texts.append("at " + " - ".join(hours[key] for key in (True, False) if key in hours))
        if False in hours and True not in hours:
            raise Rejected("bad_recurrence", "give its start under time, beside its end")
        return texts

    def _joined(self, names: Iterable[str]) -> str:
        cells = ((name, self._cells[name]) for name in names if name in self._cells)
        return " ".join(
            f"at {text}" if name not in ("day", "date") and _BARE_TIME.match(text) else text
            for name, text in cells
        )

    def _parse(self, text: str) -> When | None:
        here = self._context
        return parse_when(
            text, timezone=self.zone, language=here.language, country=here.country, now=here.now
        )

    def _read(self, text: str, columns: Iterable[str]) -> When:
        """A date such as "Friday" is refused: it would be another one at the next import."""
        when = self._parse(text)
        days = self._joined(START_COLUMNS[:3])
        lost_time = when and when.all_day and _has_digits(self._cells.get("time", ""))
        if not when or lost_time or not _has_digits(days):
            raise self._unreadable(columns)
        return when

    def _unreadable(self, columns: Iterable[str]) -> Rejected:
        text = shorten(" ".join(self._written[name] for name in columns if name in self._written))
        fix = "write it like 2027-03-05 19:30, with am or pm if the hour could be either"
        return Rejected("unreadable_date", f"{text!r} is not one clear date; {fix}")

    def _day(self, when: When) -> date:
        return when.starts_at.astimezone(ZoneInfo(self.zone)).date()

    def _plain(self, column: str) -> str:
        text = clean(self._written[column][:2000].replace("\n", ", "))
        if _SERIAL.fullmatch(text):
            problem = f"{column} is {text!r}, which is how a spreadsheet holds a date or time"
            raise Rejected(
                "unreadable_date", f"{problem}; format the column as one, and save again"
            )
        if column in ("date", "end_date", "until"):
            text = _MIDNIGHT.sub("", text)
        return text if "time" in column else clean(_NUMERIC_DATE.sub(self._spelled_out, text))

    def _spelled_out(self, found: re.Match[str]) -> str:
        a, b = _numbers(found)
        order = Order.DAY if a > 12 or a == b else Order.MONTH if b > 12 else self._order(found)
        day, month = (a, b) if order is Order.DAY else (b, a)
        if not 1 <= month <= 12 or (found[2] == "." and order is self._customs.order):
            return found[0]
        if not found[4]:
            return f" {day} {month_abbr[month]} "
        return f" {found[4] if found[4][2:] else '20' + found[4]}-{month:02}-{day:02} "

    def _order(self, found: re.Match[str]) -> Order:
        if len(self._shown) == 1:
            return next(iter(self._shown))
        local = self._customs.order if self._context.country else None
        if found[2] == "." and local is not Order.MONTH and not self._shown:
            return Order.DAY
        if found[2] != "." and local in (Order.DAY, Order.MONTH) and not self._shown:
            return local
        problem = f"{found[0]!r} may have the day or the month first"
        why = ", and other rows have both orders" if self._shown else ""
        fix = "write it like 2027-03-05" + (
            "" if why or self._context.country else ", or give --country"
        )
        raise Rejected("unreadable_date", f"{problem}{why}; {fix}")


def _numbers(found: re.Match[str]) -> tuple[int, int]:
    return int(found[1]), int(found[3] or found[5])


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))
