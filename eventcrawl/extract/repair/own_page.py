"""What an event's data leaves out, from the text of the event's own page."""

from __future__ import annotations

import re
from datetime import date
from zoneinfo import ZoneInfo

from eventcrawl.extract.repair.shown import REACH, SHORT, Shown
from eventcrawl.model.context import Context
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.dates import When, clocks_in, parse_when, scan_text
from eventcrawl.parsing.status import split_status


def complete_from_own_page(listing: Listing, shown: Shown, context: Context) -> None:
    """Take the status from the page's heading, and a missing hour from beside the date."""
    for heading in shown.headings[:1]:
        marked = split_status(heading, context.language)
        listing.sold_out = listing.sold_out or marked.sold_out
        if marked.status and listing.status == "scheduled":
            listing.status = marked.status
    if not listing.all_day or listing.ends_at:
        return
    if when := _find_hour(shown.lines, listing.local_start.date(), listing.timezone, context):
        listing.starts_at, listing.ends_at, listing.all_day = when.starts_at, when.ends_at, False
        if when.doors_at:
            listing.metadata["doors_at"] = format_instant(when.doors_at)


def _find_hour(lines: list[str], day: date, zone: str, context: Context) -> When | None:
    """Return the time that stands next to a mention of `day`."""

    def read(text: str) -> When | None:
        when = parse_when(
            text, timezone=zone, language=context.language, country=context.country, now=context.now
        )
        return when if when and when.starts_at.astimezone(ZoneInfo(zone)).date() == day else None

    number = re.compile(rf"(?<![\d:])0?{day.day}(?![\d:])")
    mentions = [n for n, line in enumerate(lines) if len(line) <= SHORT and number.search(line)]
    for start in mentions[:20]:
        # A date may be split over elements.
        if not any(read(" ".join(lines[start : start + length])) for length in (1, 2, 3)):
            continue
        hours = _labelled_clocks(lines[start + 1 : start + 1 + REACH], context.language)
        alone = read(lines[start])
        if alone and not alone.all_day and not alone.doors_at:
            return alone
        if hours and (when := read(f"{day} {hours}")) and not when.all_day:
            return when
        if alone and not alone.all_day:
            return alone
    return None


def _labelled_clocks(lines: list[str], language: str | None) -> str:
    """Join the times with their labels, such as Doors and Start, up to the next date."""
    found = []
    for before, line in zip(["", *lines], lines, strict=False):
        shape = scan_text(line, language)
        if len(line) > SHORT or (shape.has_date and not shape.has_time):
            break
        if not shape.has_time or shape.has_date or shape.has_weekday:
            continue
        labelled = f"{before} {line}"
        if not any(map(str.isdigit, before)) and scan_text(labelled, language).coverage == 1:
            line = labelled
        if clocks_in(line, language) or (
            line[0].isalpha() and scan_text(line, language).coverage == 1
        ):
            found.append(line)
    return " ".join(found)
