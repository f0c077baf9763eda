"""The one event that a page, or the part of it outside its lists, is about."""

from __future__ import annotations

import re
from collections import Counter

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.dom import HEADINGS
from eventcrawl.extract.plain.candidates import Candidate
from eventcrawl.extract.plain.columns import Column, RecipeField, with_text_parts
from eventcrawl.extract.plain.element_columns import element_columns
from eventcrawl.extract.plain.outline import Box, Outline, is_chrome, is_prominent, roles_of
from eventcrawl.extract.plain.rows import MAX_TITLE, RowGroup
from eventcrawl.extract.plain.scanner import SCANNED, SHORT_WORD, DateScanner
from eventcrawl.extract.plain.starts import MAX_LABELS, choose_starts
from eventcrawl.extract.plain.titles import looks_like_title
from eventcrawl.extract.plain.vetoes import FEW_ROWS, Vetoes, first_veto
from eventcrawl.extract.plain.weights import (
    ANCHOR_WEIGHTS,
    COSTS,
    START_WEIGHTS,
    THRESHOLDS,
    weighted_sum,
)
from eventcrawl.parsing.text import fold

MAX_PAGE_ELEMENTS = 4000
BEFORE = 40  # elements before the title where its details may stand
AFTER = 250  # and after it
BADGE_REACH = 80  # elements after the title
ARTICLE_LINES = 4
CARD_DEPTH = 3  # ancestors of a text that may be its link or card
MAX_LIKE_DATES = 3  # more dates in like elements make a list
MAX_SEEDS = 200
CARD_SPAN = 12  # elements from a card's title to its date
NEXT_TO_DATE = 4  # elements

_BEFORE_SITE_NAME = r"^(.{1,300}?)(?: [|–—·-] [^|–—·]{1,60})?$"


def propose_single_event(
    outline: Outline, seeds: list[Box], lists: list[RowGroup], scanner: DateScanner
) -> Candidate | None:
    """Read the event that the page's main heading names, keeping out of the rows of `lists`."""

    def is_free(box: Box) -> bool:
        return not any(group.row_of(box) for group in lists)

    seeds = [seed for seed in seeds if is_free(seed) and not is_chrome(seed)]
    page_title = outline.title
    anchor = _anchor(outline, seeds, scanner) if seeds else None
    if anchor is None or not is_free(anchor):
        return None

    def is_near(box: Box | None) -> bool:
        if box is None or not -BEFORE <= box.order - anchor.order <= AFTER:
            return False
        return is_free(box) and not is_chrome(box) and not any(g.rows_in(box) for g in lists)

    group = RowGroup([outline.boxes[0]])
    everything = element_columns(group, "self", min(anchor.order + AFTER, MAX_PAGE_ELEMENTS))
    columns = with_text_parts([c for c in everything if is_near(c.boxes[0])], scanner)
    columns = [c for c in columns if not _is_teaser(c.boxes[0], anchor, scanner)]
    title = _title(anchor, columns, page_title, scanner)
    if title is None:
        return None

    def nearness(column: Column) -> float:
        box = column.boxes[0] or anchor
        loss = START_WEIGHTS["loss by elements from the title"]
        return 1 / (1 + abs(box.order - anchor.order) * loss)

    def is_the_article(column: Column) -> bool:
        text = column.values[0]
        return text.count("\n") >= ARTICLE_LINES and title.values[0] in text

    pieces = [column for column in columns if not is_the_article(column)]
    starts = choose_starts(group, pieces, scanner, nearness)
    if starts is None or first_veto(EVENT_DATE_VETOES, starts.date, scanner):
        return None
    around = outline.boxes[max(anchor.order - BEFORE, 0) : anchor.order + BADGE_REACH]
    beside = [box for box in around if is_near(box)]
    named = fold(title.values[0]) in fold(page_title)
    confidence = THRESHOLDS[
        "single: confidence if named" if named else "single: confidence otherwise"
    ]
    return Candidate(group, columns, starts, title, confidence, "", beside)


def _is_teaser(box: Box | None, anchor: Box, scanner: DateScanner) -> bool:
    """Whether the box is in a link that says more than a date, and so leads to another event."""
    around = (box, *box.ancestors(CARD_DEPTH)) if box else ()
    links = (a for a in around if a.tag == "a" and not (a.holds(anchor) or anchor.holds(a)))
    shapes = (scanner.shape(link.text) for link in links)
    most = THRESHOLDS["text: coverage of a bare date"]
    return any(shape.has_date and shape.coverage < most for shape in shapes)


def _is_one_of_many(date: Column, scanner: DateScanner) -> bool:
    """Whether the date is only the first of a list that could not be read."""
    box = date.examples[0]
    alike = (b for b in box.outline.boxes if b.path == box.path and b.size < SCANNED)
    said = {other.text for other in alike if other.get("class") == box.get("class")}
    dates = sum(scanner.shape(text).has_date or scanner.is_day(text) for text in said)
    return dates > MAX_LIKE_DATES


