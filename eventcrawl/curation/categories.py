"""Guess an event's category from what is written about it.

English is judged by a linear model, which bench/categories.py fits. Other languages are judged by
their word lists alone.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from math import exp, sqrt
from typing import NamedTuple

from eventcrawl.curation.topics import (
    ENGLISH,
    languages_of,
    local_languages,
    places,
    plain_words,
    subjects,
)
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.categories import CATEGORIES

WEIGHTS_FILE = "category_weights.tsv"
PRIOR = "*"
"""The feature that every event has."""

SURE_ENOUGH = 0.3
"""The least probability of a guess that the word lists do not confirm."""

_CLEAR_CHOICE = 0.6
_MOST_READ = 400  # characters; what follows in a description is mostly the venue's small print


class Texts(NamedTuple):
    """All that a guess depends on, so that the dates of a series share one."""

    title: str
    description: str
    venue: str
    source: str
    country: str | None

    @classmethod
    def of(cls, listing: Listing) -> Texts:
        description = f"{listing.category or ''} {listing.description or ''}"
        texts = listing.title, description, listing.venue_data.name, listing.source
        title, description, venue, source = (text[:_MOST_READ] for text in texts)
        return cls(title, description, venue, source, listing.venue_data.country)


class Model:
    """Weights by feature and category, from lines of `feature<tab>category=weight ...`."""

    def __init__(self, table: str) -> None:
        lines = (line.partition("\t") for line in table.splitlines() if line[0] != "#")
        self._written = {feature: weights for feature, _, weights in lines}
        self._read: dict[str, list[tuple[str, float]]] = {}

    def likeliest(self, texts: Texts, among: frozenset[str] | None = None) -> tuple[str, float]:
        """Return the likeliest category and its probability."""
        scores: dict[str, float] = defaultdict(float)
        for feature, value in features(texts).items():
            if feature in self._written:
                for category, weight in self._weights(feature):
                    scores[category] += value * weight
        if among:
            scores = {category: scores[category] for category in sorted(among)}
        best = max(scores, key=scores.__getitem__)
        return best, 1 / sum(exp(score - scores[best]) for score in scores.values())

    def _weights(self, feature: str) -> list[tuple[str, float]]:
        if feature not in self._read:
            pairs = (pair.partition("=") for pair in self._written[feature].split())
            self._read[feature] = [(category, float(weight)) for category, _, weight in pairs]
        return self._read[feature]


def features(texts: Texts) -> dict[str, float]:
    """Return the value of each word, and of each `field:category` that the word lists show."""
    found: dict[str, float] = defaultdict(float, {PRIOR: 1.0})
    subject, place = subjects((ENGLISH,)), places((ENGLISH,))
    for field, text, topics, share in (
        ("title", texts.title, subject, 1.0),
        ("description", texts.description, subject, 1.0),
        ("venue", texts.venue, place, 0.5),
        ("source", texts.source, place, 0.5),
    ):
        words = plain_words(text)
        distinct = dict.fromkeys(filter(str.isalpha, words))
        for word in distinct:
            found[word] += share / sqrt(len(distinct))
        named = Counter(topics.named_in(words))
        for category, count in named.items():
            found[f"{field}:{category}"] = count / sqrt(named.total())
    return found


@lru_cache(maxsize=4096)
def guess_category(texts: Texts, model: Model | None = None) -> str | None:
    """Return the category, or None if it is unsure. The model is by default the shipped one."""
    languages = languages_of(f"{texts.title} {texts.description}", texts.country)
    if languages != (ENGLISH,):
        category = _by_word_lists(texts, languages)
        # An English title often stands over a description in two languages.
        if category or local_languages(texts.country) != (ENGLISH,):
            return category
    category, probability = (model or _shipped_model()).likeliest(texts)
    is_sure = probability >= SURE_ENOUGH or category == _by_word_lists(texts, (ENGLISH,))
    return category if is_sure else None


@lru_cache(maxsize=4096)
def choose_category(texts: Texts, among: frozenset[str], model: Model | None = None) -> str | None:
    """Return the one of several claimed categories that the texts favour, if they are English."""
    if languages_of(f"{texts.title} {texts.description}", texts.country) != (ENGLISH,):
        return None
    category, probability = (model or _shipped_model()).likeliest(texts, among)
    return category if probability >= _CLEAR_CHOICE else None


def _by_word_lists(texts: Texts, languages: tuple[str, ...]) -> str | None:
    """The title decides, else a description that favours one category, else the place."""
    subject, place = subjects(languages), places(languages)
    title = plain_words(texts.title)
    if named := set(subject.named_in(title)):
        return min(named, key=CATEGORIES.index)
    votes = Counter(subject.named_in(plain_words(texts.description)))
    for name in (texts.venue, texts.source):
        votes.update(set(place.named_in(plain_words(name))))
    leaders = votes.most_common(2)
    is_tied = len(leaders) == 2 and leaders[0][1] == leaders[1][1]
    return leaders[0][0] if leaders and not is_tied else None


@cache
def _shipped_model() -> Model:
    return Model((files("eventcrawl.curation") / WEIGHTS_FILE).read_text("utf-8"))
