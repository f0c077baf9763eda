"""A response, decoded and parsed at most once however many readers look at it."""

from __future__ import annotations

import json
import re
from codecs import BOM_UTF8
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode, http_content_type_encoding

from eventcrawl.extract.nesting import nests_too_deep
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.text import shorten

MAX_BYTES = 20 * 1024 * 1024
MAX_TAGS = 500_000
MAX_NESTING = 5000
MAX_COPIES = 2_000_000

_CALENDAR = re.compile(r"(?:^|[\r\n])BEGIN:VCALENDAR[ \t]*[\r\n]", re.IGNORECASE)
_CALENDAR_BYTES = re.compile(rb"(?:\xef\xbb\xbf)?\s*BEGIN:VCALENDAR", re.IGNORECASE)
_FOLD = re.compile(rb"(?:\r{0,2}\n|\r)[ \t]")
_HTML = re.compile(r"<html|<!doctype html", re.IGNORECASE)


class Page:
    """Raises CrawlError for a body past the limits, or one that is not the format asked for."""

    def __init__(self, body: bytes, url: str = "", content_type: str | None = "") -> None:
        if len(body) > MAX_BYTES:
            raise CrawlError(Cause.TOO_LARGE, f"{url} is over the limit of {MAX_BYTES >> 20} MB")
        self.body = body
        self.url = url
        self.content_type = content_type or ""

    @cached_property
    def text(self) -> str:
        return self._decoded[1]

    @property
    def encoding(self) -> str:
        return self._decoded[0]

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        if not _CALENDAR_BYTES.match(self.body):
            return html_to_unicode(self.content_type, self.body)
        # A <meta charset> in a calendar is part of some description.
        kind = f"charset={http_content_type_encoding(self.content_type) or 'utf-8'}"
        decoded = html_to_unicode(kind, self.body)
        # Lines are folded by bytes, at times inside a letter.
        return (
            html_to_unicode(kind, _FOLD.sub(b"", self.body)) if "\ufffd" in decoded[1] else decoded
        )

    @cached_property
    def is_calendar(self) -> bool:
        """Whether the body is iCalendar, which may follow a server's warnings and may hold HTML."""
        head = self.text[:2000].lstrip("\ufeff \t\r\n")
        begins = _CALENDAR.search(head)
        return begins is not None and not _HTML.search(head, 0, begins.start())

    @cached_property
    def tree(self) -> LexborHTMLParser:
        # Parsing takes time in the square of the depth, so depth is checked first.
        if self.body.count(b"<") > MAX_TAGS or nests_too_deep(self.text, MAX_NESTING, MAX_COPIES):
            raise CrawlError(
                Cause.TOO_LARGE,
                f"{self.url} has over {MAX_TAGS} tags, or nests them over {MAX_NESTING} deep,"
                " or leaves too many unclosed",
            )
        encoding, text = self._decoded
        # The parser reads UTF-8, so a body that is sound UTF-8 need not be encoded again.
        is_sound = encoding == "utf-8" and "\ufffd" not in text and self.body[:3] != BOM_UTF8
        return LexborHTMLParser(self.body if is_sound else text)

    @cached_property
    def is_json(self) -> bool:
        return self.text[:200].lstrip()[:1] in ("{", "[")

    @cached_property
    def base_url(self) -> str:
        """What the page's relative links resolve against."""
        head = None if self.is_json else self.tree.head
        base = head.css_first("base[href]") if head else None
        return (base and web_url(base.attributes["href"] or "", self.url)) or self.url

    @cached_property
    def data(self) -> Any:
        """The body as JSON."""
        try:
            return json.loads(self.text, strict=False)
        except RecursionError:
            raise CrawlError(Cause.TOO_LARGE, f"{self.url} nests its JSON too deep") from None
        except ValueError:
            kind = "HTML" if self.text.lstrip().startswith("<") else "something else"
            raise CrawlError(
                Cause.WRONG_FORMAT,
                f"{self.url} sent {kind} where JSON belongs: {shorten(self.text)!r}",
            ) from None
