"""The price of entry, where a description states it plainly.

Prose holds many other amounts and free things, so only a few forms of words count. What they
enclose is read by `parse_price`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from eventcrawl.parsing.currencies import currency_of, signs
from eventcrawl.parsing.prices import Price, parse_price
from eventcrawl.parsing.words import compose, fold_letters, listed

MAX_LENGTH = 4000
"""Only this many characters of a description are read."""

_LINE_END = re.compile(r"[\n|]")
_SENTENCE_END = re.compile(r"[•!?]|\.(?=\s|$)|(?<=[a-z])\.(?=[A-Z$])")
_LINK = re.compile(r"https?://\S+")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_NUMBER = r"\d{1,4}(?:[.,]\d{1,3}){0,2}"
_LONGEST_GAP = 30  # characters between the amounts of one list of prices
_WORDS_AROUND = 4  # before a statement, which can show that it is about something else
_LONGEST_HEADING = 3  # words, as in "Materials fee" above an amount
_LONGEST_PHRASE, _IN_VIEW = 5, 10  # words
_MOST_ADJECTIVES = 3  # in "a free outdoor family concert"


@lru_cache(maxsize=4096)
def stated_price(description: str, country: str | None = None) -> Price | None:
    """Return what entry costs, or None if that is not said, or is said to be both free and paid."""
    text = _LINK.sub("", compose(description[:MAX_LENGTH]))
    if not _may_state(fold_letters(text)):
        return None
    sentences = list(_sentences(text))
    statements = list(filter(None, map(_statement, sentences)))
    is_free = any(map(_says_free, sentences))
    if is_free and not any(map(_money().search, sentences)):
        return Price(currency=currency_of(country), is_free=True)
    if is_free or not statements:
        return None
    price = parse_price("; ".join(statements), country=country)
    return None if price == Price() else price


def _may_state(folded: str) -> bool:
    return any(map(folded.__contains__, _hints_of_free())) or bool(_money().search(folded))


def _sentences(text: str) -> Iterator[str]:
    """Yield them folded. A heading such as "Parking:" stays with the line that it is about."""
    heading = ""
    for line in filter(str.strip, _LINE_END.split(text)):
        sentences = list(map(fold_letters, _SENTENCE_END.split(heading + line)))
        yield from sentences
        last = sentences[-1]
        is_short = len(last) < _LONGEST_GAP and not any(map(str.isdigit, last))
        words = _words(last) if is_short else []
        is_heading = len(words) <= _LONGEST_HEADING and _has(words, "other_cost", "concession")
        heading = f"{last} " if is_heading else ""


def _statement(sentence: str) -> str | None:
    """Return the run of amounts that a sentence gives as the price of entry, if there is one."""
    amounts = list(_money().finditer(sentence))
    if not amounts:
        return None
    first = amounts[0]
    before, after, *afters = map(_words, _money().split(sentence))
    lead = _without_links(before)
    is_labelled = _ends_with(lead, "label")
    is_bare = not any((before, after, *afters))
    if not (is_labelled or is_bare or _starts_with(after, "ticket")):
        return None
    near = lead[-_WORDS_AROUND:]
    subject = near if is_labelled else lead
    if _has(subject, "other_cost") or _has(near, "concession") or _is_for_other(after):
        return None
    end = first.end()
    for amount, following in zip(amounts[1:], afters, strict=True):
        gap = sentence[end : amount.start()]
        is_part = gap.rstrip().endswith(("+", "(")) or _has(_words(gap), "part", "other_cost")
        if is_part or len(gap) > _LONGEST_GAP or _is_for_other(following):
            break
        end = amount.end()
    if end == first.end() and _is_concession(after):
        return None
    links = before[len(lead) :] if is_labelled else []
    return " ".join([*links, sentence[first.start() : end]])


def _is_for_other(after: list[str]) -> bool:
    """Whether the words after an amount give it to something else: "for the materials"."""
    start = 0
    while length := _starts_with(after[start:], "only_for", "article"):
        start += length
    return any(_starts_with(words, "other_cost") for words in (after, after[start:]))


def _is_concession(after: list[str]) -> bool:
    """Whether the words after an amount keep it for some people: "for club members"."""
    whom = after[:_IN_VIEW] if _starts_with(after, "only_for") else after[:1]
    return _has(whom, "concession") and not _has(whom, "free")


def _says_free(sentence: str) -> bool:
    if not any(map(sentence.__contains__, _hints_of_free())):
        return False
    words = _words(sentence)
    if _has(words, "condition"):
        return False
    for index in range(len(words)):
        before, rest = words[max(index - _IN_VIEW, 0) : index], words[index : index + _IN_VIEW]
        if length := _starts_with(rest, "free_entry"):
            is_stated = not _starts_with(rest[length:], "other_cost")
        else:
            length = _starts_with(rest, "free")
            is_stated = bool(length) and _is_about_entry(before, rest[length:])
        if is_stated and not _is_limited(before, rest[length:]):
            return True
    return False


def _is_about_entry(before: list[str], after: list[str]) -> bool:
    """Whether a "free" between these words stands alone, or is said of the entry or the event."""
    if not before and not after:
        return True
    if _ends_with(_without_links(before), "label", "occasion") and _is_whole(after):
        return True
    is_compound = before and not _ends_with(before, "article", "adjective")  # "alcohol free"
    return not is_compound and _names_occasion(after)


def _is_whole(after: list[str]) -> bool:
    """Tell "the concert is free and open" from "the concert is free jazz"."""
    return not after or bool(_starts_with(after, "goes_on") or _starts_with(after, "only_for"))


def _names_occasion(after: list[str]) -> bool:
    for index, word in enumerate(after[: _MOST_ADJECTIVES + 1]):
        if _starts_with(after[index:], "occasion"):
            return True
        if (word,) not in _phrases("adjective"):
            break
    return False


def _is_limited(before: list[str], after: list[str]) -> bool:
    """Whether only some people or some thing is free: "for members", but not "for all"."""
    if _has(before[-_WORDS_AROUND:], "other_cost", "concession"):
        return True
    return bool(_starts_with(after, "only_for")) and not _starts_with(after[1:], "anyone")


def _words(text: str) -> list[str]:
    return _WORD.findall(text)


def _without_links(words: list[str]) -> list[str]:
    end = len(words)
    while end and (words[end - 1],) in _phrases("link"):
        end -= 1
    return words[:end]


def _starts_with(words: list[str], *keys: str) -> int:
    """Return the number of words in the longest of the keys' phrases that they begin with."""
    lengths, phrases = range(min(len(words), _LONGEST_PHRASE), 0, -1), _phrases(*keys)
    return next((n for n in lengths if tuple(words[:n]) in phrases), 0)


