"""Which column is the title."""

from __future__ import annotations

import re
from statistics import fmean

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.plain.columns import Column, completed, wrappers
from eventcrawl.extract.plain.cuts import trimmed_title
from eventcrawl.extract.plain.details import is_local
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.headings import boxes_above, heading_columns
from eventcrawl.extract.plain.hints import (
    NOT_TITLE,
    is_label,
    is_prominent,
    roles_of,
)
from eventcrawl.extract.plain.outline import HEADINGS, Box
from eventcrawl.extract.plain.schedule import Schedule
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.parsing.status import split_status
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import printed

MAX_TITLE = 200
LEAST_SCORE = 1.6
SURE_SCORE = 5.0

_WORD = re.compile(r"[^\W\d_]{2}")
_NOT_A_TITLE = re.compile(rf"https?://|www\.|\W*\d[\d.,\s–-]*(?:[€$£]|{printed('money')}\b|min)")
_BROKEN_LINE = re.compile(r"(?<![+&/,:–-])\n(?![+&/])")
_CONTEXT_COSTS = {"self": 0.0, "following": 0.5}


def choose_title(
    group: Group, columns: list[Column], schedule: Schedule, texts: Texts
) -> tuple[Column, float] | None:
    """Return the likeliest column with its score, or None if none reads like titles."""
    clues = [_clues(row) for row in group.sample]

    def ranked(candidates: list[Column]) -> list[tuple[float, Column]]:
        scored = ((_score(column, group, clues, schedule, texts), column) for column in candidates)
        return sorted((pair for pair in scored if pair[0] > 0), key=lambda pair: -pair[0])

    scores = ranked(columns)
    if not scores or scores[0][0] < (0.7 if _is_headed(scores[0][1]) else 0.85) * SURE_SCORE:
        above = _titles_above(group, texts)
        scores += ranked([column for column in above if len(set(column.examples)) > 1])
        if all(score < LEAST_SCORE for score, _ in scores):
            lone = ranked([column for column in above if _names_the_production(column, schedule)])
            scores += [(min(score, SURE_SCORE * 0.7), column) for score, column in lone]
    if all(score < LEAST_SCORE for score, _ in scores):
        scores += [
            (min(score, LEAST_SCORE), column) for score, column in ranked(_captions(columns))
        ]
    if not scores:
        return None
    score, best = max(scores, key=lambda pair: pair[0] * pair[1].fill ** 0.7)
    best = completed(best, (column for other, column in scores if other > 0.6 * score))
    return (trimmed_title(best), score) if score >= LEAST_SCORE and best.fill >= 0.4 else None


def looks_like_title(text: str, texts: Texts) -> bool:
    if len(text) > MAX_TITLE or not _WORD.search(text) or _NOT_A_TITLE.match(text):
        return False
    return not text.endswith(":") and not texts.is_when(text) and not is_label(text)


def _is_headed(column: Column) -> bool:
    """Rows with varied headings of their own need no title from above."""
    varied = 2 * len(set(column.filled)) > len(column.values)
    return varied and all(box.tag in HEADINGS for box in column.examples)


def _captions(columns: list[Column]) -> list[Column]:
    """A card that is only a poster and a date has its title in the `alt` or `title`."""
    whole = [column for column in columns if column.rule.context == "self" and column.is_whole]
    captions = (column.attribute(name) for name in ("alt", "title") for column in whole)
    return [column for column in captions if len(set(column.filled)) > 0.6 * len(column.values)]


def _titles_above(group: Group, texts: Texts) -> list[Column]:
    examples = [
        box
        for box in dict.fromkeys([*boxes_above(group, 80), *_page_headings(group)])
        if (is_prominent(box) or box.tag in ("a", "b", "strong", "th", "dt"))
        and box.text
        and not group.rows_in(box)
        and looks_like_title(box.text, texts)
    ]
    examples.sort(key=lambda box: not is_prominent(box))
    columns = heading_columns(group, examples[:5])
    return [
        column
        for column in columns
        if not any(map(group.row_of, column.examples)) and not column.share(names_a_page)
    ]


def _page_headings(group: Group) -> list[Box]:
    first = group.rows[0]
    return [box for box in first.outline.select("h1")[:2] if box.order < first.order]


def _names_the_production(column: Column, schedule: Schedule) -> bool:
    """One heading is every row's title only on a production's own page, above its performances."""
    heading, date = column.examples[0], next(iter(schedule.parts.values()))
    if len(set(column.examples)) > 1 or schedule.timed < 0.8:
        return False
    if date.rule.context == "heading" and len(set(date.examples)) == 1:
        return False
    return heading.tag == "h1" or fold(heading.outline.title).startswith(fold(heading.text) or "?")


def _clues(row: Box) -> list[set[str]]:
    """Return the words of the row's addresses and image captions, which tend to be its title."""
    clues = list(row.stressed)
    for box in [row, *row.descendants(60)]:
        if box.tag == "a":
            clues += box.get("href")[:300].partition("?")[0].rstrip("/").split("/")[-2:]
        elif box.tag == "img":
            clues.append(box.get("alt")[:MAX_TITLE])
    return [words for clue in dict.fromkeys(clues[:12]) if (words := _words(clue))]


