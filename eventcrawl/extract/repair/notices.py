"""A "cancelled" that a visitor sees, where the data behind the page still says scheduled."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from eventcrawl.extract.dom import (
    HEADINGS,
    NO_BADGES,
    hiding_selector,
    is_in_sentence,
    is_template_badge,
)
from eventcrawl.extract.repair.shown import SHORT, Shown, path_of
from eventcrawl.model.context import Context
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.dates import clocks_in, scan_text
from eventcrawl.parsing.status import find_notices, split_status, status_of_notice
from eventcrawl.parsing.text import fold

MAX_NOTICES = 500
MAX_CLIMB = 10
MAX_ROW = 600  # nodes
MAX_DATES = 200  # of one title

_ROW_TAGS = frozenset(("li", "article", "tr", "a"))


def read_notices(listings: list[Listing], shown: Shown, context: Context, *, alone: bool) -> None:
    """Give each visible notice to the one listing that it stands with, if there is only one.

    `alone` says that the page is about one event or production, where "sold out" is as likely to
    speak of one kind of ticket.
    """
    near = listings[0].title if alone and len(listings) == 1 else None
    notices = find_notices(shown.short_texts(near), context.language)
    notices = {text: marked for text, marked in notices.items() if marked.status or not alone}
    body = shown.page.tree.body
    if not notices or body is None:
        return
    rows = _Rows(listings, context.language, alone)
    texts = ((node, _text_of(node)) for node in body.traverse(include_text=True))
    marked: dict[str, dict[int, Listing]] = defaultdict(dict)
    for node, text in islice((pair for pair in texts if pair[1] in notices), MAX_NOTICES):
        if node.parent and not is_in_sentence(node) and (listing := rows.owner(node.parent, text)):
            marked[text][id(listing)] = listing
    for text, owners in marked.items():
        if is_template_badge(len(owners), len(listings)):
            continue
        status = status_of_notice(notices[text])
        for listing in owners.values():
            listing.sold_out = listing.sold_out or notices[text].sold_out
            if status and listing.status in ("scheduled", "rescheduled"):
                listing.status = status


class _Rows:
    """Finds the listing that an element belongs to, by the titles and links around it."""

    def __init__(self, listings: list[Listing], language: str | None, alone: bool) -> None:
        self._language = language
        self._alone = alone
        self._named: dict[str, list[Listing]] = defaultdict(list)
        for listing in listings:
            for key in {fold(listing.title), path_of(listing.source_url or "")} - {""}:
                self._named[key].append(listing)
        self._key = lru_cache(maxsize=None)(lambda text: fold(split_status(text, language).title))

    def owner(self, badge: LexborNode, notice: str) -> Listing | None:
        chain = [badge, *islice(_ancestors(badge), 3 * MAX_CLIMB)]
        if any(box.tag in NO_BADGES or hiding_selector(box.attributes) for box in chain):
            return None
        dated = ""  # the smallest piece around the badge that names a day
        is_row = False
        for box in chain[:MAX_CLIMB]:
            nodes = list(islice(box.traverse(include_text=True), MAX_ROW))
            texts = [text for text in map(_text_of, nodes) if 0 < len(text) <= 3 * SHORT]
            others = [text for text in texts if text != notice]
            groups = self._groups(nodes, others)
            said = " ".join(text for text in others if len(text) <= SHORT)[:300]
            if not dated and any(map(str.isdigit, said)):
                dated = said if scan_text(said, self._language).has_date else ""
            if groups:
                if len(nodes) == MAX_ROW and not self._alone:
                    return None
                return _only(groups, dated, self._language, must_agree=is_row)
            # What has a heading or a date of its own is another event, or another of this one's.
            if any(n.tag in HEADINGS and n.text(strip=True) not in ("", notice) for n in nodes):
                return None
            if others and (box.tag in _ROW_TAGS or _has_twin(box, bool(dated))):
                if not self._alone or scan_text(said, self._language).coverage < 0.7:
                    return None
                is_row = True
        return None

    def _groups(self, nodes: list[LexborNode], texts: list[str]) -> list[list[Listing]]:
        links = (path_of(node.attributes.get("href") or "") for node in nodes if node.tag == "a")
        keys = {*links, *map(self._key, texts)}
        return [self._named[key] for key in keys if key in self._named]


def _only(
    groups: list[list[Listing]], dated: str, language: str | None, *, must_agree: bool
) -> Listing | None:
    """Return the one listing that every title and link names, or whose day and hour are shown."""
    fitting = min(groups, key=len)[:MAX_DATES]
    for group in groups:
        members = set(map(id, group))
        fitting = [listing for listing in fitting if id(listing) in members]
    if len(fitting) > 1 or must_agree:
        days = set(map(int, re.findall(r"(?<![\d:])\d\d?(?![\d:])", dated)))
        fitting = [listing for listing in fitting if listing.local_start.day in days]
    if len(fitting) > 1:
        clocks = clocks_in(dated, language)
        fitting = [x for x in fitting if x.local_start.time().replace(second=0) in clocks]
    return fitting[0] if len(fitting) == 1 else None


def _has_twin(box: LexborNode, is_dated: bool) -> bool:
    """Whether a sibling has the same tag and class. With no class, it must also be dated."""
    kind = box.attributes.get("class")
    siblings = islice(box.parent.iter(), 50) if box.parent and (kind or is_dated) else ()
    return sum(s.tag == box.tag and s.attributes.get("class") == kind for s in siblings) > 1


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    while node.parent is not None and node.parent.tag != "html":
        node = node.parent
        yield node


def _text_of(node: LexborNode) -> str:
    return (node.text_content or "").strip() if node.is_text_node else ""
