"""Telling a page about one thing from a list or a menu."""

from __future__ import annotations

from collections.abc import Sequence

from eventcrawl.extract.dom import MARGINS, UNSEEN, visible_text
from eventcrawl.extract.page import Page
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.text import fold

MIN_PROSE = 100
"""Characters outside links that a page with no event needs."""
MAX_LINK_SHARE = 0.3
MAX_LINKED_HEADINGS = 2


def own_listings(page: Page, listings: Sequence[Listing]) -> list[Listing]:
    """Return the listings that the page is about, without teasers for others. A list has none."""
    named = _heading(page)
    if headed := [listing for listing in listings if fold(listing.title) == named]:
        return headed
    if len({fold(listing.title) for listing in listings}) != 1:
        return []
    linked = {node.attrs["href"] or "" for node in page.tree.css("a[href]")}
    return [] if all(_is_teaser(each, page.url, linked) for each in listings) else list(listings)


def is_headed(page: Page, title: object) -> bool:
    return isinstance(title, str) and fold(title) == _heading(page)


def reads_as_article(page: Page) -> bool:
    """Whether the main part is prose, rather than links or rows that lead elsewhere."""
    tree = page.tree.clone()
    tree.strip_tags([*UNSEEN, *MARGINS])
    main = tree.css_first("main") or tree.body
    if main is None:
        return False
    length = len(visible_text(main))
    in_links = sum(len(link.text(strip=True)) for link in main.css("a[href]"))
    rows = len(main.css(":is(h2, h3, h4) a[href], a[href] :is(h2, h3, h4)"))
    prose = length - in_links >= MIN_PROSE and in_links <= MAX_LINK_SHARE * length
    return prose and rows <= MAX_LINKED_HEADINGS


def _heading(page: Page) -> str | None:
    heading = page.tree.css_first("h1")
    return fold(heading.text()) if heading else None


def _is_teaser(listing: Listing, here: str, hrefs: set[str]) -> bool:
    own = listing.source_url
    if not own or own.rstrip("/") == here.rstrip("/"):
        return False
    return any(len(href) > 1 and own.endswith(href) for href in hrefs)
