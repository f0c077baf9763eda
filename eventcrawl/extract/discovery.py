"""Where a page leads: its own event feeds, its next page, and its site's name."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Literal
from urllib.parse import quote

from selectolax.lexbor import LexborNode

from eventcrawl.extract.dom import BLOCKS, select_in_page
from eventcrawl.extract.formats import squarespace
from eventcrawl.extract.formats.json_values import as_dict, as_text
from eventcrawl.extract.page import Page
from eventcrawl.extract.sightings import find_sightings
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.links import web_url, with_query
from eventcrawl.parsing.text import clean, decode_entities, fold
from eventcrawl.parsing.words import Phrases, listed
from eventcrawl.recipe.platforms import Platform
from eventcrawl.recipe.templates import fill

MAX_FEEDS = 10

_OPENING = re.compile(r"\s*(?:<\?xml[^<>]*>\s*|<\?xml-stylesheet[^<>]*>\s*|<!--.*?-->\s*)*+", re.S)
_XML_FEED = re.compile(r"<(?:rss|feed|rdf:RDF|!DOCTYPE (?:rss|feed|rdf))\b")
_ROOT = re.compile(r"<([\w:]+)")
_HTML_TAG = re.compile(r"<(?:html|body|div|span|p|a)\b", re.IGNORECASE)
_CALENDAR_NAME = re.compile(r"^(?:X-WR-CALNAME|NAME)[^:\n]{0,50}:([^\r\n]+)", re.MULTILINE)
_FEED_TITLE = re.compile(r"<title[^<>]{0,50}>(?:<!\[CDATA\[)?([^<\]]{1,200})")
_TITLE_BREAK = re.compile(r" [-–—|·:»•]+ ")
_PAGE_NAME = Phrases("page", "name", before="before_name")
_NO_NAME = Phrases("page", "no_name")

_ICAL_LINK = re.compile(
    r"^webcals?:|\.(?:ics|ical)(?:$|[?#])|[/?&=]i(?:cal(?:endar)?|cs)(?:=1|/?$|/?[?&])"
    r"|ai1ec_exporter_controller&.*export_events|[=/]eo-events|mec-ical-feed",
    re.IGNORECASE,
)
_ONE_EVENT = re.compile(
    r"/event/|[?&](?:e|ev|event|post|occurrence)?_?ids?=|[?&]eid=|format=ical|method=ical"
    r"|/\d{3,}(?:\.ics|/ical|/ics)|\d{4}-\d\d-\d\d[^?]*\.ics",
    re.IGNORECASE,
)
_WHOLE_CALENDAR = Phrases("links", "whole_calendar")
_EVENTS = Phrases("links", "events")
_NOT_EVENTS = Phrases("links", "not_events")
_NEXT = Phrases("links", "next", after="after_next")
_READ_ON = Phrases("links", "read_on")
_READ_ON_LAST = Phrases("links", "read_on_last")
_NOT_PAGING = Phrases("links", "not_paging")
_NEXT_CLASS = re.compile(r"(?:^|[\s_-])next(?:$|[\s_-])", re.IGNORECASE)


def kind_of(page: Page) -> Literal["html", "ical", "xml", "json"]:
    """Tell the format by the body, since feeds are served under any content type."""
    if page.is_calendar:
        return "ical"
    head = page.text[:2000].lstrip("\ufeff \t\r\n")
    opening = _OPENING.match(head)
    if opening and _XML_FEED.match(head, opening.end()):
        return "xml"
    root = opening and head.startswith("<?xml") and _ROOT.match(head, opening.end())
    if root and root[1].lower() not in BLOCKS and not _HTML_TAG.search(head):
        return "xml"  # its elements, read as HTML, would give events that are none
    if page.is_json:
        try:
            return "json" if page.data is not None else "html"
        except CrawlError as error:
            if error.cause is not Cause.WRONG_FORMAT:
                raise
    return "html"


def find_feeds(page: Page, platforms: Sequence[Platform]) -> list[str]:
    """Return the feeds that are likely to hold this page's own events, best first."""
    if kind_of(page) != "html":
        return []
    is_one_event = any(select_in_page(page.tree, x.one_event) for x in platforms if x.one_event)
    links = [
        *_platform_feeds(page, platforms, widgets=False),
        *(() if is_one_event else _calendars(page)),
        *embedded_feeds(page, platforms),
        *_event_rss(page),
    ]
    feeds = dict.fromkeys(web_url(link, page.base_url) for link in links)
    return [feed for feed in feeds if feed and feed != page.url][:MAX_FEEDS]


