"""Which platforms an address or a page shows signs of, and the values that the signs give."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from eventcrawl.extract.dom import select_in_page
from eventcrawl.extract.page import Page
from eventcrawl.recipe.platforms import Platform, Sign

MAX_MATCHES = 50
"""Of one sign on one page."""
MAX_VALUE = 2000


class Sighting(NamedTuple):
    platform: Platform
    sign: Sign
    values: dict[str, str]


def find_sightings(
    platforms: Iterable[Platform], address: str, page: Page | None, *, feeds: bool
) -> Iterator[Sighting]:
    """Yield what the signs with a `feed`, or else those without, find. `page` must be HTML."""
    for platform in platforms:
        for sign in platform.signs:
            if bool(sign.feed) == feeds and (page or not sign.needs_page):
                yield from _sightings(platform, sign, address, page)


def _sightings(
    platform: Platform, sign: Sign, address: str, page: Page | None
) -> Iterator[Sighting]:
    for written in islice(_matches(sign, address, page), MAX_MATCHES):
        if (values := _decoded(sign, written)) is not None:
            yield Sighting(platform, sign, values)


def _matches(sign: Sign, address: str, page: Page | None) -> Iterator[dict[str, str | None]]:
    located = re.search(sign.address or "", address[:MAX_VALUE], re.IGNORECASE)
    if located is None or (page and not _fits(sign, page)):
        return
    if page is None or sign.text is None:
        yield located.groupdict()
        return
    if sign.selector:
        nodes = select_in_page(page.tree, sign.selector)
        names = (sign.attribute or "").split()
        texts = [(node.attributes.get(name) or "")[:MAX_VALUE] for node in nodes for name in names]
    else:
        texts = [page.text]
    for text in texts:
        for found in re.finditer(sign.text, text):
            yield located.groupdict() | found.groupdict()


def _fits(sign: Sign, page: Page) -> bool:
    if sign.page and not select_in_page(page.tree, sign.page):
        return False
    return not (sign.unless and select_in_page(page.tree, sign.unless))


def _decoded(sign: Sign, written: dict[str, str | None]) -> dict[str, str] | None:
    try:
        values = {key: _decode(sign, text) for key, text in written.items() if text}
    except ValueError:
        return None
    is_sound = all(
        len(text) <= MAX_VALUE and text.isprintable() and re.search(sign.keep or "", text)
        for text in values.values()
    )
    return values if is_sound else None


def _decode(sign: Sign, text: str) -> str:
    if sign.decode == "json":
        return str(json.loads(f'"{text}"'))
    if sign.decode == "base64":
        return base64.urlsafe_b64decode(unquote(text) + "==").decode()
    return unquote(text) if sign.decode else text
