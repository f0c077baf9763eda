"""The fields beside the title and the date: links, image, price, venue and the like."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from eventcrawl.extract.plain.columns import Column, Rule, wrappers
from eventcrawl.extract.plain.hints import roles_in, roles_of
from eventcrawl.extract.plain.schedule import Schedule
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.prices import parse_price
from eventcrawl.parsing.words import printed

_IMAGE_ATTRIBUTES = ("data-src", "data-lazy-src", "data-original", "src")
_BACKGROUND = r"""url\(['"]?([^'")]+)"""
_CURRENCY = re.compile(rf"[€$£¥₹₺₴]|\d ?(?:[A-Z]{{3}}|{printed('money')})\b|\b[A-Z]{{3}} ?\d")
_NOT_A_PAGE = re.compile(r"\.(?:ics|jpe?g|png|gif|webp)\b|ical|calendar\.google|share|/maps", re.I)


def choose_details(
    columns: list[Column], title: Column, schedule: Schedule, texts: Texts, page_url: str
) -> dict[str, Rule]:
    """Return the optional fields that the rows have, by name."""
    links = [column.attribute("href") for column in columns if _is_of(column, "a")]
    links = [link for link in links if link.share(lambda href: _is_page(href, page_url)) > 0.7]
    url = _most(links, lambda link: _own_page_score(link, title, page_url))
    others = [link for link in links if not url or link.values != url.values]
    taken = schedule.parts.values()
    free = [c for c in columns if c.filled and not any(map(c.overlaps, [title, *taken]))]
    chosen = {
        "url": url,
        "tickets": _most(others, _ticket_score),
        "image": _most(list(_images(columns)), _image_score),
        "price": _most(free, lambda column: _price_score(column, texts)),
        "venue": _most(free, lambda column: _role_score(column, "venue", 100, texts)),
        "category": _most(free, lambda column: _role_score(column, "category", 60, texts)),
        "description": _most(free, lambda column: _role_score(column, "description", 1500, texts)),
    }
    chosen["end"] = _most(free, lambda column: _end_score(column, schedule, texts))
    rules = {name: column.rule for name, column in chosen.items() if column}
    if title.rule.context == "heading":
        rules |= _card_link(title, rules.pop("url", None))
    return {name: replace(rule, optional=True) for name, rule in rules.items()}


def _most(columns: list[Column], score: Callable[[Column], float]) -> Column | None:
    scored = [(value - c.cost / 100, c) for c in columns if (value := score(c)) > 0]
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def _is_of(column: Column, tag: str) -> bool:
    boxes = [box for box in column.boxes if box]
    return column.is_whole and bool(boxes) and all(box.tag == tag for box in boxes)


def _variety(column: Column) -> float:
    return len(set(column.filled)) / max(len(column.filled), 1)


def _is_page(href: str, page_url: str) -> bool:
    resolves = web_url(href, page_url or "http://page.invalid/")
    return bool(resolves) and not href.startswith("#") and not _NOT_A_PAGE.search(href[-200:])


def is_local(href: str, page_url: str) -> bool:
    def host(url: str) -> str:
        return (urlsplit(url).hostname or "").removeprefix("www.")

    try:
        return host(href) in ("", host(page_url))
    except ValueError:
        return False


def _own_page_score(link: Column, title: Column, page_url: str) -> float:
    pairs = [(a, b) for a, b in zip(link.boxes, title.boxes, strict=True) if a and b]
    on_title = sum(a.holds(b) or b.holds(a) for a, b in pairs) / max(len(pairs), 1)
    local = link.share(lambda href: is_local(href, page_url))
    if len(link.values) == 1:
        return on_title
    if on_title < 0.5 and (_variety(link) < 0.5 or (_ticket_score(link) and local < 0.5)):
        return 0
    if on_title < 0.5 and link.roles & {"venue", "category"}:
        return 0
    return link.fill * (1 + 2 * on_title + local) * (0.5 + _variety(link))


def _ticket_score(link: Column) -> float:
    said = [
        "ticket" in roles_of(box) | roles_in(box.text[:40]) | roles_in(box.get("href")[:40])
        for box in link.examples
    ]
    return link.fill if said and sum(said) > 0.6 * len(said) else 0


def _card_link(title: Column, row_link: Rule | None) -> dict[str, Rule]:
    """The title above a showtime links to the film, and the showtime itself to its tickets."""
    rules = {"tickets": row_link} if row_link else {}
    boxes = title.examples
    if all(box.tag == "a" for box in boxes):
        rules["url"] = replace(title.rule, attribute="href")
    elif all(any(c.tag == "a" and c in wrappers(box) for c in box.children) for box in boxes):
        rules["url"] = Rule(f"{title.rule.selector} > a", "heading", "href")
    return rules


def _images(columns: list[Column]) -> Iterator[Column]:
    for column in columns:
        if _is_of(column, "img"):
            sources = (column.attribute(name) for name in _IMAGE_ATTRIBUTES)
            yield from (source for source in sources if source.filled)
        elif column.is_whole and any("url(" in b.get("style") for b in column.boxes[:3] if b):
            yield column.attribute("style").matching(_BACKGROUND)


def _image_score(image: Column) -> float:
    def is_picture(source: str) -> bool:
        name = source[-80:].rpartition("/")[2]
        drawn = source.startswith("data:") or ".svg" in name
        return not drawn and "decoration" not in roles_in(name)

    if image.share(is_picture) < 0.6 or "decoration" in image.roles or _variety(image) <= 0.34:
        return 0
    return image.fill * (1 + _variety(image))


def _price_score(column: Column, texts: Texts) -> float:
    labelled = "price" in column.roles

    def is_price(text: str) -> bool:
        if len(text) > 160 or not (labelled or len(text) < 25 or _CURRENCY.search(text)):
            return False
        price = parse_price(text, country=texts.context.country)
        if price.is_free:
            return True
        return price.min_price is not None and bool(labelled or _CURRENCY.search(text))

    if not labelled and not column.share(_CURRENCY.search):
        return 0
    share = column.share(is_price)
    length = sum(map(len, column.filled)) / len(column.filled)
    return (share * column.fill + 0.3 * labelled) / (1 + length / 300) if share >= 0.5 else 0


def _end_score(column: Column, schedule: Schedule, texts: Texts) -> float:
    """An end of its own: a time for rows that have one, else a last day."""

    def fits(text: str) -> bool:
        shape = texts.shape(text)
        if schedule.timed > 0.5:
            return shape.has_time and not shape.has_date and shape.coverage == 1
        return shape.has_date and texts.when(text) is not None

    if "end" not in column.roles or any(when and when.ends_at for when in schedule.whens):
        return 0
    return column.fill if column.share(fits) == 1 else 0


def _role_score(column: Column, role: str, longest: int, texts: Texts) -> float:
    def fits(text: str) -> bool:
        one_line = "\n" not in text or role == "description"
        return len(text) <= longest and one_line and not text.endswith(":")

    if role not in column.roles or column.share(fits) < 0.8 or column.share(texts.is_when) > 0.2:
        return 0
    # A bare "Venue" beside the name has the same classes as the name.
    if column.share(lambda text: " " not in text and role in roles_in(text)) > 0.8:
        return 0
    return column.fill + 0.2 * ("title" in column.roles) + 0.1 * column.is_whole
