"""What a visitor sees on a page, as a check on the data behind it."""

from __future__ import annotations

import re
from collections import Counter
from html import unescape

from eventcrawl.extract.page import Page
from eventcrawl.parsing.text import fold

_UNSEEN = ["script", "style", "template", "noscript", "svg", "select", "nav", "footer"]
_FURNITURE = "nav a, aside a, footer a"
_CLOCK = re.compile(
    r"(?<![\d.:/$€£+])(\d\d?)"
    r"(?:[:.h]([0-5]\d)(?::00)?(?![\d/]|\.\d| ?[€$£%])|(?= ?(?:[ap]\.?m\b|uhr|h\b)))"
    r" ?(?:([ap])\.?\s?m\b\.?)?( ?\(?(?:UTC|GMT)(?![+-]))?",
    re.IGNORECASE,
)


def shown_lines(page: Page) -> list[str]:
    """Return the pieces of text in the page's body, without its menus and footer."""
    tree = page.tree.clone()
    tree.strip_tags(_UNSEEN, recursive=True)
    pieces = tree.body.text(separator="\0").split("\0") if tree.body else []
    return [" ".join(piece.split()) for piece in pieces if piece and not piece.isspace()]


def clocks_in(text: str) -> set[tuple[int, int]]:
    """Return each (hour, minute) that the text may show. Times marked as UTC are left out."""
    clocks = set()
    for hours, minutes, half, utc in _CLOCK.findall(text):
        hour, minute = int(hours), int(minutes or 0)
        if utc or hour > 24:
            continue
        if half:
            clocks.add((hour % 12 + (12 if half in "pP" else 0), minute))
        else:
            clocks.add((hour % 24, minute))
            if 0 < hour < 10 and not hours.startswith("0"):  # as in 7:30 - 9:30 pm
                clocks.add((hour + 12, minute))
    return clocks


def shows_times(page: Page, rows: int) -> bool:
    """True if the page shows enough times for a good part of so many rows to have one."""
    return 3 * len(_CLOCK.findall(" ".join(shown_lines(page)))) >= rows


def is_own_address(page: Page, link: str | None) -> bool:
    return bool(link and _path(link)) and _path(link or "") == _path(page.url)


def headings(page: Page) -> list[str]:
    """Return the page's first-level headings and its title."""
    titles = page.tree.head.css("title")[:1] if page.tree.head else []
    return [element.text(separator=" ")[:300] for element in page.tree.tags("h1")[:3] + titles]


def is_page_title(page: Page, title: str) -> bool:
    """True if the page is headed by this title, give or take the site's name and the date."""
    wanted = fold(unescape(title[:300]))
    for heading in map(fold, headings(page)):
        if wanted and (
            f" {wanted} " in f" {heading} " or (heading and wanted.startswith(heading + " "))
        ):
            return True
    return False


def links_by_slug(page: Page) -> dict[str, str]:
    links = (anchor.attributes.get("href") or "" for anchor in page.tree.tags("a"))
    return {link.rstrip("/").rpartition("/")[2]: link for link in links if "?" not in link}


def count_rows(page: Page, links: list[str]) -> int | None:
    """Count the pages that the content links to beside these; None if it links to none of them."""
    found = Counter(anchor.attributes.get("href") or "" for anchor in page.tree.tags("a"))
    found -= Counter(anchor.attributes.get("href") or "" for anchor in page.tree.css(_FURNITURE))
    paths = set(map(_path, found))
    folders = {path.partition("/")[0] for path in paths.intersection(map(_path, links)) if path}
    return sum(path.partition("/")[0] in folders for path in paths) if folders else None


def _path(link: str) -> str:
    link = link.partition("#")[0]
    if "//" in link[:8]:
        link = link.partition("//")[2].partition("/")[2]
    path = link.strip("/")
    return path if "/" in path or not path else f"/{path}"
