"""Replies that HTTP calls whole and readable, and that are not.

A page cut short would pass for a shorter list, and one that is no text for the end of a list.
"""

from __future__ import annotations

import re
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.encoding import http_content_type_encoding, read_bom

from eventcrawl.download.responses import header
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.spiders.run import Run, run_of

_TEXT_TYPE = re.compile(r"^$|text/|json|xml", re.I)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MARKUP = re.compile(rb"\s*[<{\[]")
_FEED = re.compile(rb"<(rss|feed|rdf:rdf)[\s>]")
_BLOCK = re.compile(rb"<(/?)(?:div|main|section|article|ul|ol|table|head|script)[\s>]")


class BodyMiddleware:
    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))

    def process_response(self, request: Request, response: Response) -> Response:
        kind = header(response.headers, "Content-Type")
        judged = "step" in request.meta and "render" not in request.meta
        if not (judged and 200 <= response.status < 300 and _TEXT_TYPE.search(kind)):
            return response
        if not _is_text(response.body[:400], kind):
            raise CrawlError(Cause.WRONG_FORMAT, f"{response.url} is not the {kind} that it claims")
        sound = _sound_part(response.body, "partial" in response.flags)
        if sound is None:
            return response
        self._run.reporter.leave_gap(f"{response.url} ends before its document does")
        request.meta.pop("key", None)  # or a later run would take this reply for the page
        return response.replace(body=sound)


def _is_text(head: bytes, kind: str) -> bool:
    charset = read_bom(head)[0] or http_content_type_encoding(kind) or ""
    if charset.startswith(("utf-16", "utf-32")):
        return not head or b"\x00" in head
    return bool(_MARKUP.match(head)) or len(_BINARY.findall(head)) <= 2 + len(head) // 25


def _sound_part(body: bytes, unframed: bool) -> bytes | None:
    """Return None for a whole document; else all but its broken end, which may be half a date.

    An `unframed` body ended only because the connection did.
    """
    if b"</html>" in body[-100:] and b"begin:vcalendar" not in body[:100].lower():
        return None
    text = body.lower().removeprefix(b"\xef\xbb\xbf").strip()
    if text.startswith(b"begin:vcalendar"):
        return None if b"end:vcalendar" in text else _up_to(body, b"END:VEVENT")
    if text.startswith((b"{", b"[")):
        return None if text.endswith((b"}", b"]")) else body
    if not text.startswith(b"<"):
        return None
    if feed := _FEED.search(text, 0, 1000):
        return None if b"</" + feed[1] in text else _up_to(body, b">")
    if not re.search(rb"<!doctype html|<html", text[:2000]) or re.search(rb"</body|</html", text):
        return None
    # HTML may leave out those two end tags, but not these.
    slashes = _BLOCK.findall(text)
    cut = unframed or not text.endswith(b">") or slashes.count(b"") > slashes.count(b"/")
    return _up_to(body, b">") if cut else None


def _up_to(body: bytes, last: bytes) -> bytes:
    before, found, _ = body.rpartition(last)
    return before + found if found else body
