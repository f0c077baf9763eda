"""The words that show an event's language and its subject, as the word lists give them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from eventcrawl.parsing.names import split_words
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import languages, spelled_out, written_table

ENGLISH = "en"
_LONGEST_PHRASE = 4
_FEWEST_COMMON_WORDS = 2


def plain_words(text: str) -> list[str]:
    """Return the words in lower-case ASCII, less a plural s."""
    return split_words(fold(text))


def languages_of(text: str, country: str | None) -> tuple[str, ...]:
    """Return the languages that a text may be in: by its common words, else by its country."""
    by_word, local = _languages_by("common"), local_languages(country)
    counts = Counter(x for word in set(fold(text).split()) for x in by_word.get(word, ()))
    most = max(counts.values(), default=0)
    if most < _FEWEST_COMMON_WORDS:
        return local
    best = sorted(language for language, count in counts.items() if count == most)
    return tuple(language for language in best if language in local) or tuple(best)


def local_languages(country: str | None) -> tuple[str, ...]:
    """Return the country's languages that have a word list; English if it is unknown."""
    return _languages_by("countries").get(country.lower(), ()) if country else (ENGLISH,)


@cache
def _languages_by(key: str) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for language in languages():
        for word in map(fold, written_table(language, "language").get(key, ())):
            found[word] = (*found.get(word, ()), language)
    return found


class Topics:
    """The phrases of some sections in some languages, each with its category."""

    def __init__(self, sections: Sequence[str], names: Sequence[str]) -> None:
        self.phrases: dict[tuple[str, ...], str] = {}
        self._starts: dict[str, str] = {}
        self._ends: dict[str, str] = {}
        for table in (written_table(name, section) for name in names for section in sections):
            for category, written in table.items():
                for phrase in spelled_out(written):
                    if phrase.endswith("*"):
                        self._starts[fold(phrase)] = category
                    elif phrase.startswith("*"):
                        self._ends["".join(plain_words(phrase))] = category
                    else:
                        self.phrases[tuple(plain_words(phrase))] = category
        self._openers = {phrase[0] for phrase in self.phrases if len(phrase) > 1}
        self._any_start, self._any_end = tuple(self._starts), tuple(self._ends)

    def named_in(self, words: Sequence[str]) -> Iterator[str]:
        """Yield the category of each phrase in `plain_words`. The longest at a place counts."""
        index = 0
        while index < len(words):
            longest = _LONGEST_PHRASE if words[index] in self._openers else 1
            for length in range(longest, 0, -1):
                if category := self.phrases.get(tuple(words[index : index + length])):
                    break
            if category := category or self._of_compound(words[index]):
                yield category
            index += length

    def _of_compound(self, word: str) -> str | None:
        stems: dict[str, str] = {}
        if word.endswith(self._any_end):
            stems |= {end: x for end, x in self._ends.items() if word.endswith(end)}
        if word.startswith(self._any_start):
            stems |= {start: x for start, x in self._starts.items() if word.startswith(start)}
        return stems[max(stems, key=len)] if stems else None


@cache
def subjects(names: tuple[str, ...]) -> Topics:
    """Return the phrases for a title or a description in these languages."""
    return Topics(("topics",) if names == (ENGLISH,) else ("categories", "topics"), names)


@cache
def places(names: tuple[str, ...]) -> Topics:
    """Return the phrases for the name of a venue or a source in these languages."""
    return Topics(("topic_places",), names)
