"""The price of entry, where a description states it plainly.

Prose holds many other amounts and free things, so only a few forms of words count. What they
enclose is read by `parse_price`.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache

from eventcrawl.parsing.currencies import currency_of, signs
from eventcrawl.parsing.prices import Price, parse_price
from eventcrawl.parsing.words import compose, fold_letters, listed

MAX_LENGTH = 4000
"""Only this many characters of a description are read."""

_SENTENCE_END = re.compile(r"[\n|•!?]|\.(?=\s|$)|(?<=[a-z])\.(?=[A-Z$])")
_LINK = re.compile(r"https?://\S+")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_NUMBER = r"\d{1,4}(?:[.,]\d{1,3}){0,2}"
_LONGEST_GAP = 30  # characters between the amounts of one list of prices
_WORDS_AROUND = 4  # before a statement, which can show that it is about something else
_MOST_ADJECTIVES = 3  # in "a free outdoor family concert"


@lru_cache(maxsize=4096)
def stated_price(description: str, country: str | None = None) -> Price | None:
    """Return what entry costs, or None if that is not said, or is said to be both free and paid."""
    text = _LINK.sub("", compose(description[:MAX_LENGTH]))
    sentences = [fold_letters(sentence) for sentence in _SENTENCE_END.split(text)]
    statements = list(filter(None, map(_statement, sentences)))
    is_free = any(map(_says_free, sentences))
    if is_free and not any(map(_money().search, sentences)):
        return Price(currency=currency_of(country), is_free=True)
    if is_free or not statements:
        return None
    price = parse_price("; ".join(statements), country=country)
    return None if price == Price() else price


def _statement(sentence: str) -> str | None:
    """Return the run of amounts that a sentence gives as the price of entry, if there is one."""
    amounts = list(_money().finditer(sentence))
    if not amounts:
        return None
    first = amounts[0]
    before, after = _words(sentence[: first.start()]), _words(sentence[first.end() :])
    lead = _without_links(before)
    is_labelled = _ends_with(lead, "label")
    is_bare = not _words(_money().sub("", sentence))
    if not (is_labelled or is_bare or _starts_with(after, "ticket")):
        return None
    if _has(lead[-_WORDS_AROUND:], "other_cost") or _starts_with(after, "other_cost"):
        return None
    end = first.end()
    for amount in amounts[1:]:
        gap, following = sentence[end : amount.start()], _words(sentence[amount.end() :])
        is_other = _has(_words(gap), "other_cost") or _starts_with(following, "other_cost")
        if is_other or len(gap) > _LONGEST_GAP or gap.rstrip().endswith("+"):
            break
        end = amount.end()
    links = before[len(lead) :] if is_labelled else []
    return " ".join([*links, sentence[first.start() : end]])


def _says_free(sentence: str) -> bool:
    if not any(map(sentence.__contains__, _hints_of_free())):
        return False
    words = _words(sentence)
    if _has(words, "condition"):
        return False
    for index in range(len(words)):
        before, rest = words[:index], words[index:]
        if length := _starts_with(rest, "free"):
            is_stated = not before and length == len(rest)
            is_stated |= _ends_with(_without_links(before), "label", "occasion") and _is_whole(
                rest[length:]
            )
            is_stated |= _names_occasion(rest[length:])
        else:
            length = _starts_with(rest, "free_entry")
            is_stated = bool(length)
        is_limited = _has(before[-_WORDS_AROUND:], "other_cost") or _is_limited(rest[length:])
        if is_stated and not is_limited:
            return True
    return False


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


def _is_limited(after: list[str]) -> bool:
    """Whether what follows makes it free for only some: "for members", but not "for all"."""
    return bool(_starts_with(after, "only_for")) and not _starts_with(after[1:], "anyone")


def _words(text: str) -> list[str]:
    return _WORD.findall(text)


def _without_links(words: list[str]) -> list[str]:
    end = len(words)
    while end and (words[end - 1],) in _phrases("link"):
        end -= 1
    return words[:end]


def _starts_with(words: list[str], key: str) -> int:
    """Return the number of words in the longest of the key's phrases that they begin with."""
    lengths = range(min(len(words), 5), 0, -1)
    return next((n for n in lengths if tuple(words[:n]) in _phrases(key)), 0)


def _ends_with(words: list[str], *keys: str) -> bool:
    return any(tuple(words[-n:]) in _phrases(key) for key in keys for n in (1, 2))


def _has(words: list[str], key: str) -> bool:
    return any(_starts_with(words[index : index + 5], key) for index in range(len(words)))


@cache
def _phrases(key: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(_words(fold_letters(x))) for x in listed("stated_prices", key))


@cache
def _hints_of_free() -> frozenset[str]:
    free = {" ".join(phrase) for phrase in _phrases("free")}
    entries = map(" ".join, _phrases("free_entry"))
    return frozenset(free | {x for x in entries if not any(word in x for word in free)})


@cache
def _money() -> re.Pattern[str]:
    names = "|".join(re.escape(sign) for sign in signs() if len(sign) > 1 and sign.isalpha())
    amounts = rf"{_NUMBER}(?: ?[-/] ?{_NUMBER}(?![\d:]| ?[ap]m))*"
    sign_first = rf"[$£€] ?{amounts}(?![.,]?\d|[km]\b)"
    sign_last = rf"(?<![\w.,:]){amounts}(?:,-)? ?(?:[$£€](?!\d)|(?:{names})\b)"
    return re.compile(rf"(?=[\d$£€])(?:{sign_first}|{sign_last})")
