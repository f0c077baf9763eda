"""A trial crawl shown in a terminal. Scraped text is never read as markup."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any
from zoneinfo import ZoneInfo

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from eventcrawl.engine.steps import Entry
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.secrets import mask
from eventcrawl.recipe.templates import is_missing
from eventcrawl.runner.trials import TrialResult

WIDTH_IN_FILES = 160


def show_preview(result: TrialResult, rows: int, file: IO[str]) -> None:
    """Show the first `rows` in full, every listing on a line, the rejected rows and warnings."""
    console = Console(file=file, width=None if file.isatty() else WIDTH_IN_FILES)
    listings, lines, rejections = result.listings, result.lines, result.report.rejections
    for number, entry in enumerate(result.entries[:rows], 1):
        console.print(_table(f"Row {number}", ("field", "raw", "parsed"), _side_by_side(entry)))
    if listings:
        headings = ("when (local)", "title", "venue", "price", "status")
        in_order = sorted(listings, key=lambda listing: listing.starts_at)
        console.print(_table(f"{len(listings)} listings", headings, map(_summary, in_order)))
    elif lines:
        names = tuple(lines[0])
        cells = ([line.get(name) for name in names] for line in lines)
        console.print(_table(f"{len(lines)} rows", names, cells))
    if rejections:
        found = ((row.reason, row.detail, row.row) for row in rejections)
        console.print(_table("Rejected rows", ("reason", "why", "raw"), found))
    if listings:
        assessment = result.assessment()
        console.print(Text(f"Confidence: {assessment.confidence:.0%}"))
        for warning in assessment.warnings:
            console.print(Text(f"Warning: {mask(warning.message)}"))


def _table(title: str, headings: tuple[str, ...], rows: Iterable[Iterable[Any]]) -> Table:
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for heading in headings:
        table.add_column(Text(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(value: Any) -> Text:
    if is_missing(value):
        return Text("")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return Text(shorten(mask(text), 200))


def _side_by_side(entry: Entry) -> Iterator[tuple[str, Any, Any]]:
    assert entry.listing
    listing, draft = entry.listing, entry.draft
    parsed = listing.to_json()
    instants = " to ".join(filter(None, (parsed.pop("starts_at"), parsed.pop("ends_at"))))
    times = [
        draft[key]
        for key in ("when", "starts_at", "ends_at")
        if isinstance(draft.get(key), str | int)
    ]
    yield (
        "when",
        " to ".join(map(str, times)),
        f"{_when(listing)} {parsed.pop('timezone')} = {instants}",
    )
    if "price" in draft or _price(listing):
        yield "price", draft.get("price", draft.get("min_price")), _price(listing)
    place = draft.get("venue_data")
    place = place if isinstance(place, dict) else {"name": place}
    for key, value in parsed.pop("venue_data").items():
        if value or key in place:
            yield f"venue_data.{key}", place.get(key), value
    parsed["performers"] = ", ".join(performer.name for performer in listing.performers)
    for key, value in parsed.items():
        if key not in ("source", "min_price", "max_price", "currency", "is_free") and (
            value or key in draft
        ):
            yield key, draft.get(key), value


def _summary(listing: Listing) -> tuple[str, ...]:
    marks = [listing.status] * (listing.status != "scheduled") + ["sold out"] * listing.sold_out
    return _when(listing), listing.title, listing.venue_data.name, _price(listing), ", ".join(marks)


def _when(listing: Listing) -> str:
    start = listing.local_start
    text = f"{start:%a %Y-%m-%d}" + ("" if listing.all_day else f" {start:%H:%M}")
    if listing.ends_at is None:
        return text
    end = listing.ends_at.astimezone(ZoneInfo(listing.timezone))
    if listing.all_day or (end - start).days:
        return f"{text} to {end:%Y-%m-%d}"
    return f"{text}-{end:%H:%M}"


def _price(listing: Listing) -> str:
    if listing.is_free:
        return "free"
    amounts = sorted(
        {price for price in (listing.min_price, listing.max_price) if price is not None}
    )
    return (
        "-".join(f"{amount:g}" for amount in amounts) + f" {listing.currency or ''}"
        if amounts
        else ""
    )