def _words(text: str) -> set[str]:
    return {word for word in fold(text).split() if not word.isdigit()}


def _echo(text: str, clues: list[set[str]]) -> float:
    words = _words(text)
    return max((len(words & clue) / len(words | clue) for clue in clues), default=0.0)


def _score(
    column: Column, group: Group, clues: list[list[set[str]]], schedule: Schedule, texts: Texts
) -> float:
    if not column.filled or fmean(map(len, column.filled)) > MAX_TITLE:
        return 0
    usable = column.share(lambda text: looks_like_title(text, texts))
    if usable < 0.5:
        return 0
    markup = _markup_score(column)
    score = 1 + markup + _variety_score(column, markup) - column.cost / 25
    score -= _CONTEXT_COSTS.get(column.rule.context, 0.6)
    pairs = [(text, clue) for text, clue in zip(column.values, clues, strict=True) if text]
    score += 2.5 * fmean(_echo(text, clue) for text, clue in pairs[:6])
    score -= (0.4 if markup >= 2 else 1.5) * column.share(_BROKEN_LINE.search)
    score -= fmean(min(max(len(text) - 50, 0) / 40, 1.5) for text in column.filled)
    score -= 0.3 * bool(column.rule.regex)
    score -= 0.7 * column.share(lambda text: text.endswith((".", "…")) and len(text) > 40)
    score -= 3 * column.share(lambda text: _is_only_status(text, texts))
    score -= 2.5 * any(map(column.overlaps, schedule.parts.values()))
    score -= 2.5 * any(map(_is_one_act_of_a_bill, column.examples))
    score -= 0.3 * ((column.rule.line or 1) - 1)
    if column.rule.context == "self" and len(column.examples) == len(column.filled):
        rows = [row for row, value in zip(group.sample, column.values, strict=True) if value]
        places = zip(column.examples, rows, strict=True)
        score -= 0.8 * fmean((b.order - r.order) / (r.last - r.order + 1) for b, r in places)
    return score * usable * (0.6 if _is_off_by_one(column) else 1)


def _is_off_by_one(column: Column) -> bool:
    """Where dates and titles alternate, the wrong pairing leaves out the first or the last."""
    if column.rule.context == "self":
        return False
    first, last = column.boxes[0], column.boxes[-1]
    differ = bool(first and last and first.tag != last.tag)
    return differ or not column.values[0] or not column.values[-1]


def _is_one_act_of_a_bill(box: Box) -> bool:
    """A title made of a link for each band is all of the links."""
    after = box.sibling(1)
    if box.tag != "a" or after is None or after.tag != "a" or not after.size:
        return False
    return bool(box.parent and is_prominent(box.parent)) and after.get("class") == box.get("class")


def _is_only_status(text: str, texts: Texts) -> bool:
    if len(text) > 25:
        return False
    marked = split_status(f"{text}: Xy", texts.context.language)
    return marked.title == "Xy"


def _markup_score(column: Column) -> float:
    roles, boxes = column.roles, column.examples[:3]
    if not boxes:
        return 0
    tags = {same.tag for box in boxes for same in wrappers(box)}
    rank = min((int(tag[1]) for tag in tags & HEADINGS), default=0)
    if not rank and any(above.tag in HEADINGS for above in boxes[0].ancestors(2)):
        rank = 9
    score = 2.5 - 0.15 * rank if rank else 0.0
    if "title" in roles and roles & NOT_TITLE == {"description"}:
        score += 0.8
    elif roles & NOT_TITLE:
        score -= 1.0 if "title" in roles and roles & NOT_TITLE == {"category"} else 2.0
    elif roles & {"title", "event"}:
        score += 1.0 if rank else 1.8
    if any("venue" in roles_of(above) and above.size < 150 for above in boxes[0].ancestors(1)):
        score -= 0.7
    if not rank:
        score += 0.8 * bool(tags & {"b", "strong", "summary"} or "bold" in roles) + 0.7 * (
            "large" in roles
        )
    links = [same for same in wrappers(boxes[0]) if same.tag == "a" and not column.rule.line]
    if links:
        score += 0.8 if is_local(links[0].get("href"), links[0].outline.page.url) else 0.3
    if column.is_whole:
        inner = [b for box in column.examples for b in box.descendants(12) if 0 < b.size < box.size]
        score -= 1.0 * any(
            box.tag in (*HEADINGS, "small") or roles_of(box) & NOT_TITLE for box in inner
        )
    elif column.rule.without == "*":
        score -= 2.0 if any(map(is_prominent, boxes[0].descendants(12))) else 0.45
    elif column.rule.line and column.rule.line > 1:
        score = min(score, 0.0)
    return score


def _variety_score(column: Column, markup: float) -> float:
    """Titles differ from row to row, unless the markup insists: a weekly quiz has one name."""
    count, distinct = len(column.filled), len(set(column.filled))
    if column.rule.context == "heading":
        count = len(set(column.examples))
    if count == 1:
        return 1.0
    if distinct == 1:
        return -1.0 if markup >= 2 else -3.0
    return 2.0 * min((distinct - 1) / (count - 1) / 0.7, 1.0) - 0.3
