"""Look for a filter's texts: whole words, whatever their case and accents, or `/a pattern/`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from eventcrawl.parsing.text import fold, shorten
from eventcrawl.parsing.words import fold_letters

_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")  # Thai, Japanese, Chinese
_APOSTROPHE = re.compile("(?<=\\w)['’`´](?=s\\b)", re.I)
_MAX_PATTERN_BYTES = 256 * 1024


def is_pattern(phrase: str) -> bool:
    return len(phrase) > 2 and phrase[0] == phrase[-1] == "/"


def check_phrase(phrase: str) -> None:
    """Raise ValueError for a phrase that could match nothing, or everything."""
    if is_pattern(phrase):
        _searcher(phrase)
    elif not fold(phrase):
        raise ValueError(f"{phrase!r} has no word; look for signs with a /regular expression/")


def occurs(phrases: tuple[str, ...], text: str | None) -> bool:
    """Whether any of the phrases stands in the text."""
    if not text:
        return False
    needles, patterns = _prepared(phrases)
    if needles and any(map(_spaced(text).__contains__, needles)):
        return True
    searchers = map(_searcher, patterns)
    return any(search(text) or search(fold_letters(text)) for search in searchers)


@lru_cache(maxsize=4096)
def _prepared(phrases: tuple[str, ...]) -> tuple[list[str], list[str]]:
    needles = [_needle(phrase) for phrase in phrases if not is_pattern(phrase)]
    return needles, list(filter(is_pattern, phrases))


def _needle(phrase: str) -> str:
    """A `*` at either end stands for the rest of a word."""
    words = _words(phrase)
    return ("" if phrase[0] == "*" else " ") + words + ("" if phrase[-1] == "*" else " ")


@lru_cache(maxsize=64)  # each rule asks about the same event in turn
def _spaced(text: str) -> str:
    """Return the words between spaces. "Mary's" is given both as "mary s" and as "marys"."""
    joined = _APOSTROPHE.sub("", text)
    return f" {_words(text)} " + (f"| {_words(joined)} " if joined != text else "")


def _words(text: str) -> str:
    return fold(text if text.isascii() else _UNSPACED.sub(r" \1 ", text))


@lru_cache(maxsize=1024)
def _searcher(phrase: str) -> Callable[[str], object]:
    """RE2 takes time in proportion to the text, so that no pattern can stall a crawl."""
    import re2

    options = re2.Options()
    options.case_sensitive = options.log_errors = False
    options.never_capture = True
    options.max_mem = _MAX_PATTERN_BYTES
    try:
        search: Callable[[str], object] = re2.compile(phrase[1:-1], options).search
    except re2.error as error:
        reason = shorten(error.args[0].decode(errors="replace"))
        raise ValueError(f"{phrase} is no regular expression that RE2 reads: {reason}") from None
    return search
