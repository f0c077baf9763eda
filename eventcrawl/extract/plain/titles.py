"""The choice of the column that holds the rows' titles."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from statistics import fmean

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.dom import HEADINGS
from eventcrawl.extract.plain.columns import (
    EXAMPLES,
    MAX_INNER,
    Column,
    completed,
    trimmed_title,
    wrappers,
)
from eventcrawl.extract.plain.element_columns import boxes_above, heading_columns
from eventcrawl.extract.plain.optional_fields import is_local
from eventcrawl.extract.plain.outline import NOT_TITLE, Box, is_prominent, roles_of
from eventcrawl.extract.plain.rows import MAX_TITLE, ROW_GLANCE, RowGroup
from eventcrawl.extract.plain.scanner import DateScanner, is_label
from eventcrawl.extract.plain.starts import Starts
from eventcrawl.extract.plain.weights import (
    THRESHOLDS,
    TITLE_FACTORS,
    TITLE_WEIGHTS,
    Features,
    weighted_sum,
)
from eventcrawl.parsing.status import split_status
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import printed

Scored = list[tuple[float, Column]]

MAX_ECHOED_ROWS = 6
SENTENCE = 40  # characters; a shorter text may end in a dot and be a title
TITLE_REACH = 80  # elements before a row
MAX_HEADING_EXAMPLES = 5
MAX_ADDRESS = 300  # characters
MAX_CLUES = 12  # of one row
MAX_STATUS = 25  # characters
MAX_VENUE_BLOCK = 150  # characters

_WORD = re.compile(r"[^\W\d_]{2}")
_NOT_A_TITLE = re.compile(rf"https?://|www\.|\W*\d[\d.,\s–-]*(?:[€$£]|{printed('money')}\b|min)")
_BROKEN_LINE = re.compile(r"(?<![+&/,:–-])\n(?![+&/])")


class TitleScorer:
    """Scores columns as the titles of one group's rows."""

    def __init__(
        self, group: RowGroup, columns: list[Column], starts: Starts, scanner: DateScanner
    ) -> None:
        self.group, self.columns, self.starts, self.scanner = group, columns, starts, scanner
        self._clues = [_clues(row) for row in group.sample]

    @cached_property
    def above(self) -> list[Column]:
        return _titles_above(self.group, self.scanner)

    def ranked(self, columns: Iterable[Column]) -> Scored:
        """Return the columns that score above 0, best first."""
        scored = ((self.score(column), column) for column in columns)
        return sorted((pair for pair in scored if pair[0] > 0), key=lambda pair: -pair[0])

    def score(self, column: Column) -> float:
        """Return the weighted sum of the features, times the share of values that may be titles."""
        if not column.filled or fmean(map(len, column.filled)) > MAX_TITLE:
            return 0
        usable = column.share(lambda text: looks_like_title(text, self.scanner))
        if usable < THRESHOLDS["title: values that may be titles"]:
            return 0
        score = weighted_sum(self.features(column), TITLE_WEIGHTS) * usable
        if _is_off_by_one(column):
            score *= TITLE_FACTORS["paired with the wrong row"]
        return score

    def features(self, column: Column) -> Features:
        """Return the column's value for each entry of TITLE_WEIGHTS that applies to it."""
        markup = _markup_features(column)
        is_marked = (
            weighted_sum(markup, TITLE_WEIGHTS) >= THRESHOLDS["title: score of clear markup"]
        )
        return {
            **markup,
            "base": 1,
            **_variety_features(column, is_marked),
            **self._text_features(column, is_marked),
            **self._place_features(column),
        }

    def _text_features(self, column: Column, is_marked: bool) -> Features:
        pairs = [pair for pair in zip(column.values, self._clues, strict=True) if pair[0]]
        lines = "several lines, marked" if is_marked else "several lines"
        return {
            "echoed by a link or an image": fmean(_echo(*pair) for pair in pairs[:MAX_ECHOED_ROWS]),
            lines: column.share(_BROKEN_LINE.search),
            "excess length": fmean(map(_excess_length, column.filled)),
            "sentence": column.share(lambda t: t.endswith((".", "…")) and len(t) > SENTENCE),
            "only a status": column.share(lambda text: is_only_status(text, self.scanner)),
        }

    def _place_features(self, column: Column) -> Features:
        field = column.field
        features: Features = {
            "selector cost": column.cost,
            "after the row": field.context == "following",
            "elsewhere outside the row": field.context not in ("self", "following"),
            "cut by a pattern": bool(field.regex),
            "overlaps the date": any(map(column.overlaps, self.starts.parts.values())),
            "one act of a bill": any(map(_is_one_act_of_a_bill, column.examples)),
            "lines above it": (field.line or 1) - 1,
        }
        if field.context == "self" and len(column.examples) == len(column.filled):
            filled = zip(self.group.sample, column.values, strict=True)
            places = zip(column.examples, (row for row, value in filled if value), strict=True)
            features["late in the row"] = fmean(
                (box.order - row.order) / (row.last - row.order + 1) for box, row in places
            )
        return features


