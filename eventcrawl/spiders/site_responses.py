"""What the site spider learns from a response before reading it."""

from __future__ import annotations

from scrapy import Request
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, HtmlResponse, Response, TextResponse
from w3lib.encoding import html_to_unicode

from eventcrawl.download.causes import error_for_status
from eventcrawl.extract.page import MAX_BYTES, Page
from eventcrawl.model.api import CrawledPage
from eventcrawl.model.failures import Cause
from eventcrawl.parsing.text import shorten

_MEDIA = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")


def skip_media(headers: Headers, request: Request) -> None:
    """Nothing is read from a picture or an archive, so its headers are enough."""
    if "page" in request.meta and _content_type(headers).lower().startswith(_MEDIA):
        raise StopDownload(fail=False)


def describe(record: CrawledPage, response: Response) -> Page | None:
    """Put the facts of the fetch in the record, and return the page if it has text to read."""
    content_type = _content_type(response.headers)
    record["final_url"] = response.url
    record["status_code"] = response.status
    record["mime"] = shorten(content_type.partition(";")[0].lower()) or None
    record["fetch_time_ms"] = round(1000 * response.meta.get("download_latency", 0))
    if error := error_for_status(response):
        record["fetch_error"] = f"{error.cause}: {error}"
        return None
    if not isinstance(response, TextResponse) or "download_stopped" in response.flags:
        return None
    if len(response.body) > MAX_BYTES:
        record["parse_error"] = f"{Cause.TOO_LARGE}: the page is over {MAX_BYTES >> 20} MB"
        return None
    if "render" in response.meta:  # the browser has decoded it, whatever the header said
        content_type = f"{record['mime']}; charset={response.encoding}"
    page = Page(response.body, response.url, content_type)
    record["charset"], page.text = html_to_unicode(content_type, response.body)
    return page


def is_html(response: Response) -> bool:
    return isinstance(response, HtmlResponse)


def _content_type(headers: Headers) -> str:
    return (headers.get("Content-Type") or b"").decode("latin-1")
