"""A page, or the part of one outside its list, that is about one event."""

from __future__ import annotations

import re
from collections import Counter

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.plain.columns import Column, Rule
from eventcrawl.extract.plain.elements import element_columns
from eventcrawl.extract.plain.fit import Fit
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.hints import is_prominent, roles_of
from eventcrawl.extract.plain.outline import HEADINGS, Box, Outline
from eventcrawl.extract.plain.parts import with_parts
from eventcrawl.extract.plain.schedule import choose_schedule
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.extract.plain.titles import looks_like_title
from eventcrawl.parsing.text import fold

MAX_PAGE_ELEMENTS = 4000
BEFORE, AFTER = 40, 250  # how many elements from the title its details may stand
BADGE_REACH = 80
NAMED = 0.9  # the confidence in a title that the page's own title repeats

_BEFORE_SITE_NAME = r"^(.{1,300}?)(?: [|–—·-] [^|–—·]{1,60})?$"


def fit_single(outline: Outline, seeds: list[Box], lists: list[Group], texts: Texts) -> Fit | None:
    """Read the event that the page's main heading names, keeping out of the rows of `lists`."""

    def is_free(box: Box) -> bool:
        return not any(group.row_of(box) for group in lists)

    seeds = [seed for seed in seeds if is_free(seed) and not _is_chrome(seed)]
    page_title = outline.title
    anchor = _anchor(outline, seeds, page_title, texts) if seeds else None
    if anchor is None or not is_free(anchor):
        return None

    def is_near(box: Box | None) -> bool:
        if box is None or not -BEFORE <= box.order - anchor.order <= AFTER:
            return False
        return is_free(box) and not _is_chrome(box) and not any(g.rows_in(box) for g in lists)

    group = Group([outline.boxes[0]])
    everything = element_columns(group, "self", min(anchor.order + AFTER, MAX_PAGE_ELEMENTS))
    columns = with_parts([c for c in everything if is_near(c.boxes[0])], texts)
    columns = [c for c in columns if not _is_teaser(c.boxes[0], anchor, texts)]
    title = _title(anchor, columns, page_title, texts)
    if title is None:
        return None

    def nearness(column: Column) -> float:
        box = column.boxes[0] or anchor
        return 1 / (1 + abs(box.order - anchor.order) / 300)

    # What holds the title and several more lines is the whole article.
    pieces = [
        c for c in columns if c.values[0].count("\n") < 4 or title.values[0] not in c.values[0]
    ]
    schedule = choose_schedule(group, pieces, texts, nearness)
    if schedule is None or _is_one_of_many(next(iter(schedule.parts.values())), texts):
        return None
    around = outline.boxes[max(anchor.order - BEFORE, 0) : anchor.order + BADGE_REACH]
    beside = [box for box in around if is_near(box)]
    named = fold(title.values[0]) in fold(page_title)
    return Fit(group, columns, schedule, title, NAMED if named else 0.7, "", beside)


def _is_teaser(box: Box | None, anchor: Box, texts: Texts) -> bool:
    """A link that says more than a date leads to another event."""
    around = (box, *box.ancestors(3)) if box else ()
    links = (a for a in around if a.tag == "a" and not (a.holds(anchor) or anchor.holds(a)))
    return any(texts.shape(a.text).has_date and texts.shape(a.text).coverage < 0.9 for a in links)


def _is_one_of_many(date: Column, texts: Texts) -> bool:
    """The first date of a list that could not be read is not the date of the page."""
    box = date.examples[0]
    alike = (other for other in box.outline.boxes if other.path == box.path and other.size < 100)
    said = {other.text for other in alike if other.get("class") == box.get("class")}
    return sum(texts.shape(text).has_date or texts.is_day(text) for text in said) > 3


def _is_chrome(box: Box) -> bool:
    """An article's own sidebar often holds its date; the site's menu and footer never do."""
    if not box.in_margin:
        return False
    around = [above.region for above in (box, *box.ancestors(30))]
    return "nav" in around or ("footer" in around and not {"article", "main"} & set(around))