def choose_title(
    group: RowGroup, columns: list[Column], starts: Starts, scanner: DateScanner
) -> tuple[Column, float] | None:
    """Return the likeliest column and the confidence in it, from 0 to 1; None if none will do."""
    scorer = TitleScorer(group, columns, starts, scanner)
    scores: Scored = []
    for propose in TITLE_PROPOSERS:
        scores += propose(scorer, scores)
    if not scores:
        return None
    power = TITLE_FACTORS["power of the fill"]
    score, best = max(scores, key=lambda pair: pair[0] * pair[1].fill ** power)
    rivalling = THRESHOLDS["title: part of the best score that may fill its gaps"] * score
    best = completed(best, (column for other, column in scores if other > rivalling))
    if score < THRESHOLDS["title: least score"] or best.fill < THRESHOLDS["title: least fill"]:
        return None
    return trimmed_title(best), min(score / THRESHOLDS["title: sure score"], 1)


def _in_the_rows(scorer: TitleScorer, found: Scored) -> Scored:
    return scorer.ranked(scorer.columns)


def _in_headings_above(scorer: TitleScorer, found: Scored) -> Scored:
    """Offer the headings of cards of showtimes, unless the rows have good titles of their own."""
    if found:
        score, best = found[0]
        enough = THRESHOLDS["title: score that ends the search"]
        if _is_headed(best):
            enough = THRESHOLDS["title: score of a heading that ends the search"]
        if score >= enough:
            return []
    return scorer.ranked(column for column in scorer.above if len(set(column.examples)) > 1)


def _in_the_pages_heading(scorer: TitleScorer, found: Scored) -> Scored:
    if _has_a_title(found):
        return []
    lone = (column for column in scorer.above if _names_the_production(column, scorer.starts))
    most = THRESHOLDS["title: most score of the page's heading"]
    return [(min(score, most), column) for score, column in scorer.ranked(lone)]


def _in_captions(scorer: TitleScorer, found: Scored) -> Scored:
    if _has_a_title(found):
        return []
    most = THRESHOLDS["title: least score"]
    return [(min(score, most), c) for score, c in scorer.ranked(_captions(scorer.columns))]


def _has_a_title(found: Scored) -> bool:
    return any(score >= THRESHOLDS["title: least score"] for score, _ in found)


def looks_like_title(text: str, scanner: DateScanner) -> bool:
    """Whether the text has words, and is no date, label, address or price."""
    if len(text) > MAX_TITLE or not _WORD.search(text) or _NOT_A_TITLE.match(text):
        return False
    return not text.endswith(":") and not scanner.is_when(text) and not is_label(text)


def _is_headed(column: Column) -> bool:
    """Whether the values are headings, and most differ."""
    varied = 2 * len(set(column.filled)) > len(column.values)
    return varied and all(box.tag in HEADINGS for box in column.examples)


def _captions(columns: list[Column]) -> list[Column]:
    """Return the `alt` and `title` attributes that differ from row to row, as a poster's do."""
    whole = [column for column in columns if column.field.context == "self" and column.is_whole]
    captions = (column.attribute(name) for name in ("alt", "title") for column in whole)
    least = THRESHOLDS["title: distinct captions"]
    return [column for column in captions if len(set(column.filled)) > least * len(column.values)]


def _titles_above(group: RowGroup, scanner: DateScanner) -> list[Column]:
    """Return the columns of prominent texts that stand above the rows."""
    examples = [
        box
        for box in dict.fromkeys([*boxes_above(group, TITLE_REACH), *_page_headings(group)])
        if (is_prominent(box) or box.tag in ("a", "b", "strong", "th", "dt"))
        and box.text
        and not group.rows_in(box)
        and looks_like_title(box.text, scanner)
    ]
    examples.sort(key=lambda box: not is_prominent(box))
    columns = heading_columns(group, examples[:MAX_HEADING_EXAMPLES])
    return [
        column
        for column in columns
        if not any(map(group.row_of, column.examples)) and not column.share(names_a_page)
    ]


def _page_headings(group: RowGroup) -> list[Box]:
    first = group.rows[0]
    return [box for box in first.outline.select("h1")[:2] if box.order < first.order]


def _names_the_production(column: Column, starts: Starts) -> bool:
    """Whether the column is the one heading of a production's page, above its performances."""
    heading, date = column.examples[0], starts.date
    least = THRESHOLDS["title: timed rows under the page's heading"]
    if len(set(column.examples)) > 1 or starts.timed < least:
        return False
    if date.field.context == "heading" and len(set(date.examples)) == 1:
        return False
    return heading.tag == "h1" or fold(heading.outline.title).startswith(fold(heading.text) or "?")