def embedded_feeds(page: Page, platforms: Sequence[Platform]) -> list[str]:
    """Return the feeds that stand for a widget, whose events are not on the page that shows it."""
    links = _platform_feeds(page, platforms, widgets=True)
    return [feed for link in links if (feed := web_url(link, page.base_url))]


def is_calendar_address(url: str) -> bool:
    """Whether an address looks like that of an iCalendar feed."""
    return _ICAL_LINK.search(url[:2000]) is not None


def find_next(page: Page) -> str | None:
    """Return the address of the list's next page."""
    kind = kind_of(page)
    if kind == "html":
        links, base = _next_in_html(page), page.base_url
    else:
        links, base = _next_in_json(page) if kind == "json" else _next_in_xml(page), page.url
    here = page.url.partition("#")[0]
    found = (web_url(link.partition("#")[0], base) for link in links)
    return next((link for link in found if link and link != here), None)


def site_name(page: Page, events: Collection[str] = ()) -> str | None:
    """Return what the site calls itself, or else its host. `events` are the page's titles."""
    kind = kind_of(page)
    if kind == "html":
        name = _declared_name(page, events)
    elif kind == "json":
        name = as_text(as_dict(as_dict(page.data).get("website")).get("siteTitle"))
    else:
        found = (_CALENDAR_NAME if kind == "ical" else _FEED_TITLE).search(page.text[:5000])
        name = found[1].replace("\\", "") if found else None
    return clean(decode_entities(name or ""))[:200] or _host(page.url) or None


def names_a_page(text: str) -> bool:
    """Is this the name of a whole listing, such as "Upcoming events", rather than of an event?"""
    words = fold(text).split()
    while words and words[-1].isdigit():
        words.pop()
    return _PAGE_NAME.matches(" ".join(words))


def _host(url: str) -> str:
    address = re.split("[/?#]", url.partition("//")[2])[0].rpartition("@")[2]
    return re.sub(r":\d*$", "", address).removeprefix("www.")


def _declared_name(page: Page, events: Collection[str]) -> str | None:
    for selector in ('meta[property="og:site_name"]', 'meta[name="application-name"]'):
        if (meta := page.tree.css_first(selector)) and (name := meta.attributes.get("content")):
            return _own_part(name, page.url) or _TITLE_BREAK.split(name)[0]
    element = page.tree.css_first("title")
    title = element.text()[:300] if element else ""
    return _own_part(title, page.url) or (title if _is_a_name(title, events) else None)


def _is_a_name(title: str, events: Collection[str]) -> bool:
    """Whether a page's title is a few words that name neither the listing nor an event in it."""
    words = fold(title)
    if not 0 < len(title.split()) <= 5 or _TITLE_BREAK.search(title) or re.search(r"\d{4}", title):
        return False
    if names_a_page(title) or _NO_NAME.matches(words):
        return False
    named = {fold(event) for event in events}
    return not any(name in words or (len(named) == 1 and name.startswith(words)) for name in named)


def _own_part(title: str, url: str) -> str | None:
    """Return the short part of a title that the host's name echoes, else the last of several."""
    host = fold(_host(url).rpartition(".")[0]).replace(" ", "")
    parts = _TITLE_BREAK.split(clean(title))
    short = [part for part in parts if len(part.split()) <= 6 and not re.search(r"\d{4}", part)]

    def echo(part: str) -> int:
        return sum(len(word) for word in fold(part).split() if len(word) > 2 and word in host)

    best = max(reversed(short), key=echo, default=None)
    return best if best and (echo(best) or (len(parts) > 1 and best == parts[-1])) else None


def _href(element: LexborNode) -> str:
    return (element.attributes.get("href") or "").strip()


def _platform_feeds(page: Page, platforms: Sequence[Platform], *, widgets: bool) -> Iterator[str]:
    for _, sign, found in find_sightings(platforms, page.url, page, feeds=True):
        if sign.widget == widgets and (template := sign.feed):
            values = {
                key: text if template.startswith(f"{{{key}}}") else quote(text, safe="")
                for key, text in ({"address": page.url} | found).items()
            }
            if link := fill(template, values):
                yield with_query(link, sign.query) if sign.query else link


