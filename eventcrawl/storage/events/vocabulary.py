"""The words that the stored events have, by which a loosely typed search becomes index terms."""

from __future__ import annotations

from bisect import bisect_left
from threading import Lock
from typing import TYPE_CHECKING

from sqlalchemy import select

from eventcrawl.storage.events.search_terms import NOTHING, city_terms, word_terms
from eventcrawl.storage.tables.derived import events

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

MAX_WORDS = 12
MAX_COMPLETIONS = 200
SHORTEST_BEGINNING = 3
_ELISIONS = "odl"  # O'Connor, d'Arc and l'Ombre are indexed as one word
_LONGEST_TOWN = 3  # words


class Vocabulary:
    """Reads only the events that have changed since it last looked."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = Lock()
        self._revision = 0
        self._known: set[str] = set()
        self._sorted: list[str] = []

    def terms_for(self, text: str) -> tuple[frozenset[str], ...]:
        """Return sets of terms, of each of which a match has one.

        A typed word finds the words that it begins, its town, and "AC/DC" if it is "acdc".
        """
        self.catch_up()
        typed, choices = word_terms(text)[:MAX_WORDS], []
        for place, word in enumerate(typed):
            choice = {word, *self._begun_by(word), *(letter + word for letter in _ELISIONS)}
            for run in _runs_around(typed, place):
                choice |= {"".join(run), *city_terms(" ".join(run))}
            parts = [(word[:n], word[n:]) for n in range(1, len(word))]
            halves = zip(*(each for each in parts if self._known.issuperset(each)), strict=True)
            choices += [frozenset((*choice, *half)) for half in halves] or [frozenset(choice)]
        return tuple(choices) or (frozenset([NOTHING]),)

    def catch_up(self) -> None:
        query = select(events.c.revision, events.c.terms)
        with self._lock, self._store.database.snapshot() as connection:
            size = len(self._known)
            for revision, terms in connection.execute(
                query.where(events.c.revision > self._revision)
            ):
                self._revision = max(revision, self._revision)
                self._known.update(filter(str.isalnum, terms.split()))
            if len(self._known) > size:
                self._sorted = sorted(self._known)

    def _begun_by(self, word: str) -> list[str]:
        if len(word) < SHORTEST_BEGINNING:
            return []
        words = self._sorted
        found = words[bisect_left(words, word) : bisect_left(words, f"{word}~")]
        return sorted(found, key=len)[:MAX_COMPLETIONS]


def _runs_around(words: tuple[str, ...], place: int) -> list[tuple[str, ...]]:
    return [
        words[first:end]
        for first in range(max(0, place - _LONGEST_TOWN + 1), place + 1)
        for end in range(place + 1, min(len(words), first + _LONGEST_TOWN) + 1)
    ]