def _clues(row: Box) -> list[set[str]]:
    """Return the words of the row's addresses and image captions, which tend to be its title."""
    clues = list(row.stressed)
    for box in [row, *row.descendants(ROW_GLANCE)]:
        if box.tag == "a":
            clues += box.get("href")[:MAX_ADDRESS].partition("?")[0].rstrip("/").split("/")[-2:]
        elif box.tag == "img":
            clues.append(box.get("alt")[:MAX_TITLE])
    return [words for clue in dict.fromkeys(clues[:MAX_CLUES]) if (words := _words(clue))]


def _words(text: str) -> set[str]:
    return {word for word in fold(text).split() if not word.isdigit()}


def _echo(text: str, clues: list[set[str]]) -> float:
    """Return the largest share of words that the text has in common with a clue."""
    words = _words(text)
    return max((len(words & clue) / len(words | clue) for clue in clues), default=0.0)


def _excess_length(text: str) -> float:
    """Return 0 for a title of common length, rising with every further character to a cap."""
    excess = max(len(text) - THRESHOLDS["title: common length"], 0)
    return min(excess, THRESHOLDS["title: most excess length"])


def _is_off_by_one(column: Column) -> bool:
    """Whether a column beside the rows misses the first or the last, as a wrong pairing does."""
    if column.field.context == "self":
        return False
    first, last = column.boxes[0], column.boxes[-1]
    differ = bool(first and last and first.tag != last.tag)
    return differ or not column.values[0] or not column.values[-1]


def _is_one_act_of_a_bill(box: Box) -> bool:
    """Whether the box is the first of several like links that together make a title."""
    after = box.sibling(1)
    if box.tag != "a" or after is None or after.tag != "a" or not after.size:
        return False
    return bool(box.parent and is_prominent(box.parent)) and after.get("class") == box.get("class")


def is_only_status(text: str, scanner: DateScanner) -> bool:
    if len(text) > MAX_STATUS:
        return False
    marked = split_status(f"{text}: Xy", scanner.context.language)
    return marked.title == "Xy"


def _markup_features(column: Column) -> Features:
    """Return what the tags and class names say for or against the column."""
    roles, boxes = column.roles, column.examples[:EXAMPLES]
    if not boxes:
        return {}
    features: Features = {}
    tags = {same.tag for box in boxes for same in wrappers(box)}
    if tags & HEADINGS:
        features = {"heading": 1, "rank of the heading": min(int(t[1]) for t in tags & HEADINGS)}
    elif any(above.tag in HEADINGS for above in boxes[0].ancestors(2)):
        features = {"part of a heading": 1}
    is_heading = bool(features)
    if named := _naming_feature(roles, is_heading):
        features[named] = 1
    around = boxes[0].parent
    if around and "venue" in roles_of(around) and around.size < MAX_VENUE_BLOCK:
        features["in a venue's block"] = 1
    if not is_heading:
        features["bold"] = bool(tags & {"b", "strong", "summary"}) or "bold" in roles
        features["large"] = "large" in roles
    links = [same for same in wrappers(boxes[0]) if same.tag == "a" and not column.field.line]
    if links:
        local = is_local(links[0].get("href"), links[0].outline.page.url)
        features["link within the site" if local else "link to another site"] = 1

    if column.is_whole:
        features["holds other facts"] = any(map(_holds_other_facts, column.examples))
    elif column.field.without == "*":
        has_better = any(map(is_prominent, boxes[0].descendants(MAX_INNER)))
        features["own text beside a title" if has_better else "own text"] = 1
    elif (column.field.line or 1) > 1 and weighted_sum(features, TITLE_WEIGHTS) > 0:
        return {}  # an element's markup vouches for its first line only
    return features


def _naming_feature(roles: frozenset[str], is_heading: bool) -> str | None:
    others = roles & NOT_TITLE
    if "title" in roles and others == {"description"}:
        return "named as a title and a description"
    if "title" in roles and others == {"category"}:
        return "named as a title and a category"
    if others:
        return "named as another field"
    if roles & {"title", "event"}:
        return "heading named as a title" if is_heading else "named as a title"
    return None


def _holds_other_facts(box: Box) -> bool:
    inner = (part for part in box.descendants(MAX_INNER) if 0 < part.size < box.size)
    return any(part.tag in (*HEADINGS, "small") or roles_of(part) & NOT_TITLE for part in inner)


def _variety_features(column: Column, is_marked: bool) -> Features:
    """Return how the values differ from row to row. A weekly quiz has one name, clearly marked."""
    count, distinct = len(column.filled), len(set(column.filled))
    if column.field.context == "heading":
        count = len(set(column.examples))
    if count == 1:
        return {"only one value": 1}
    if distinct == 1:
        return {"all alike, marked" if is_marked else "all alike": 1}
    variety = (distinct - 1) / (count - 1) / THRESHOLDS["title: full variety"]
    return {"several values": 1, "variety": min(variety, 1)}


# Each is given what those before it found.
TITLE_PROPOSERS = (_in_the_rows, _in_headings_above, _in_the_pages_heading, _in_captions)