def _anchor(outline: Outline, seeds: list[Box], page_title: str, texts: Texts) -> Box | None:
    """Return the element that most looks like the name of the page's one event."""
    named = fold(page_title)
    meta = outline.page.tree.css_first('meta[property="og:site_name"]')
    site = fold(meta.attributes.get("content") or "") if meta else None
    orders = [seed.order for seed in seeds[:200] if _gives_a_day(seed, texts)]

    kinds = Counter(box.path for box in outline.boxes if box.tag in HEADINGS)

    def score(box: Box) -> float:
        text = " ".join(box.own) if box.own and not is_prominent(box) else box.text
        words = fold(text)
        repeated = len(words) > 3 and words in named
        if not (repeated or is_prominent(box)) or _is_chrome(box):
            return 0
        if box.tag != "h1" and roles_of(box) & {"aside", "venue", "category"}:
            return 0
        near = [order - box.order for order in orders if -BEFORE <= order - box.order <= AFTER]
        if not near or not looks_like_title(text, texts) or names_a_page(text):
            return 0
        if texts.is_month(text):
            return 0
        around = [box, *box.ancestors(2), *box.descendants(2)]
        if any(map(_is_home_link, around)) or "decoration" in roles_of(box) or words == site:
            return 0
        carded = any("row" in roles_of(other) for other in (box, *box.ancestors(3)))
        distance = min(map(abs, near))
        strength = 2.0 * (box.tag == "h1") + 1.0 * is_prominent(box)
        strength += 2.0 * (repeated and named.startswith(words))
        strength += 1.5 * (carded and distance < 12 and is_prominent(box))
        if strength >= 2 and (repeated or box.tag in HEADINGS):
            return max(strength - distance / 40, 0.1)
        # As a last resort, whatever is set as a title right before the date.
        is_next = is_prominent(box) and 0 < min(near) <= 4 and kinds[box.path] < 3
        return 0.05 - distance / 1000 if is_next else 0

    short = (box for box in outline.boxes[:MAX_PAGE_ELEMENTS] if 0 < box.size < 200)
    scored = [(score(box), box) for box in short if box.own or box.tag in HEADINGS]
    strength, anchor = max(scored, key=lambda pair: pair[0], default=(0, None))
    return anchor if strength else None


def _gives_a_day(seed: Box, texts: Texts) -> bool:
    said = (texts.shape(text).has_date or texts.is_day(text) for text in seed.own[:20])
    return seed.tag == "time" or any(said)


def _is_home_link(box: Box) -> bool:
    return box.tag == "a" and bool(re.fullmatch(r"(?:https?://[^/]+)?/?", box.get("href") or "#"))


def _title(anchor: Box, columns: list[Column], page_title: str, texts: Texts) -> Column | None:
    """A mere mention of the page's title gives way to the title itself, less the site's name."""
    named = Column(Rule("head > title"), 1, [page_title], [anchor]).matching(_BEFORE_SITE_NAME)
    mention, name = fold(" ".join(anchor.own)), fold(named.values[0])
    if anchor.tag not in HEADINGS and mention and mention in name and mention != name:
        return named

    def rank(column: Column) -> tuple[bool, float]:
        is_all = column.examples[0] is anchor and column.rule.without in (None, "*")
        return is_all, column.cost

    own = [c for c in columns if c.examples and _is_or_names(anchor, c.examples[0])]
    own = [column for column in own if looks_like_title(column.values[0], texts)]
    dateless = [c for c in own if not texts.shape(c.values[0]).has_date and c.rule.line is None]
    return min(dateless or own, key=rank, default=None)


def _is_or_names(heading: Box, box: Box) -> bool:
    others = [child for child in heading.children if child.size and child is not box]
    is_left = box.parent is heading and not heading.own and {o.tag for o in others} == {"small"}
    return box is heading or is_left or (heading.holds(box) and roles_of(box) == {"title"})
