"""The titles of dated lines: their own words, a line beside each, or their list's heading."""

from __future__ import annotations

from collections import Counter
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.dom import HEADINGS
from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.lists import REACH, DatedLine, LineList
from eventcrawl.extract.plain.lines.page_lines import Line
from eventcrawl.extract.plain.outline import NOT_TITLE, roles_of
from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.extract.plain.titles import is_only_status, looks_like_title
from eventcrawl.extract.plain.weights import LINE_WEIGHTS, THRESHOLDS, share, weighted_sum

INTRO = 3  # lines before a list that may say what its dates are
MAX_NAME_WORDS = 10
MAX_HEADINGS = 3  # over a list, that may name it


class LineTitle(NamedTuple):
    text: str
    line: Line
    distance: int  # 0 in the dated line; below 0 above it


def own_titles(
    found: LineList, is_named: bool, scanner: DateScanner
) -> tuple[dict[DatedLine, LineTitle], float]:
    """Return the rows' titles from the best place that most rows have one in, and its score.

    `is_named` says that a heading would serve instead.
    """
    rows = found.rows
    if rows[0].line.is_prose:
        return {}, 0
    places: list[list[LineTitle | None]] = [
        [_in_the_line(row, scanner) for row in rows],
        _alike([_own_heading(row, scanner) for row in rows]) if len(rows) > 1 else [None],
        _alike([_beside(row, row.above, found, scanner) for row in rows]),
        _alike([_beside(row, row.below, found, scanner) for row in rows]),
    ]
    if len(rows) == 1 and not rows[0].has_card:  # nothing shows what belongs to it
        places[1:] = [p for p in places[2:3] if p[0] and p[0].line.is_prominent]
    score, best = max(((_score(each, is_named), each) for each in places), key=itemgetter(0))
    if score < THRESHOLDS["lines: least score of the titles"]:
        return {}, 0
    titles = {row: title for row, title in zip(rows, best, strict=True) if title}
    texts = [title.text for title in titles.values()]
    (label, colon), count = Counter(text.partition(": ")[:2] for text in texts).most_common(1)[0]
    if colon and count > max(len(texts) // 2, 2) and len(set(texts)) > 2:
        titles = {r: t._replace(text=t.text.removeprefix(label + colon)) for r, t in titles.items()}
    return titles, score


def _score(offers: list[LineTitle | None], is_named: bool) -> float:
    given = [offer for offer in offers if offer]
    fill = len(given) / len(offers)
    if fill < THRESHOLDS["lines: rows with a title"]:
        return 0
    beside = [offer.line for offer in given if offer.distance]
    gatherings = share(wording.names_a_gathering(offer.text) for offer in given)
    features = {
        "any words": 1,
        "in the dated line": not beside,
        "a heading": share(line.block.tag in HEADINGS for line in beside),
        "above": share(offer.distance < 0 for offer in given),
        "prominent": share(line.is_prominent for line in beside),
        "a link": share(bool(line.link) for line in beside),
        "varied": (len({offer.text for offer in given}) - 1) / max(len(given) - 1, 1),
        "names a gathering": gatherings,
        "a sentence": share(wording.is_sentence(offer.text) for offer in given),
        "lines away": fmean(max(abs(offer.distance) - 1, 0) for offer in given),
        "misses the first or the last": bool(beside) and not (offers[0] and offers[-1]),
        "under a gathering's heading": is_named * (1 - gatherings),
    }
    return fill * weighted_sum(features, LINE_WEIGHTS)


def _own_heading(row: DatedLine, scanner: DateScanner) -> LineTitle | None:
    """Return the largest heading that stands over this date and no other."""
    near = (line for line in reversed(row.headings) if row.line.number - line.number <= REACH)
    named = (line for line in near if line.block.tag in HEADINGS)
    titles = (LineTitle(wording.trimmed(line.text), line, -1) for line in named)
    return next((title for title in titles if may_be_a_title(title.text, scanner)), None)


def may_be_a_title(text: str, scanner: DateScanner) -> bool:
    if not looks_like_title(text, scanner) or names_a_page(text) or scanner.is_month(text):
        return False
    is_other = wording.is_only_papers(text) or wording.is_address(text)
    return not (is_other or is_only_status(text, scanner) or not wording.name_in(text))


def _in_the_line(row: DatedLine, scanner: DateScanner) -> LineTitle | None:
    for text in row.line.rest:
        is_remark = f"({text}" in row.line.text
        if not is_remark and may_be_a_title(text, scanner):
            is_meeting = wording.names_a_gathering(text)
            return LineTitle(wording.name_in(text) if is_meeting else text, row.line, 0)
    return None


def _beside(
    row: DatedLine, side: list[Line], found: LineList, scanner: DateScanner
) -> LineTitle | None:
    """Return the first heading on one side of the date, else the first line that stands out."""
    offers: list[LineTitle] = []
    for line in side:
        if line in found.headings and len(found.rows) > 1:
            break
        is_other_field = (roles_of(line.block) | roles_of(line.box)) & NOT_TITLE
        if line.mentions or (is_other_field and not line.is_prominent):
            continue
        if may_be_a_title(text := wording.trimmed(line.text), scanner):
            step = 1 if line.number > row.line.number else -1
            offers.append(LineTitle(text, line, step * (len(offers) + 1)))
    near = offers if row.has_card else offers[:2]

    def standing(offer: LineTitle) -> tuple[bool, ...]:
        line, is_gathering = offer.line, wording.names_a_gathering(offer.text)
        return line.block.tag in HEADINGS, line.is_prominent, is_gathering, bool(line.link)

    return max(near, key=standing, default=None)


def _alike(offers: list[LineTitle | None]) -> list[LineTitle | None]:
    """Keep the offers that look like most of the others."""

    def looks(offer: LineTitle) -> tuple[str, bool]:
        return offer.line.block.tag, offer.line.is_stressed

    usual = Counter(map(looks, filter(None, offers))).most_common(1)
    return [offer if offer and looks(offer) == usual[0][0] else None for offer in offers]


def gathering_of(found: LineList, lines: list[Line], scanner: DateScanner) -> str | None:
    """Return what the list's headings call its events, if they or its first words speak of one."""
    first = found.rows[0].line
    main = [line.text for line in lines[: first.number] if line.block.tag == "h1"][-1:]
    page = [*main, *wording.parts_of(first.box.outline.title)]
    lead, colon, _ = first.text[: first.dates[0].start].rpartition(":")
    own = [lead] if colon and len(found.rows) == 1 else []
    over = own + [line.text for line in found.head[:1] + found.headings]
    names = [name for name in map(wording.name_in, over + page) if _is_a_name(name, scanner)]
    intro = [line.text for line in lines[max(first.number - INTRO, 0) : first.number + 1]]
    titled = [text for text in over if _is_a_name(wording.name_in(text), scanner)]
    said = [*over[:MAX_HEADINGS], *intro, *(page if len(titled) < 2 else ())]
    if not any(map(wording.names_a_gathering, said)):
        return None
    names = names or [
        name for name in map(wording.name_in, first.rest) if _is_a_name(name, scanner)
    ]
    if not names:
        return None
    gatherings = list(filter(wording.names_a_gathering, names))
    particular = [name for name in gatherings if not wording.names_only_a_gathering(name)]
    if particular or not gatherings:
        return (particular or names)[0]
    whose = next((name for name in reversed(names) if name not in gatherings), "")
    return f"{whose}: {gatherings[0]}" if whose else gatherings[0]


def _is_a_name(text: str, scanner: DateScanner) -> bool:
    is_a_clause = len(text.split()) > MAX_NAME_WORDS or wording.announces(text)
    return not is_a_clause and may_be_a_title(text, scanner)
