"""Replies that HTTP calls whole and readable, and that are not.

A page cut short would pass for a shorter list, and one in another charset for renamed shows.
"""

from __future__ import annotations

import re
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

from eventcrawl.extensions.run import Run, run_of
from eventcrawl.model.failures import Cause, CrawlError

STRAY_LETTERS = 2
"""So many letters that a page's charset cannot read are slips, such as a word cut in two."""

_TEXT_TYPE = re.compile(r"^$|text/|json|xml", re.I)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MARKUP = re.compile(rb"\s*[<{\[]")
_WIDE = ("utf-16", "utf-32")
_NOT_UTF8_LETTER = re.compile("[\udcc0-\udcff]")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_FEED = re.compile(rb"<(rss|feed|rdf:rdf)[\s>]")
_BLOCK = re.compile(rb"<(/?)(?:div|main|section|article|ul|ol|table|head|script)[\s>]")


class BodyMiddleware:
    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))

    def process_response(self, request: Request, response: Response) -> Response:
        kind = (response.headers.get("Content-Type") or b"").decode("latin-1")
        judged = "step" in request.meta and "render" not in request.meta
        if not (judged and 200 <= response.status < 300 and _TEXT_TYPE.search(kind)):
            return response
        body = response.body
        declared = http_content_type_encoding(kind)
        head = body[:400]
        if b"\x00" in head and (read_bom(head)[0] or declared or "").startswith(_WIDE):
            return response
        if len(_BINARY.findall(head)) > 2 + len(head) // 25 and not _MARKUP.match(head):
            raise CrawlError(Cause.WRONG_FORMAT, f"{response.url} sent binary data as {kind}")
        if (sound := _sound_part(body, "partial" in response.flags)) is not None:
            self._run.account.leave_gap(f"{response.url} ends before its document does")
            request.meta.pop("key", None)  # or a later run would take this reply for the page
            response = response.replace(body=sound)
        charset = _charset(response.body, declared, response.url)
        if charset != declared and (declared or not body.isascii()):
            response.headers["Content-Type"] = f"{kind.partition(';')[0]}; charset={charset}"
        return response


def _sound_part(body: bytes, unframed: bool) -> bytes | None:
    """Return None for a whole document; else all but its broken end, which may be half a date.

    An `unframed` body ended only because the connection did.
    """
    if b"</html>" in body[-100:]:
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


def _charset(body: bytes, declared: str | None, url: str) -> str:
    """Text in any other charset is all but never good UTF-8, whatever its labels say."""
    try:
        body.decode()
        return declared if declared and b"\x1b" in body else "utf-8"  # ISO-2022 looks like ASCII
    except UnicodeDecodeError:
        text = body.decode(errors="surrogateescape")
    bad = len(_NOT_UTF8.findall(text))
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    labels = () if good >= 4 * bad else (declared, html_body_declared_encoding(body))
    if other := next((each for each in labels if each and not each.startswith("utf")), None):
        return other
    if labels and len(_NOT_UTF8_LETTER.findall(text)) > max(STRAY_LETTERS, good):
        raise CrawlError(Cause.WRONG_FORMAT, f"{url} is not UTF-8, and names no other charset")
    return "utf-8"