def _calendars(page: Page) -> Iterator[str]:
    declared = map(_href, page.tree.css('link[type="text/calendar"]'))
    yield from (link for link in declared if not _ONE_EVENT.search(link))
    anchors = [anchor for anchor in page.tree.tags("a") if _ICAL_LINK.search(_href(anchor)[:2000])]
    for anchor in anchors:
        link = _href(anchor)
        if link.startswith("data:") or _ONE_EVENT.search(link) or "=webcal" in link:
            continue
        # A link in every row adds that row's event. A calendar says that it is one.
        name = link.partition("?")[0].rstrip("/").rpartition("/")[2].removesuffix(".ics")
        is_named = len(name) < 20 and (_EVENTS.occur_in(fold(name)) or name in ("basic", "feed"))
        if (
            link.lower().startswith("webcal")
            or _WHOLE_CALENDAR.occur_in(fold(anchor.text()[:100]))
            or "export_events" in link
            or (is_named and name != "event" and len(anchors) <= 3)
        ):
            yield link


def _event_rss(page: Page) -> Iterator[str]:
    for link in page.tree.css(
        'link[type="application/rss+xml"], link[type="application/atom+xml"]'
    ):
        path = re.sub(r"^(?:https?:)?//[^/]*", "", _href(link))
        label = (link.attributes.get("title") or "").rpartition("»")[2]
        said = fold(f"{path} {label}")
        if _EVENTS.occur_in(said) and not _NOT_EVENTS.occur_in(said) and "/event/" not in path:
            yield _href(link)


def _next_in_html(page: Page) -> Iterator[str]:
    yield from map(_href, page.tree.css('link[rel~="next" i], a[rel~="next" i]'))
    here = _page_number().search(page.url)
    following = str(int(here[1]) + 1 if here else 2)
    numbered, bare = [], set()
    for anchor in page.tree.tags("a"):
        attributes, link = anchor.attributes, _href(anchor)
        holder = (anchor.parent.attributes.get("class") or "") if anchor.parent else ""
        classes = f"{attributes.get('class') or ''} {holder}"
        if not link or _NOT_PAGING.occur_in(fold(classes)):
            continue
        text = anchor.text()[:100].strip()
        labels = (text, attributes.get("aria-label") or "", attributes.get("title") or "")
        number = _page_number().search(link)
        if _NEXT_CLASS.search(classes) or any(_NEXT.matches(fold(x)) for x in labels):
            # "More" and "weiter" also lead from a row to its own page.
            if number or "?" in link or "pag" in classes or re.search(r"\d{4}[-/]\d\d/?$", link):
                yield link
            elif _NEXT.matches(fold(text)) and not _may_read_on(fold(text)):
                bare.add(link)
        elif number and number[1] == following and text in (following, ">", "›", "»", "→"):
            numbered.append(link)
    yield from numbered
    if len(bare) == 1:
        yield from (link for link in bare if _host(link) in ("", _host(page.url)))


@cache
def _page_number() -> re.Pattern[str]:
    names = "|".join(map(fold, listed("links", "page")))
    return re.compile(rf"(?:{names}|[?&]p)[=/_-]?(\d{{1,4}})\b", re.IGNORECASE)


def _may_read_on(folded: str) -> bool:
    return _READ_ON.occur_in(folded) or _READ_ON_LAST.matches(folded.rpartition(" ")[2])


def _next_in_json(page: Page) -> Iterator[str]:
    reply = page.data if isinstance(page.data, dict) else {}
    holders = [
        reply,
        *(as_dict(reply.get(key)) for key in ("pagination", "links", "_links", "meta")),
    ]
    for holder in holders:
        for key in listed("links", "next_keys"):
            link = as_text(holder.get(key), "href", "url") or ""
            if link.startswith(("http", "/", "?")):
                yield from squarespace.next_pages(reply, link)


def _next_in_xml(page: Page) -> Iterator[str]:
    for tag in re.findall(r"<(?:atom:)?link\b[^<>]*>", page.text[:10_000]):
        if re.search("rel=.next.", tag) and (link := re.search(r"""href=["']([^"']+)""", tag)):
            yield decode_entities(link[1])
