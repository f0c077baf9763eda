"""Cancelled, postponed and sold out, as titles and badges say them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse

from eventcrawl.model.listing import Status
from eventcrawl.parsing import words

MAX_LENGTH = 1000
"""Longer texts are not titles or badges, and come back unmarked."""

_KINDS = ("cancelled", "postponed", "rescheduled", "moved", "relocated", "sold_out")
BY_GRAVITY: tuple[Status, ...] = ("cancelled", "postponed", "rescheduled")

_WORD = re.compile(r"[^\W_]+")
_LOWER_WORDS = bytes(n if n > 127 or chr(n).isalnum() else 32 for n in range(256)).lower()
_SENTENCE_END = re.compile(r"(?<=[^\W\d])(?:[.!:]+| [-–—]) ")
_CAMEL_SEAM = re.compile(r"(?<=[a-z])(?=[A-Z])")
_BRACKETED = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|【[^【】]*】|\*++[^*]+\*+|\+\++[^+]+\+\++")
# A hyphen or dot inside a word or a date separates nothing.
_SEPARATOR = re.compile(
    r"((?:(?<!\d):|:(?!\d)|[：|!•·–—❌❗⚠🚫⛔\ufe0f]|(?<!\w)[-/]|[-/](?!\w)|(?<=[A-Z]{4})[-/.])++)"
)
_EDGE = " -–—:：|/•·,❌❗⚠🚫⛔\ufe0f"


@dataclass(frozen=True, slots=True)
class Marked:
    title: str
    status: Status | None = None  # None if nothing says
    sold_out: bool = False


@dataclass(frozen=True, slots=True)
class _Vocabulary:
    kinds: dict[str, str]  # by phrase, as plain words
    badges: dict[str, str]  # what only a badge may say: "Full"
    triggers: frozenset[str]  # a text with none of these words has no mark
    phrases: dict[str, list[str]]  # by their trigger
    phrase: re.Pattern[str]
    mark: re.Pattern[str]  # a phrase with only its subject around it, and perhaps details
    hedge: re.Pattern[str]
    date: re.Pattern[str]  # "auf den 5.12." and "to May 5", but not "ins SO36" or "to Hall 2"
    scheduled: frozenset[str]
    tours: frozenset[str]


def split_status(title: str, language: str | None = None) -> Marked:
    """Take marks such as "[CANCELLED]" or "– ausverkauft" out of a title.

    A mark is set off by brackets, punctuation or capitals, so "Cancelled Plans" is left alone.
    So is a note that names another venue, which the reader needs and no field holds.
    """
    vocabulary = _vocabulary(language)
    if len(title) > MAX_LENGTH or vocabulary.triggers.isdisjoint(_words(title)):
        return Marked(title)
    kinds: set[str] = set()

    def take_bracketed(match: re.Match[str]) -> str:
        found = _read_mark(match[0], vocabulary)
        kinds.update(found)
        return " " if found else match[0]

    pieces = _SEPARATOR.split(_BRACKETED.sub(take_bracketed, title))
    if len(pieces) > 1 or kinds or title.isupper():
        for index in range(0, len(pieces), 2):
            if found := _read_mark(pieces[index], vocabulary):
                kinds |= found
                pieces[index] = ""
                is_last = not any(map(_WORD.search, pieces[index:]))
                for gone in range(index, len(pieces)) if is_last else [index + 1]:
                    pieces[gone] = ""
    rest = _without_bare_mark(" ".join("".join(pieces).split()), kinds, vocabulary)
    if not kinds:
        return Marked(title)
    rest = rest.strip(_EDGE).lstrip("!" + _EDGE)
    return _marked(rest if _WORD.search(rest) else title, kinds)


def read_status(text: str, language: str | None = None) -> Marked:
    """Read a badge, a sentence, a code such as `canceled`, or a schema.org URL.

    `offsale` says only that sales are closed, and marks nothing. `.title` is the text as given.
    """
    if len(text) > MAX_LENGTH:
        return Marked(text)
    vocabulary = _vocabulary(language)
    name = text.rpartition("/")[2] if "schema.org/" in text else text.removeprefix("schema:")
    found = _words(name if " " in name else _CAMEL_SEAM.sub(" ", name))
    plain = " ".join(found).removeprefix("event ")
    if plain in vocabulary.scheduled:
        return Marked(text, "scheduled")
    if plain in vocabulary.badges:
        return _marked(text, {vocabulary.badges[plain]})
    if vocabulary.triggers.isdisjoint(found):
        return Marked(text)
    return _marked(text, set(_kinds_anywhere(plain, vocabulary)))


def find_notices(texts: list[str], language: str | None = None) -> dict[str, Marked]:
    """Return those of a page's short texts that are a mark, or open with a sentence that is one."""
    vocabulary = _vocabulary(language)
    said = _page_words(" ".join(texts))
    plain = " ".join(said)
    triggers = vocabulary.triggers.intersection(said)
    present = [
        phrase for word in triggers for phrase in vocabulary.phrases[word] if phrase in plain
    ]
    notices = {}
    for text in set(texts) if present else ():
        if any(map(" ".join(_words(text)).__contains__, present)):
            sentence, *more = _SENTENCE_END.split(text.strip(), 1)
            kinds = _read_mark(sentence, vocabulary)
            # What follows a bare "Moved!" is as often a place as a day.
            if kinds - {"relocated"} and not (more and "moved" in kinds):
                notices[text.strip()] = _marked(text, kinds)
    return notices


def status_of_notice(notice: Marked) -> Status | None:
    """Return the status that a notice gives its row: "Postponed from 5 May" is on the new date."""
    is_history = notice.status == "postponed" and any(map(str.isdigit, notice.title))
    return "rescheduled" if is_history else notice.status


