"""The export formats. Each turns export lines into chunks of text, one event at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from eventcrawl.exporters.ical import write_calendar
from eventcrawl.exporters.json_ld import write_graph
from eventcrawl.exporters.json_text import write_array, write_lines
from eventcrawl.exporters.spreadsheet import write_table
from eventcrawl.model.failures import Cause, CrawlError


@dataclass(frozen=True, slots=True)
class Format:
    """An export format. `write(events)` yields text that always encodes as UTF-8."""

    media_type: str
    write: Callable[[Iterable[dict[str, Any]]], Iterator[str]]
    shows_removals: bool = True


FORMATS = {
    "jsonl": Format("application/x-ndjson", write_lines),
    "json": Format("application/json", write_array),
    "ics": Format("text/calendar", write_calendar),
    "jsonld": Format("application/ld+json", write_graph, shows_removals=False),
    "csv": Format("text/csv", write_table),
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