def _anchor(outline: Outline, seeds: list[Box], scanner: DateScanner) -> Box | None:
    """Return the element that most looks like the name of the page's one event."""
    scorer = AnchorScorer(outline, seeds, scanner)
    short = (box for box in outline.boxes[:MAX_PAGE_ELEMENTS] if 0 < box.size < MAX_TITLE)
    scored = [(scorer.score(box), box) for box in short if box.own or box.tag in HEADINGS]
    score, anchor = max(scored, key=lambda pair: pair[0], default=(0, None))
    return anchor if score else None


class AnchorScorer:
    """Scores elements as the name of the one event that a page is about."""

    def __init__(self, outline: Outline, seeds: list[Box], scanner: DateScanner) -> None:
        self._scanner = scanner
        self._page_title = fold(outline.title)
        meta = outline.page.tree.css_first('meta[property="og:site_name"]')
        self._site = fold(meta.attributes.get("content") or "") if meta else None
        self._days = [s.order for s in seeds[:MAX_SEEDS] if _gives_a_day(s, scanner)]
        self._headings = Counter(box.path for box in outline.boxes if box.tag in HEADINGS)

    def score(self, box: Box) -> float:
        """Return 0 for an element that cannot be the name."""
        text = " ".join(box.own) if box.own and not is_prominent(box) else box.text
        words = fold(text)
        repeated = len(words) > SHORT_WORD and words in self._page_title
        if not (repeated or is_prominent(box)):
            return 0
        near = [day - box.order for day in self._days if -BEFORE <= day - box.order <= AFTER]
        if not near or self._names_something_else(box, text):
            return 0
        distance = min(map(abs, near))
        carded = any("row" in roles_of(other) for other in (box, *box.ancestors(CARD_DEPTH)))
        features = {
            "h1": box.tag == "h1",
            "prominent": is_prominent(box),
            "opens the page's title": repeated and self._page_title.startswith(words),
            "titles a dated card": carded and distance < CARD_SPAN and is_prominent(box),
        }
        score = weighted_sum(features, ANCHOR_WEIGHTS)
        is_strong = score >= THRESHOLDS["single: least score of the name"]
        if is_strong and (repeated or box.tag in HEADINGS):
            score -= distance * ANCHOR_WEIGHTS["loss by elements from a date"]
            return max(score, ANCHOR_WEIGHTS["floor"])
        # As a last resort, whatever is set as a title right before the date.
        is_next = is_prominent(box) and 0 < min(near) <= NEXT_TO_DATE
        if is_next and self._headings[box.path] < FEW_ROWS:
            loss = distance * ANCHOR_WEIGHTS["last resort's loss by elements"]
            return ANCHOR_WEIGHTS["last resort"] - loss
        return 0

    def _names_something_else(self, box: Box, text: str) -> bool:
        """Whether it names the site, a section, a month or a fact about the event."""
        roles = roles_of(box)
        if is_chrome(box) or (box.tag != "h1" and roles & {"aside", "venue", "category"}):
            return True
        scanner = self._scanner
        if not looks_like_title(text, scanner) or names_a_page(text) or scanner.is_month(text):
            return True
        around = [box, *box.ancestors(2), *box.descendants(2)]
        return any(map(_is_home_link, around)) or "decoration" in roles or fold(text) == self._site


def _gives_a_day(seed: Box, scanner: DateScanner) -> bool:
    said = (scanner.shape(text).has_date or scanner.is_day(text) for text in seed.own[:MAX_LABELS])
    return seed.tag == "time" or any(said)


def _is_home_link(box: Box) -> bool:
    return box.tag == "a" and bool(re.fullmatch(r"(?:https?://[^/]+)?/?", box.get("href") or "#"))


def _title(
    anchor: Box, columns: list[Column], page_title: str, scanner: DateScanner
) -> Column | None:
    """Return the anchor's column; or the page's title, if the anchor only mentions a part of it."""
    whole = Column(RecipeField("head > title"), COSTS["the page's title"], [page_title], [anchor])
    named = whole.matching(_BEFORE_SITE_NAME)
    mention, name = fold(" ".join(anchor.own)), fold(named.values[0])
    if anchor.tag not in HEADINGS and mention and mention in name and mention != name:
        return named

    def rank(column: Column) -> tuple[bool, float]:
        is_all = column.examples[0] is anchor and column.field.without in (None, "*")
        return is_all, column.cost

    own = [c for c in columns if c.examples and _is_or_names(anchor, c.examples[0])]
    own = [column for column in own if looks_like_title(column.values[0], scanner)]
    dateless = [c for c in own if not scanner.shape(c.values[0]).has_date and c.field.line is None]
    return min(dateless or own, key=rank, default=None)


def _is_or_names(heading: Box, box: Box) -> bool:
    """Whether the box is the heading, or the part of it that is the name."""
    others = [child for child in heading.children if child.size and child is not box]
    is_left = box.parent is heading and not heading.own and {o.tag for o in others} == {"small"}
    return box is heading or is_left or (heading.holds(box) and roles_of(box) == {"title"})


EVENT_DATE_VETOES: Vetoes[Column, DateScanner] = {"one date of many": _is_one_of_many}
