"""The export formats. Each turns export lines into chunks of text, one event at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from typing import Any

from eventcrawl.exporters.ical import write_calendar
from eventcrawl.exporters.json_ld import write_graph
from eventcrawl.exporters.json_text import write_array, write_lines
from eventcrawl.exporters.spreadsheet import write_table
from eventcrawl.model.failures import Cause, CrawlError


@dataclass(frozen=True, slots=True)
class Format:
    """`write(events, now)` yields text that always encodes as UTF-8."""

    media_type: str
    write: Callable[[Iterable[dict[str, Any]], datetime], Iterator[str]]
    shows_removals: bool = True


FORMATS = {
    "jsonl": Format("application/x-ndjson", lambda events, _: write_lines(events)),
    "json": Format("application/json", lambda events, _: write_array(events)),
    "ics": Format("text/calendar", write_calendar),
    "jsonld": Format(
        "application/ld+json", lambda events, _: write_graph(events), shows_removals=False
    ),
    "csv": Format("text/csv", lambda events, _: write_table(events)),
}
_ALIASES = {
    "jl": "jsonl",
    "ndjson": "jsonl",
    "jsonlines": "jsonl",
    "ical": "ics",
    "icalendar": "ics",
    "json-ld": "jsonld",
}


def choose_format(name: str | None, output: str) -> Format:
    """Return the format called `name`, else the one for the extension. `-` is JSON lines."""
    wanted = (name or ("jsonl" if output == "-" else PurePath(output).suffix[1:])).lower()
    if found := FORMATS.get(_ALIASES.get(wanted, wanted)):
        return found
    problem = f"{name!r} is not a format" if name else f"the name {output!r} tells no format"
    raise CrawlError(Cause.BAD_INPUT, f"{problem}; give --format, one of {', '.join(FORMATS)}")
