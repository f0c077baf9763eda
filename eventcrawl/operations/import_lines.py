"""A JSON lines file read as drafts, a line at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TextIO

from w3lib.encoding import html_to_unicode

from eventcrawl.curation.gaps import GUESSED
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing, Movie, Performer, VenueData
from eventcrawl.parsing.text import shorten

MAX_LINE = 1_000_000  # characters

_NOT_TEXT = re.compile("[\udc80-\udcff]")  # what `surrogateescape` makes of a stray byte
_JSON_OR_MARKUP = re.compile(r'\ufeff?(?:\{\s*(?:["\'}]|$)|\[\s*(?:[{\[\]]|$)|<)')
_TABLE_OR_CALENDAR = re.compile(r"\A[^{]*?(?:[,;\t|]|BEGIN:VCALENDAR)", re.I)
_SHEETS_AND_CALENDARS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".ics", ".ical")
_OTHER_FORMATS = (
    (r".{0,200}\x00", "is compressed, binary or UTF-16; unpack it, or save it as UTF-8"),
    (r"\[\s*(\{|\]?$)", "is a JSON array; convert it with: jq -c '.[]' FILE"),
    (r"\{\s*$", "is indented JSON; convert it with: jq -c . FILE"),
    (r"<", "is HTML or XML; `crawl recipe -a url=` reads those"),
)


class _Keys:
    """The keys of one kind of object, found however they are cased: `Starts At`, `startsAt`."""

    def __init__(self, record: type, others: str = "") -> None:
        self.names = frozenset([*(field.name for field in fields(record)), *others.split()])
        self._by_letters = {_letters(name): name for name in self.names}

    def respell(self, given: Any, ignored: set[str], prefix: str = "") -> Any:
        if not isinstance(given, dict) or given.keys() <= self.names:
            return given
        known: dict[str, Any] = {}
        for key, value in given.items():
            if (name := self._by_letters.get(_letters(key[:100]))) is None:
                ignored.add(prefix + shorten(key, 40))
            elif known.setdefault(name, value) != value:
                raise Rejected("bad_value", f"{prefix}{name} is given twice, in two spellings")
        return known


@lru_cache(maxsize=1024)
def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key.lower()))


# Feeds and exports add keys that are derived, and so are passed over without a word.
_DERIVED = (
    "event_id id revision listings provenance conflicts previous_starts_at umbrella series_id "
    "merged_into withdrawn_because movie_id sequence updated_at notice change changed_fields "
    "tags"
)
_LISTING = _Keys(Listing, f"when price {_DERIVED}")
_VENUE = _Keys(VenueData, "id neighbourhood written")
_PERFORMER = _Keys(Performer, "id")
_MOVIE = _Keys(Movie, "id")


def is_sheet_or_calendar(head: bytes, name: str) -> bool:
    """Tell by a file's first bytes, and failing that its name, that it is not JSON lines."""
    text = html_to_unicode("text/plain; charset=utf-8", head)[1]
    first = [line.strip() for line in text.splitlines() if line.strip()][:2]
    if any(map(_JSON_OR_MARKUP.match, first)):
        return False
    is_table = "\0" not in text and _TABLE_OR_CALENDAR.search(text)
    return bool(is_table) or name.lower().endswith(_SHEETS_AND_CALENDARS)


def numbered_lines(file: TextIO, name: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, each cut just past MAX_LINE.

    Raise CrawlError before the first if the file is in some other format.
    """
    lines = _lines(file)
    head = list(islice(lines, 2))
    # One odd line above good ones is only a bad line.
    if head and (head[0][1] == "[" or not _is_object(head[-1][1])):
        for pattern, problem in _OTHER_FORMATS:
            if re.match(pattern, head[0][1][:2000], re.I):
                message = f"{name} {problem}. Import reads JSON lines, CSV and iCalendar"
                raise CrawlError(Cause.WRONG_FORMAT, message)
    return chain(head, lines)


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    number = 0
    while line := file.readline(MAX_LINE + 1):
        number += 1
        if len(line) > MAX_LINE and not line.endswith("\n"):
            while (rest := file.readline(MAX_LINE)) and not rest.endswith("\n"):
                pass
            yield number, line
        # Files joined with `cat` have a byte order mark at each seam.
        elif line := line.lstrip("\ufeff").strip():
            yield number, line


def _is_object(line: str) -> bool:
    return line.startswith("{") and line.endswith("}")


def read_draft(line: str, ignored: set[str]) -> dict[str, Any]:
    """Return the line's object or raise Rejected. Keys that mean nothing go into `ignored`."""
    draft: dict[str, Any] = _LISTING.respell(_parse(line), ignored)
    for key, keys in (("venue_data", _VENUE), ("movie", _MOVIE)):
        if key in draft:
            draft[key] = keys.respell(draft[key], ignored, f"{key}.")
    if isinstance(origins := draft.get("provenance"), dict) and origins.get("category") == GUESSED:
        draft.pop("category", None)  # an export's guess does not become a source's claim
    if acts := draft.get("performers"):
        draft["performers"] = [
            _PERFORMER.respell(act, ignored, "performers.")
            for act in (acts if isinstance(acts, list) else [acts])
        ]
    return draft


def _parse(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise Rejected("too_long", f"the line is over {MAX_LINE:,} characters")
    if not line.isascii() and _NOT_TEXT.search(line):
        raise Rejected("not_utf8", "the line is not UTF-8; save the file as UTF-8")
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise Rejected("not_json", f"{error.msg}, column {error.colno}") from None
    except RecursionError:
        raise Rejected("too_deep", "the line nests too deeply") from None
    except ValueError:
        raise Rejected("not_json", "a number has thousands of digits") from None
    if not isinstance(value, dict):
        raise Rejected("not_an_object", f"{shorten(line, 40)} is not a JSON object")
    return value