def _page_words(text: str) -> list[str]:
    """As `_words`, and several times faster on the text of a whole page."""
    tokens = text.encode(errors="replace").translate(_LOWER_WORDS).decode().split()
    plain = {token: " ".join(_words(token)) for token in set(filterfalse(str.isascii, tokens))}
    if any(" " in spelled for spelled in plain.values()):  # words joined by a dash or a sign
        return " ".join(map(plain.get, tokens, tokens)).split()
    return list(map(plain.get, tokens, tokens))


def says_no_events(text: str) -> bool:
    """Whether a page's text says, in any language with a table, that nothing is on."""
    plain = f" {' '.join(_words(text))} "
    return any(phrase in plain for phrase in _no_event_phrases())


def _words(text: str) -> list[str]:
    return _WORD.findall(
        text.lower() if text.isascii() else words.fold_letters(words.compose(text))
    )


def _marked(title: str, kinds: set[str]) -> Marked:
    return Marked(title, next((s for s in BY_GRAVITY if s in kinds), None), "sold_out" in kinds)


def _read_mark(text: str, vocabulary: _Vocabulary) -> set[str]:
    """Return the kinds that a text names if it is a mark and nothing else."""
    match = vocabulary.mark.fullmatch(" ".join(_words(text)) + " ")
    if match is None:
        return set()
    kinds = {vocabulary.kinds[phrase] for phrase in vocabulary.phrase.findall(match["phrases"])}
    details = match["details"] or ""
    if details and kinds <= {"sold_out", "relocated"}:
        return set()
    if "moved" in kinds:
        if details and not vocabulary.date.match(details):
            return set()
        kinds.add("rescheduled")
    return kinds


def _without_bare_mark(title: str, kinds: set[str], vocabulary: _Vocabulary) -> str:
    """Take off a mark that only its letter case sets apart: "SOLD OUT Muse", "Muse abgesagt"."""
    tokens = title.split(" ")
    for count in range(min(len(tokens) - 1, 4), 0, -1):
        for mark, rest, is_last in (
            (tokens[:count], tokens[count:], False),
            (tokens[-count:], tokens[:-count], True),
        ):
            said, others = " ".join(mark), " ".join(rest)
            plain = " ".join(_words(said))
            kind = vocabulary.kinds.get(plain)
            if kind is None or vocabulary.hedge.search(" ".join(_words(rest[-1]))):
                continue
            names_a_tour = " ".join(_words(others)) in vocabulary.tours
            stands_out = said.isupper() and not others.isupper() and not names_a_tour
            ends_a_name = is_last and count == 1 and said.islower() and not rest[-1].islower()
            if kind == "moved" and not is_last and rest[0].islower():
                continue
            if stands_out or (ends_a_name and kind in ("cancelled", "postponed")):
                kinds.add("rescheduled" if kind == "moved" else kind)
                return others
    return title


def _kinds_anywhere(plain: str, vocabulary: _Vocabulary) -> Iterator[str]:
    for match in vocabulary.phrase.finditer(plain):
        kind = vocabulary.kinds[match[0]]
        before, after = plain[: match.start()], plain[match.end() :]
        if kind == "sold_out":
            # One sold-out tier in a list of prices leaves the others on sale.
            is_among_numbers = re.search(r"\d", before) and re.search(r"\d", after)
            if not is_among_numbers and not vocabulary.hedge.search(plain):
                yield kind
        elif not vocabulary.hedge.search(" ".join(before.split()[-3:])):
            if kind != "moved":
                yield kind
            elif not after or vocabulary.date.match(after.lstrip()):
                yield "rescheduled"


@lru_cache(maxsize=64)
def _vocabulary(language: str | None) -> _Vocabulary:
    """Return a language's words and the English ones; for English or no known language, all."""
    base = words.base_language(language)
    if base is None or base == "en" or not words.table(base, "status"):
        if language is not None:
            return _vocabulary(None)
        base = None
    table = words.merged_table("status", ("en", base) if base else words.languages())
    plain = {key: [" ".join(_words(phrase)) for phrase in table[key]] for key in table}
    kinds = {phrase: kind for kind in reversed(_KINDS) for phrase in plain[kind]}
    phrase, subject = _any_of(list(kinds)), _any_of([*plain["subject"], "and"])
    triggered: dict[str, list[str]] = {}
    for said in kinds:
        triggered.setdefault(max(said.split(), key=len), []).append(said)
    return _Vocabulary(
        kinds=kinds,
        badges={p: kind for kind in ("cancelled", "sold_out") for p in plain[f"badge_{kind}"]},
        triggers=frozenset(triggered),
        phrases=triggered,
        phrase=re.compile(rf"\b{phrase}\b"),
        mark=re.compile(
            rf"(?:{subject} ){{0,5}}(?P<phrases>(?:{phrase} (?:{subject} ){{0,2}}){{1,3}})"
            rf"(?P<details>{_any_of(plain['detail'])} .+|\d+ .+)?"
        ),
        hedge=re.compile(rf"\b{_any_of(plain['hedge'])}\b"),
        date=re.compile(
            r"(?:[^\W\d]+ ){0,3}(?:\d\d?[a-z]{0,2} \w|20\d\d\b"
            rf"|{_any_of(plain['months'])}[a-z]* \d)"
        ),
        scheduled=frozenset(plain["scheduled"]),
        tours=frozenset(plain["names_a_tour"]),
    )


def _any_of(phrases: list[str]) -> str:
    return f"(?:{'|'.join(sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase)))})"


@lru_cache(maxsize=1)
def _no_event_phrases() -> list[str]:
    phrases = words.merged_table("status", words.languages())["no_events"]
    return [f" {' '.join(_words(phrase))} " for phrase in phrases]
