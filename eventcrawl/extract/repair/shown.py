"""What a visitor sees on a page, as a check on the data behind it."""

from __future__ import annotations

import math
import re
from collections import Counter
from datetime import datetime, time
from functools import cached_property
from html import unescape
from itertools import islice

from eventcrawl.extract.dom import UNSEEN
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.parsing.dates import clocks_in, scan_text
from eventcrawl.parsing.dates.customs import customs_for
from eventcrawl.parsing.text import fold

SHORT = 100  # a longer piece of text is prose
REACH = 8  # pieces of text between an event's title, date and time
NOTICE_REACH = 120  # text nodes, blank ones included, between an event's heading and a notice
MAX_SEARCHES = 200
MAX_MENTIONS = 3  # of one event's day or time

_LEFT_OUT = [*UNSEEN, "select", "nav", "footer"]  # an aside often holds the event's hours
_PIECE = re.compile(r"[^\0\s][^\0]*+")


class Shown:
    """The text, headings and links of an HTML page, each worked out on first use."""

    def __init__(self, page: Page, context: Context) -> None:
        self.page = page
        self._context = context
        self._searches_left = MAX_SEARCHES
        self.is_home = bool(page.url) and not path_of(page.url)

    @cached_property
    def language(self) -> str:
        """The source's language, or else the main one of its country or zone."""
        context = self._context
        return customs_for(context.language, context.country, context.timezone or "UTC").language

    @cached_property
    def lines(self) -> list[str]:
        """The pieces of text in the page's body, without its menus and footer."""
        tree = self.page.tree.clone()
        tree.strip_tags(_LEFT_OUT, recursive=True)
        text = tree.body.text(separator="\0") if tree.body else ""
        return [" ".join(piece.split()) for piece in _PIECE.findall(text)]

    @cached_property
    def headings(self) -> list[str]:
        """What the page says that it is about: its main heading, then its title."""
        tree = self.page.tree
        main = tree.tags("h1")
        # A list may head each row so, and a home page the event that it features.
        if len(main) > 2 or self.is_home:
            main = []
        titles = tree.head.css("title")[:1] if tree.head else []
        return [element.text(separator=" ")[:300] for element in main + titles]

    @cached_property
    def _text(self) -> str:
        body = self.page.tree.body
        return body.text(separator="\0") if body else ""

    def short_texts(self, near: str | None = None) -> list[str]:
        """Return the short text nodes, hidden ones included: all, or those near a page's title."""
        text = self._text
        headings = self.page.tree.tags("h1") if near else []
        heading = headings[0].text(separator="\0") if len(headings) == 1 else ""
        if near and near[:40] in heading:
            # Menus and breadcrumbs repeat the heading, so the reach starts from its last mention.
            first, last = text.find(heading), text.rfind(heading)
            nodes = text[:first].split("\0")[-NOTICE_REACH // 2 :] + text[first:last].split("\0")
            nodes += text[last:].split("\0", NOTICE_REACH)[:NOTICE_REACH]
        else:
            nodes = text.split("\0")
        return [piece for piece in filter(None, map(str.strip, nodes)) if len(piece) <= SHORT]

    def around(self, title: str) -> list[str]:
        """Return the short pieces of text next to the title, wherever it stands."""
        near: list[str] = []
        needle = title.strip()[:40]
        self._searches_left -= 1
        position = self._text.find(needle) if needle and self._searches_left >= 0 else -1
        for _ in range(REACH):
            if position < 0:
                break
            if "\0" in self._text[max(0, position - SHORT) : position + 1] or position < SHORT:
                near += _PIECE.findall(self._text[max(0, position - 800) : position])[-REACH:]
                following = _PIECE.finditer(self._text, position, position + 2000)
                near += [piece[0] for piece in islice(following, REACH + 1)]
            position = self._text.find(needle, position + len(needle))
        return [piece for piece in map(str.strip, near) if len(piece) <= SHORT]

    def clocks(self, pieces: list[str]) -> set[time]:
        """Return the times of day that these pieces of the page show."""
        return {clock for piece in pieces for clock in clocks_in(piece, self.language)}

    def has_times(self, rows: int) -> bool:
        """True if the page shows enough times for a good part of so many rows to have one."""
        timed = (
            line
            for line in self.lines
            if len(line) <= SHORT
            and any(map(str.isdigit, line))
            and (scan_text(line, self.language).has_time or clocks_in(line, self.language))
        )
        needed = math.ceil(rows / 3)
        return len(list(islice(timed, needed))) == needed

    def count_other_dates(self, known: list[datetime]) -> int:
        """Estimate the dated rows beside the known ones, by days or times, whichever are more."""
        lines = [line for line in self.lines[:5000] if len(line) <= SHORT]
        shapes = [scan_text(line, self.language) for line in lines]
        numbers = "|".join({f"0?{start.day}" for start in known})
        known_day = re.compile(rf"(?<![\d:])(?:{numbers})(?![\d:])")
        known_clocks = {time(start.hour, start.minute) for start in known}
        days = [  # a month may stand apart from its day
            bool(
                known_day.search(line if shape.has_date else " ".join(lines[max(n - 1, 0) : n + 2]))
            )
            for n, (line, shape) in enumerate(zip(lines, shapes, strict=True))
            if shape.has_date or shape.has_month
        ]
        times = [
            not known_clocks.isdisjoint(clocks_in(line, self.language))
            for line, shape in zip(lines, shapes, strict=True)
            if shape.has_time
        ]
        repeats = MAX_MENTIONS * len(known)
        return max(len(said) - min(sum(said), repeats) for said in (days, times))

    def is_headed(self, title: str) -> bool:
        """True if the page is headed by this title, give or take the site's name and the date."""
        wanted = fold(unescape(title[:300]))
        return bool(wanted) and any(
            f" {wanted} " in f" {heading} "
            or (wanted.startswith(heading + " ") and 3 * len(heading) > len(wanted))
            for heading in map(fold, self.headings)
        )

    def is_at(self, link: str | None) -> bool:
        """True if the link is to this page, and that is not a home page."""
        path = path_of(link or "")
        return bool(path) and path == path_of(self.page.url)

    def links_by_slug(self) -> dict[str, str]:
        return {
            link.rstrip("/").rpartition("/")[2]: link for link in self._links if "?" not in link
        }

    def count_rows(self, links: list[str]) -> int | None:
        """Count the pages like these that the content links to; None if it links to none."""
        furniture = self.page.tree.css("nav a, aside a, footer a")
        found = self._links - Counter(anchor.attrs.get("href") or "" for anchor in furniture)
        paths = set(map(path_of, found))
        folders = {
            path.partition("/")[0] for path in paths.intersection(map(path_of, links)) if path
        }
        return sum(path.partition("/")[0] in folders for path in paths) if folders else None

    @cached_property
    def _links(self) -> Counter[str]:
        return Counter(anchor.attrs.get("href") or "" for anchor in self.page.tree.tags("a"))


def path_of(link: str) -> str:
    """Return `folder/rest`; a page at the top of the site has an empty folder."""
    link = link.partition("#")[0]
    if "//" in link[:8]:
        link = link.partition("//")[2].partition("/")[2]
    path = link.strip("/")
    return path if "/" in path or not path else f"/{path}"