def _ends_with(words: list[str], *keys: str) -> bool:
    return any(tuple(words[-n:]) in _phrases(*keys) for n in (1, 2))


def _has(words: list[str], *keys: str) -> bool:
    return any(_starts_with(words[n : n + _LONGEST_PHRASE], *keys) for n in range(len(words)))


@cache
def _phrases(*keys: str) -> frozenset[tuple[str, ...]]:
    phrases = (phrase for key in keys for phrase in listed("stated_prices", key))
    return frozenset(tuple(_words(fold_letters(phrase))) for phrase in phrases)


@cache
def _hints_of_free() -> frozenset[str]:
    free = {" ".join(phrase) for phrase in _phrases("free")}
    entries = map(" ".join, _phrases("free_entry"))
    return frozenset(free | {x for x in entries if not any(word in x for word in free)})


@cache
def _money() -> re.Pattern[str]:
    names = "|".join(re.escape(sign) for sign in signs() if len(sign) > 1 and sign.isalpha())
    amounts = rf"{_NUMBER}(?: ?[-/] ?[$£€]?{_NUMBER}(?![\d:]| ?[ap]m))*"
    sign_first = rf"[$£€] ?{amounts}(?![.,]?\d|[km]\b)"
    sign_last = rf"(?<![\w.,:]){amounts}(?:,-)? ?(?:[$£€](?!\d)|(?:{names})\b)"
    return re.compile(rf"(?=[\d$£€])(?:{sign_first}|{sign_last})")
