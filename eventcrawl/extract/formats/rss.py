"""RSS and Atom feeds whose entries say when the event is."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta
from io import BytesIO
from typing import Any

import feedparser

from eventcrawl.extract.formats.json_values import as_dict, as_list, as_text
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, VenueDraft
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.dates import parse_when, read_clock, read_moment, scan_text
from eventcrawl.parsing.text import fold, strip_html
from eventcrawl.parsing.words import Phrases, listed

MAX_BYTES = 5 * 1024 * 1024
MAX_TAGS = 50_000

_LABEL = re.compile(r"[^\d:]{2,25}:\s*")
_TITLE_BREAK = re.compile(r"(: | [-–—|@] | on (?=\w+,? \d|\d)| \(|\)$)")
_PLACE_LABEL = Phrases("page", "place_label")
_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF)\b")
_PREFIXED_TAG = re.compile(r"<(/?)(\w{1,20}):(\w{1,30})>|</item>|</entry>")


def read(page: Page, context: Context) -> list[Draft]:
    entries = _parse(page)
    published = [_published(entry) for entry in entries]
    # Nothing is published in the future: a feed that says so puts its events' starts there.
    soon = context.now + timedelta(days=1)
    dated_by_start = 2 * sum(bool(date and date > soon) for date in published) >= len(entries)
    stated, mentioned = [], []
    for entry, date in zip(entries, published, strict=True):
        fields = _fields(entry)
        draft = _details(entry, fields)
        if times := _stated_times(fields) or (dated_by_start and date and {"starts_at": date}):
            stated.append(draft | times)
        elif times := _written_times(draft, context, min(date or context.now, context.now)):
            mentioned.append(draft | times)
    # A blog mentions a date now and then; an events feed does so throughout.
    return stated + mentioned if 2 * len(stated + mentioned) > len(entries) else stated


def _parse(page: Page) -> list[Any]:
    if len(page.body) > MAX_BYTES or page.body.count(b"<") > MAX_TAGS:
        raise CrawlError(
            Cause.TOO_LARGE,
            f"{page.url} is over the limit for RSS of {MAX_BYTES >> 20} MB or {MAX_TAGS:,} tags",
        )
    root = _ROOT.search(page.text)
    if not root:
        return []
    # Without the prologue no entity is declared. Given text or bytes, feedparser would first try
    # them as an address or a file's name; a stream it only reads.
    text = _name_place_parts(page.text[root.start() :])
    body = text.replace("<!ENTITY", "&lt;!ENTITY").encode(errors="replace")
    try:
        feed = feedparser.parse(BytesIO(body), sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, AttributeError, TypeError, AssertionError, OverflowError):
        return []  # its fallback for ill-formed XML fails in all of these ways
    return list(feed.entries)


def _name_place_parts(text: str) -> str:
    """Rename `x:name` inside a place to `x:place_name`, since feedparser forgets the nesting."""
    places, inside = listed("feed_elements", "place"), False

    def rename(tag: re.Match[str]) -> str:
        nonlocal inside
        closes, prefix, name = tag.groups()
        if name is None or name in places:
            inside = closes == ""
            return tag[0]
        return f"<{closes}{prefix}:place_{name}>" if inside else tag[0]

    return _PREFIXED_TAG.sub(rename, text)


def _fields(entry: dict[str, Any]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for key, value in entry.items():
        if isinstance(value, str) and value.strip():
            words = re.split("[_-]", key)
            for skipped in range(min(len(words), 3)):
                fields.setdefault("".join(words[skipped:]), value.strip())
    when = as_dict(entry.get("gd_when"))
    return fields | {
        name: when[f"{name}time"] for name in ("start", "end") if f"{name}time" in when
    }


def _first(fields: dict[str, str], part: str) -> str:
    """Return the text of the best element that holds this part of an event."""
    return next((fields[name] for name in listed("feed_elements", part) if name in fields), "")


def _stated_times(fields: dict[str, str]) -> Draft | None:
    if read_clock(fields.get("start")) and "date" in fields:
        hours = "-".join(filter(None, (fields["start"], fields.get("end"))))
        return {"when": f"{fields['date']} {hours}"}
    start = _with_time(_first(fields, "start"), _first(fields, "start_time"))
    end = _with_time(_first(fields, "end"), _first(fields, "end_time"))
    return {"starts_at": start, "ends_at": end or None} if start else None


def _with_time(day: str, clock: str) -> str:
    for text in (day, clock):
        if isinstance(read_moment(text), datetime):
            return text
    return f"{day} {clock}".strip() if day else ""


def _written_times(draft: Draft, context: Context, written_at: datetime) -> Draft | None:
    """Find a date that is a part of the title, or a line near the top of the description."""
    parts = _TITLE_BREAK.split((draft["title"] or "")[:300])
    lines = [line[:200] for line in (draft["description"] or "").splitlines()[:8]]
    lines = [_unlabelled(x) for x in lines if not _is_a_deadline(x, context.language)]
    shapes = {text: scan_text(text, context.language) for text in lines + parts[::2]}
    clear = [text for text, shape in shapes.items() if shape.coverage >= 0.7]
    days = [text for text in clear if shapes[text].has_date]
    if not days:
        return None
    hours = [text for text in clear if shapes[text].has_time and not shapes[text].has_date]
    when = parse_when(
        " ".join(days[:1] + ([] if shapes[days[0]].has_time else hours[:1])),
        timezone=context.timezone or "UTC",
        language=context.language,
        country=context.country,
        now=written_at,
    )
    if when is None or not context.timezone:
        return {"when": days[0]} if when else None
    pieces = zip(["", *parts[1::2]], parts[::2], strict=True)
    title = "".join(gap + text for gap, text in pieces if text and text not in clear)
    return {"when": when, "title": title.lstrip(" :-–—|@") or draft["title"]}


def _is_a_deadline(line: str, language: str | None) -> bool:
    return scan_text(line.partition("(")[0], language).ends_aside


def _unlabelled(line: str) -> str:
    label = _LABEL.match(line)
    return line[label.end() :] if label else line


def _published(entry: dict[str, Any]) -> datetime | None:
    # `dict.get`, because feedparser's own answers for one of these keys with the other.
    parts = dict.get(entry, "published_parsed") or dict.get(entry, "updated_parsed")
    if not parts or not 1900 < parts[0] < 2200:
        return None
    return datetime(parts[0], parts[1], parts[2], parts[3], parts[4], tzinfo=UTC)


def _labelled_place(description: str) -> str:
    for line in description.splitlines():
        label, _, place = line.partition(":")
        if place and _PLACE_LABEL.matches(fold(label)):
            return place.strip()
    return ""


def _place_in_parts(fields: dict[str, str]) -> VenueDraft | None:
    def part(name: str) -> str | None:
        return strip_html(_first(fields, f"place_{name}")) or None

    street = " ".join(filter(None, (part("number"), part("street"))))
    if not (part("name") or street):
        return None
    return {
        "name": part("name"),
        "room": part("room"),
        "address": street or None,
        "city": part("city"),
        "latitude": part("latitude"),
        "longitude": part("longitude"),
    }


def _details(entry: dict[str, Any], fields: dict[str, str]) -> Draft:
    description = strip_html(as_text(entry.get("summary")) or "")
    written = _first(fields, "place") or as_text(entry.get("gd_where"), "valuestring")
    place = _place_in_parts(fields)
    media = as_list(entry.get("media_content")) + as_list(entry.get("links"))
    images = [
        file
        for file in media
        if "image" in f"{as_dict(file).get('type')}{as_dict(file).get('medium')}"
    ]
    return {
        "external_id": as_text(entry.get("id")),
        "title": strip_html(as_text(entry.get("title")) or ""),
        "description": description,
        "source_url": as_text(entry.get("link")),
        "image_url": as_text(images or entry.get("media_thumbnail"), "url", "href"),
        "venue_data": place or {"written": strip_html(written or _labelled_place(description))},
        "online": True if fields.get("isvirtual") == "true" and not place else None,
        "sold_out": fields.get("isfull") == "true",
        "price": _first(fields, "price") or None,
        "category": as_text(entry.get("tags"), "term"),
        "status": "cancelled" if fields.get("iscancelled") == "true" else None,
    }
