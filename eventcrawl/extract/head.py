"""What an HTML page says about itself."""

from __future__ import annotations

from eventcrawl.extract.page import Page
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.text import shorten

MAX_LENGTH = 2000

_METADATA = {
    "description": 'meta[name="description" i], meta[property="og:description"]',
    "site_name": 'meta[property="og:site_name"]',
    "image_url": 'meta[property="og:image"]',
}


def title_of(page: Page) -> str | None:
    """The <title>, or failing that the main heading."""
    for selector in ("title:not(svg title)", "h1"):
        if (node := page.tree.css_first(selector)) and (title := shorten(node.text(), MAX_LENGTH)):
            return title
    return None


def canonical_url(page: Page) -> str | None:
    head = page.tree.head
    link = head.css_first('link[rel~="canonical" i][href]') if head else None
    return web_url(link.attrs["href"] or "", page.base_url) if link else None


def metadata_of(page: Page) -> dict[str, str]:
    """Those of `description`, `site_name`, `image_url` and `language` that the page declares."""
    found = {"language": page.tree.root.attributes.get("lang") if page.tree.root else None}
    for name, selector in _METADATA.items():
        node = page.tree.css_first(selector)
        found[name] = node.attributes.get("content") if node else None
    found["image_url"] = web_url(found["image_url"] or "", page.base_url)
    return {name: shorten(value, MAX_LENGTH) for name, value in found.items() if value}
