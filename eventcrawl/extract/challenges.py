"""Recognising the pages that bot walls serve in place of the real one."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from eventcrawl.model.failures import Cause, CrawlError

MAX_LENGTH = 150_000
MAX_LINKS = 15
"""A page with more links is one of the site's own, whatever it holds."""
MAX_LINKS_FOR_WORDS = 3
"""Any page may speak of a security check, so words count only on a page this bare."""

_TITLE = re.compile(r"<title[^>]{0,200}>\s*([^<]{0,200})")
_AFTER_TITLE = re.compile(r"\s[-–—·]\s|[|.!?…]|&hellip;")


def challenge_in(html: str) -> str | None:
    """Name the bot wall whose page this is, if it is one."""
    if len(html) > MAX_LENGTH or (links := html.count("</a>") + html.count("</A>")) > MAX_LINKS:
        return None
    text, signs = html.lower(), _signs()
    for name, marks in signs["marks"].items():
        if any(re.search(mark, text) for mark in marks):
            return str(name)
    if links > MAX_LINKS_FOR_WORDS:
        return None
    title = _AFTER_TITLE.split(found[1])[0].strip() if (found := _TITLE.search(text)) else ""
    titled = any(re.fullmatch(words, title) for words in signs["titles"])
    said = titled or any(re.search(words, text) for words in signs["phrases"])
    return "a bot wall" if said else None


def challenge_error(url: str, html: str) -> CrawlError | None:
    """Return the block that a page amounts to, if it is a bot wall's."""
    wall = challenge_in(html)
    return blocked(url, f"a challenge page from {wall}") if wall else None


def blocked(url: str, how: str) -> CrawlError:
    message = f"{url} refused the crawler ({how}); ask the site for access or for a feed"
    return CrawlError(Cause.BLOCKED, message)


@cache
def _signs() -> dict[str, Any]:
    return tomllib.loads((files("eventcrawl.extract") / "challenges.toml").read_text("utf-8"))
