"""What a download gave: a page, or the named cause of its failure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime

from scrapy import exceptions
from scrapy.http import Headers, Response

from eventcrawl.download import compat
from eventcrawl.extract.challenges import blocked, challenge_in
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError, TooSoon
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.text import shorten, strip_html

_CONNECTION_ERRORS = (
    exceptions.DownloadConnectionRefusedError,
    exceptions.DownloadFailedError,
    exceptions.ResponseDataLossError,
    OSError,
)


def header(headers: Headers, name: str) -> str:
    """Return a header as text, or "" if there is none."""
    return (headers.get(name) or b"").decode("latin-1")


def page_of(response: Response) -> Page:
    """Return the page of a plain, rendered or replayed response. Raise CrawlError if too large."""
    return Page(response.body, response.url, header(response.headers, "Content-Type"))


def host_closed(host: str, until: datetime, status: int | None = None) -> TooSoon:
    """Return the error for a long Retry-After. `status` is that of the reply that brought it."""
    answered = f" answered HTTP {status} and" if status else ""
    message = f"{host}{answered} asked to be left alone until {format_instant(until)} (Retry-After)"
    return TooSoon(message, until)


def error_for_status(response: Response) -> CrawlError | None:
    """Return None for a success. A middleware that knows better sets `meta["refusal"]`."""
    refusal: CrawlError | None = response.request.meta.get("refusal") if response.request else None
    if refusal:
        return refusal
    status, url = response.status, response.url
    challenged = b"cf-mitigated" in response.headers or b"x-amzn-waf-action" in response.headers
    if 200 <= status < 300 and not challenged:
        return None
    text = response.body[:200_000].decode(errors="replace")
    wall = challenge_in(text) or (challenged and "a bot wall")
    if wall or status in (403, 451):
        how = f"HTTP {status}" + (f", a challenge page from {wall}" if wall else "")
        return blocked(url, how)
    said = shorten(strip_html(text[:20_000]), 160)
    answer = f"{url} answered HTTP {status}" + (f": {said}" if said else "")
    if status in (404, 410):
        return CrawlError(Cause.NOT_FOUND, f"{url} answered HTTP {status}; has the page moved?")
    if status == 401:
        return CrawlError(Cause.UNAUTHORIZED, f"{answer}; check the key")
    if status == 429:
        return CrawlError(Cause.RATE_LIMITED, f"{answer}; raise rate_limit or run it later")
    is_api = re.match(r'\s*\{.*"errors"', text[:2000], re.S)
    return CrawlError(Cause.API_ERROR if is_api else Cause.HTTP_ERROR, answer)


def error_for_exception(error: BaseException, url: str) -> CrawlError:
    if isinstance(error, CrawlError):
        return error
    inner = [*_wrapped(error)]
    if own := next((each for each in inner if isinstance(each, CrawlError)), None):
        return own
    if tls := next((each for each in inner if _is_tls(each)), None):
        words = re.findall(r"'([a-z][a-z ]{12,})'", str(tls))
        why = words[-1] if words else "the certificate is for another host"
        return CrawlError(Cause.TLS, f"TLS with {url} failed: {why}")
    if isinstance(error, exceptions.CannotResolveHostError):
        return CrawlError(Cause.DNS, f"the host of {url} does not resolve; check the address")
    if isinstance(error, exceptions.DownloadTimeoutError | TimeoutError):
        return CrawlError(Cause.TIMEOUT, f"{url} did not answer in full within its timeout")
    if compat.is_redirect_limit(error):
        return CrawlError(Cause.REDIRECTS, f"{url} redirects without end")
    if isinstance(error, exceptions.DownloadCancelledError):
        return CrawlError(Cause.TOO_LARGE, f"{url} is larger than DOWNLOAD_MAXSIZE")
    if isinstance(error, exceptions.NotSupported | exceptions.UnsupportedURLSchemeError):
        return CrawlError(Cause.FORBIDDEN_ADDRESS, f"{url} is not an http or https address")
    if isinstance(error, _CONNECTION_ERRORS) or type(error).__module__.startswith(
        ("twisted", "scrapy.core")
    ):
        why = type(inner[-1]).__name__
        return CrawlError(Cause.CONNECTION, f"the connection to {url} failed ({why})")
    why = f"{type(error).__name__}: {shorten(str(error))}"
    return CrawlError(Cause.WRONG_FORMAT, f"{url} could not be read: {why}")


def _wrapped(error: BaseException) -> Iterator[BaseException]:
    """Scrapy chains Twisted's error, which holds the real ones as `reasons`."""
    yield error
    for reason in getattr(error, "reasons", ()):
        yield reason.value
    if error.__cause__:
        yield from _wrapped(error.__cause__)


def _is_tls(error: BaseException) -> bool:
    kind = type(error)
    cut_off = kind.__name__ in ("SysCallError", "ZeroReturnError") or "unexpected eof" in str(error)
    return kind.__module__.startswith(("OpenSSL", "service_identity", "ssl")) and not cut_off
