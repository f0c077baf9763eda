"""The choice of the fields beside title and start: links, image, price, status and the like."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from urllib.parse import urlsplit

from eventcrawl.extract.dom import hiding_selector, is_template_badge
from eventcrawl.extract.plain.columns import EXAMPLES, Column, RecipeField, wrappers
from eventcrawl.extract.plain.element_columns import run_after
from eventcrawl.extract.plain.outline import LONG_TEXT, Box, roles_in, roles_of
from eventcrawl.extract.plain.rows import ROW_GLANCE, RowGroup
from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.extract.plain.selectors import near_selectors
from eventcrawl.extract.plain.starts import Starts
from eventcrawl.extract.plain.weights import FIELD_WEIGHTS, THRESHOLDS, share, weighted_sum
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.prices import parse_price
from eventcrawl.parsing.status import read_status
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases, printed

MAX_BADGE = 40  # characters
MAX_NOTICE = 120  # for a badge that markup names as a status
MAX_BADGE_ROWS = 1000
MAX_BADGE_KINDS = 3
MAX_NAMED_FIELDS = {"venue": 100, "category": 60, "description": LONG_TEXT}  # characters
ADDRESS_END = 200  # characters of an address that tell its kind
LINK_OPENING = 40  # characters of a link's text or address that may speak of tickets
MAX_FILE_NAME = 80  # characters
MAX_PRICE = 160  # characters
MAX_BARE_PRICE = 24  # with no currency or label
MAX_BADGE_SEARCH = 600  # elements of one row
HIDER_REACH = 3  # ancestors that may hide a badge
MAX_BADGE_MATCH = 300  # characters in anything that a badge's selector finds
SECTION_REACH = 3  # ancestors of a heading that may be its section

_IMAGE_ATTRIBUTES = ("data-src", "data-lazy-src", "data-original", "src")
_BACKGROUND = r"""url\(['"]?([^'")]+)"""
_CURRENCY = re.compile(rf"[€$£¥₹₺₴]|\d ?(?:[A-Z]{{3}}|{printed('money')})\b|\b[A-Z]{{3}} ?\d")
_NOT_A_PAGE = re.compile(r"\.(?:ics|jpe?g|png|gif|webp)\b|ical|calendar\.google|share|/maps", re.I)
_SECTION_HEADINGS = "h1, h2, h3, h4"
_PAST = Phrases("page", "past")
_YEAR = re.compile(r" \d{4}$")


def choose_optional_fields(
    columns: list[Column], title: Column, starts: Starts, scanner: DateScanner, page_url: str
) -> dict[str, RecipeField]:
    """Return the optional fields that the rows have, by name."""
    links = [column.attribute("href") for column in columns if _is_of(column, "a")]
    least = THRESHOLDS["fields: links to pages"]
    links = [link for link in links if link.share(lambda href: _is_page(href, page_url)) > least]
    url = _best_column(links, lambda link: _own_page_score(link, title, page_url))
    others = [link for link in links if not url or link.values != url.values]
    taken = starts.parts.values()
    free = [c for c in columns if c.filled and not any(map(c.overlaps, [title, *taken]))]
    chosen = {
        "url": url,
        "tickets": _best_column(others, _ticket_score),
        "image": _best_column(list(_images(columns)), _image_score),
        "price": _best_column(free, lambda column: _price_score(column, scanner)),
    }
    for role, longest in MAX_NAMED_FIELDS.items():
        score = partial(_role_score, role=role, longest=longest, scanner=scanner)
        chosen[role] = _best_column(free, score)
    chosen["end"] = _best_column(free, lambda column: _end_score(column, starts, scanner))
    fields = {name: column.field for name, column in chosen.items() if column}
    if title.field.context == "heading":
        fields |= _card_link(title, fields.pop("url", None))
    return {name: replace(field, optional=True) for name, field in fields.items()}


def _best_column(columns: list[Column], score: Callable[[Column], float]) -> Column | None:
    loss = FIELD_WEIGHTS["loss by selector cost"]
    scored = [(value - c.cost * loss, c) for c in columns if (value := score(c)) > 0]
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def _is_of(column: Column, tag: str) -> bool:
    boxes = [box for box in column.boxes if box]
    return column.is_whole and bool(boxes) and all(box.tag == tag for box in boxes)


def _variety(column: Column) -> float:
    return len(set(column.filled)) / max(len(column.filled), 1)


def _is_page(href: str, page_url: str) -> bool:
    resolves = web_url(href, page_url or "http://page.invalid/")
    is_other = href.startswith("#") or _NOT_A_PAGE.search(href[-ADDRESS_END:])
    return bool(resolves) and not is_other


def is_local(href: str, page_url: str) -> bool:
    """Whether a link stays on the page's own host."""

    def host(url: str) -> str:
        return (urlsplit(url).hostname or "").removeprefix("www.")

    try:
        return host(href) in ("", host(page_url))
    except ValueError:
        return False


def _own_page_score(link: Column, title: Column, page_url: str) -> float:
    """Score a column of links as those to the events' own pages."""
    pairs = [(a, b) for a, b in zip(link.boxes, title.boxes, strict=True) if a and b]
    on_title = sum(a.holds(b) or b.holds(a) for a, b in pairs) / max(len(pairs), 1)
    local = link.share(lambda href: is_local(href, page_url))
    if len(link.values) == 1:
        return on_title
    if on_title < THRESHOLDS["fields: links on the title"] and (
        _variety(link) < THRESHOLDS["fields: distinct links"]
        or (_ticket_score(link) and local < THRESHOLDS["fields: ticket links within the site"])
        or link.roles & {"venue", "category"}
    ):
        return 0
    features = {"link on the title": on_title, "link within the site": local}
    variety = FIELD_WEIGHTS["link that never varies"] + _variety(link)
    return link.fill * (1 + weighted_sum(features, FIELD_WEIGHTS)) * variety


def _ticket_score(link: Column) -> float:
    def speaks_of_tickets(box: Box) -> bool:
        said = roles_in(box.text[:LINK_OPENING]) | roles_in(box.get("href")[:LINK_OPENING])
        return "ticket" in said | roles_of(box)

    least = THRESHOLDS["fields: links that speak of tickets"]
    return link.fill if share(map(speaks_of_tickets, link.examples)) > least else 0


def _card_link(title: Column, row_link: RecipeField | None) -> dict[str, RecipeField]:
    """Return the links of a showtime: the title's leads to the film, and its own to tickets."""
    fields = {"tickets": row_link} if row_link else {}
    boxes = title.examples
    if all(box.tag == "a" for box in boxes):
        fields["url"] = replace(title.field, attribute="href")
    elif all(any(c.tag == "a" and c in wrappers(box) for c in box.children) for box in boxes):
        fields["url"] = RecipeField(f"{title.field.selector} > a", "heading", "href")
    return fields


def _images(columns: list[Column]) -> Iterator[Column]:
    for column in columns:
        if _is_of(column, "img"):
            sources = (column.attribute(name) for name in _IMAGE_ATTRIBUTES)
            yield from (source for source in sources if source.filled)
        elif column.is_whole and any(
            "url(" in b.get("style") for b in column.boxes[:EXAMPLES] if b
        ):
            yield column.attribute("style").matching(_BACKGROUND)


def _image_score(image: Column) -> float:
    def is_picture(source: str) -> bool:
        name = source[-MAX_FILE_NAME:].rpartition("/")[2]
        drawn = source.startswith("data:") or ".svg" in name
        return not drawn and "decoration" not in roles_in(name)

    if (
        image.share(is_picture) < THRESHOLDS["fields: images that are pictures"]
        or "decoration" in image.roles
        or _variety(image) <= THRESHOLDS["fields: distinct images"]
    ):
        return 0
    return image.fill * (1 + _variety(image))


def _price_score(column: Column, scanner: DateScanner) -> float:
    labelled = "price" in column.roles

    def is_price(text: str) -> bool:
        longest = MAX_PRICE if labelled or _CURRENCY.search(text) else MAX_BARE_PRICE
        if len(text) > longest:
            return False
        price = parse_price(text, country=scanner.context.country)
        if price.is_free:
            return True
        return price.min_price is not None and bool(labelled or _CURRENCY.search(text))

    if not labelled and not column.share(_CURRENCY.search):
        return 0
    prices = column.share(is_price)
    length = sum(map(len, column.filled)) / len(column.filled)
    if prices < THRESHOLDS["fields: values that are prices"]:
        return 0
    score = prices * column.fill + FIELD_WEIGHTS["named as a price"] * labelled
    return score / (1 + length * FIELD_WEIGHTS["loss by a price's length"])


def _end_score(column: Column, starts: Starts, scanner: DateScanner) -> float:
    """Score a column as the events' ends: a time for rows that have one, else a last day."""

    def suits(text: str) -> bool:
        shape = scanner.shape(text)
        if starts.timed > THRESHOLDS["starts: timed rows of a timed list"]:
            return shape.has_time and not shape.has_date and shape.coverage == 1
        return shape.has_date and scanner.when(text) is not None

    if "end" not in column.roles or any(when and when.ends_at for when in starts.whens):
        return 0
    return column.fill if column.share(suits) == 1 else 0


def _role_score(column: Column, role: str, longest: int, scanner: DateScanner) -> float:
    """Score a column as the field that markup names with this role."""

    def suits(text: str) -> bool:
        one_line = "\n" not in text or role == "description"
        return len(text) <= longest and one_line and not text.endswith(":")

    if (
        role not in column.roles
        or column.share(suits) < THRESHOLDS["fields: values of a fitting length"]
        or column.share(scanner.is_when) > THRESHOLDS["fields: most values that are dates"]
    ):
        return 0
    # A bare "Venue" beside the name has the same classes as the name.
    labels = column.share(lambda text: " " not in text and role in roles_in(text))
    if labels > THRESHOLDS["fields: values that are only the label"]:
        return 0
    features = {"named as a name": "title" in column.roles, "whole element": column.is_whole}
    return column.fill + weighted_sum(features, FIELD_WEIGHTS)


def choose_status(
    group: RowGroup, title: Column, language: str | None, *, flat: bool, only: list[Box] | None
) -> RecipeField | None:
    """Return a field for the shown "cancelled", "postponed" and "sold out" badges, if any.

    It searches every row; with `flat`, what follows each row; with `only`, just those boxes.
    """

    @cache
    def is_status(text: str) -> bool:
        marked = read_status(text, language)
        return marked.sold_out or marked.status not in (None, "scheduled")

    titles = set(group.rows[0].outline.select(title.field.selector or "html"))
    shown, hidden = [], []
    for row in group.rows[:MAX_BADGE_ROWS]:
        for box in _badge_places(row, group, flat) if only is None else only:
            if box.own and box.size <= MAX_NOTICE and is_status(box.text) and _is_badge(box):
                if _hider(box, row):
                    hidden.append((row, box))
                elif not any(above in titles for above in (box, *box.ancestors(2))):
                    shown.append((row, box))
    if is_template_badge(len({row for row, _ in shown}), len(group.rows)):
        everywhere = Counter(box.text for _, box in shown)
        hidden += [pair for pair in shown if everywhere[pair[1].text] >= len(group.rows)]
        shown = [pair for pair in shown if everywhere[pair[1].text] < len(group.rows)]
    barred = titles
    if only is not None:
        # The rest of the page has the badges of other events.
        barred = barred | set(group.rows[0].outline.boxes) - set(only)
    selectors: list[str] = []
    covered: set[Box] = set()
    for _, box in shown:
        if box not in covered and len(selectors) < MAX_BADGE_KINDS:
            covered.add(box)
            if selector := _badge_selector(box, hidden, group, barred):
                selectors.append(selector)
                covered.update(box.outline.select(selector))
    if not selectors:
        return None
    # A longer note in the same place tells a story, such as the date that this one replaces.
    longest = max(MAX_BADGE, *(box.size for _, box in shown))
    regex = f"^.{{1,{longest}}}$" if any(box.size > longest for box in covered) else None
    context = "following" if flat else "self"
    return RecipeField(", ".join(selectors), context, regex=regex, all=True, optional=True)


def _badge_places(row: Box, group: RowGroup, flat: bool) -> Iterator[Box]:
    for top in run_after(row, group) if flat else [row]:
        yield from [top] * flat
        yield from top.descendants(ROW_GLANCE if flat else MAX_BADGE_SEARCH)


def _is_badge(box: Box) -> bool:
    return box.size <= MAX_BADGE or "status" in roles_of(box)


def _hider(box: Box, row: Box) -> str | None:
    """Return a selector for what hides the box within its row, if anything does."""
    for inner in (box, *box.ancestors(HIDER_REACH)):
        if inner is row:
            break
        if selector := hiding_selector(inner.attributes):
            return selector
    return None


def _badge_selector(
    box: Box, hidden: list[tuple[Box, Box]], group: RowGroup, barred: set[Box]
) -> str | None:
    """Return the cheapest selector that takes in nothing hidden, barred or long."""
    hiders = sorted({hider for row, badge in hidden if (hider := _hider(badge, row))})
    unless = "".join(f":not({hider}):not({hider} *)" for hider in hiders[:2])
    unwanted = {badge for _, badge in hidden} | barred
    for _, selector in sorted(near_selectors(box)):
        for written in dict.fromkeys((selector, selector + unless)):
            found = box.outline.select(written)
            inside = [match for match in found if group.row_of(match) or not group.row_of(box)]
            if box in found and not any(m in unwanted or m.size > MAX_BADGE_MATCH for m in inside):
                return written
    return None


def past_section(group: RowGroup) -> tuple[str, str] | None:
    """Find a heading such as "Past events", under which bare dates would read as next year's.

    Return a selector for the headings over the rows, and a pattern for that heading's text.
    """
    outline = group.rows[0].outline
    for heading in outline.select(_SECTION_HEADINGS):
        if not _PAST.matches(_YEAR.sub("", fold(heading.text))) or group.row_of(heading):
            continue
        # It holds until the next heading of its own rank or above, and only within its block.
        selector = ", ".join(f"h{rank}" for rank in range(1, int(heading.tag[1]) + 1))
        peers = outline.select(selector)
        if any(map(group.row_of, peers)):
            kind = heading.get("class").split()[:1]
            if not (kind and kind[0].replace("-", "_").isidentifier()):
                continue
            selector = f"{heading.tag}.{kind[0]}"
            peers = outline.select(selector)
        orders = [peer.order for peer in peers]
        below = [r for r in group.rows if bisect_right(orders, r.order) - 1 == peers.index(heading)]
        if below and heading.in_margin == below[0].in_margin:
            block = any(box.holds(below[0]) for box in heading.ancestors(SECTION_REACH))
            if block and not any(map(group.row_of, peers)):
                return selector, f"^{re.escape(heading.text)}$"
    return None
