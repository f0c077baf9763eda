"""Where the digest goes: a webhook, and mail and chats through Apprise.

Every address is a secret, so a message names only its setting and its position there.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import httpx
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.text import clean, shorten
from eventcrawl.recipe.secrets import mask_these, silence_httpx

if TYPE_CHECKING:
    from apprise import Apprise

WEBHOOK_SETTING = "EVENTCRAWL_WEBHOOK_URL"
APPRISE_SETTING = "EVENTCRAWL_NOTIFY_URLS"
TIMEOUT = 60  # seconds, for all parts of one digest through Apprise
SHORTEST_SPLIT = 1000  # characters. A service that takes fewer, such as SMS, gets only the start.

# A comma may also stand inside an address, between those that a mail goes to.
_BETWEEN_ADDRESSES = re.compile(r",?\s+|,(?=[\w+]+://)|,$")
# How Apprise begins the debug lines that hold a reply's own words.
_DETAIL = re.compile(r"Response Details|\w+ Exception")
# Services disagree on how to escape, so what would be a mention or a link gets look-alikes.
_LOOK_ALIKES = str.maketrans("@<>[]`", "＠‹›()'")


@dataclass(frozen=True)
class Digest:
    """`lines(quote)` is its text, heading first; `quote` makes a site's words harmless in it."""

    lines: Callable[[Callable[[str], str]], list[str]]
    data: dict[str, Any]


@dataclass(frozen=True)
class WebhookRecipient:
    url: str = field(repr=False)
    key: str = ""  # under which it is stored what the recipient has been told

    def send(self, digest: Digest) -> None:
        """Raise CrawlError unless the digest was taken."""
        silence_httpx()
        payload = {"text": "\n".join(digest.lines(_code_span))} | digest.data
        try:
            response = httpx.post(self.url, json=payload, timeout=10)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            problem = f"did not answer ({type(error).__name__})"
        else:
            if response.is_success:
                return
            reason = _without_secrets(response.text, self.url)
            problem = f"answered HTTP {response.status_code}" + (reason and f": {reason}")
        raise CrawlError(Cause.CONNECTION, f"the digest was not sent: {WEBHOOK_SETTING} {problem}")


class AppriseAddress:
    """Raises CrawlError as it is built if Apprise cannot use the address."""

    def __init__(self, number: int, url: str) -> None:
        self._url = url
        self._name = f"address {number} of {APPRISE_SETTING}"
        self._apprise = _load(url)
        if not self._apprise:
            message = (
                f"{self._name} is not one that Apprise knows, such as mailtos://… or slack://…"
            )
            raise CrawlError(Cause.BAD_INPUT, message)
        self.key = f"{number}:{url.partition('://')[0].lower()}"

    def send(self, digest: Digest) -> None:
        """Raise CrawlError unless the digest was taken."""
        title, *lines = digest.lines(lambda said: said.translate(_LOOK_ALIKES))
        with self._apprise.notify(
            "\n".join(lines), title, body_format="text", timeout=TIMEOUT, log_level=logging.DEBUG
        ) as result:
            if result:
                return
            said = [
                e.message for e in result.logs() if e.level != "DEBUG" or _DETAIL.match(e.message)
            ]
        reason = _without_secrets(" ".join(said), self._url)
        message = f"the digest was not sent to {self._name}: {reason or 'it did not answer'}"
        raise CrawlError(Cause.CONNECTION, message)


Recipient = WebhookRecipient | AppriseAddress


def recipients_of(settings: BaseSettings) -> list[Recipient]:
    """Raise CrawlError if an address is wrong."""
    recipients: list[Recipient] = []
    if hook := str(settings.get(WEBHOOK_SETTING) or "").strip():
        if not (hook.lower().startswith(("http://", "https://")) and web_url(hook)):
            message = f"{WEBHOOK_SETTING} must start with https:// or http://"
            raise CrawlError(Cause.BAD_INPUT, message)
        recipients.append(WebhookRecipient(hook))
    urls = filter(None, _BETWEEN_ADDRESSES.split(str(settings.get(APPRISE_SETTING) or "")))
    return recipients + [AppriseAddress(number, url) for number, url in enumerate(urls, 1)]


def _load(url: str) -> Apprise:
    """Return Apprise with this one address, or with none if it is wrong."""
    from apprise import Apprise, AppriseAsset, OverflowMode

    # These log addresses, tokens and all. Apprise's lines are read from each result instead.
    for name in ("apprise", "urllib3", "requests_oauthlib", "oauthlib"):
        logging.getLogger(name).propagate = False
        logging.getLogger(name).handlers = [logging.NullHandler()]
    logging.getLogger("apprise").setLevel(logging.DEBUG)
    asset = AppriseAsset(
        app_id="eventcrawl", app_desc="eventcrawl", image_url_mask="", async_mode=False
    )
    apprise = Apprise(asset=asset)
    if service := Apprise.instantiate(url, asset=asset):
        if service.overflow_mode == OverflowMode.UPSTREAM:
            is_roomy = service.body_maxlen >= SHORTEST_SPLIT
            service.overflow_mode = OverflowMode.SPLIT if is_roomy else OverflowMode.TRUNCATE
        apprise.add(service)
    return apprise


def _code_span(said: str) -> str:
    """Return a text as a code span, in which chat programs act on no link or mention."""
    return f"`{escape(said, quote=False).replace('`', chr(39))}`"


def _without_secrets(reply: str, url: str) -> str:
    """Return the start of a reply, less every part of the address. Any may be its secret."""
    parts = re.split(r"[/:@?&=#,]", url.partition("://")[2])
    secrets = {unquote(part) for part in parts if len(part) > 2}
    return shorten(clean(mask_these(reply[:20_000], secrets)), 300)
