"""The terms that find an event: its words, and one term for each thing that it is filtered by.

SQLite indexes them with FTS5, whose row ids are the events' positions, so matches come out in
calendar order. PostgreSQL has a GIN index on `events.terms`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection

from eventcrawl.model.event import BY_HAND
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.locations.gazetteer import find_city
from eventcrawl.parsing.names import words
from eventcrawl.storage.sql.bulk import insert_rows, is_sqlite
from eventcrawl.storage.sql.encoding import digest

MAX_TEXTS = 60
MAX_WORD_LENGTH = 40
NOTHING = "_"  # a term that no event has


@lru_cache(maxsize=4096)
def word_terms(text: str) -> tuple[str, ...]:
    return tuple(word[:MAX_WORD_LENGTH] for word in words(text))


@lru_cache(maxsize=4096)
def name_term(kind: str, name: str) -> str:
    """Return the term for a venue's or a category's name, whatever its case and accents."""
    return f"{kind}_{digest(*words(name))[:12]}"


@lru_cache(maxsize=1024)
def city_terms(city: str | None, country: str | None = None) -> tuple[str, ...]:
    """Return the terms for a city as written and as known, so that Cracow finds Kraków."""
    return (name_term("c", city), name_term("c", find_city(city, country).name)) if city else ()


@lru_cache(maxsize=1024)
def source_term(source: str) -> str:
    return f"s_{digest(source.casefold())[:12]}"


def pair_term(city: str, category: str) -> str:
    """Return one term for a city and a category, which is far more selective than either."""
    return f"{city}_{category}"


def terms_of(line: dict[str, Any], listings: Iterable[Listing]) -> str:
    """Return the terms of an export line and of the listings that it was made from."""
    venue = line["venue_data"]
    texts = [line["title"], venue["name"], *line["title_translations"].values()]
    terms = {venue["id"], name_term("v", venue["name"])}
    cities = set(city_terms(venue["city"], venue["country"]))
    for listing in listings:
        texts.append(listing.title)
        terms.add(source_term(listing.source))
        if line["provenance"].get("venue_data") != BY_HAND:
            terms.add(name_term("v", listing.venue_data.name))
            cities.update(city_terms(listing.venue_data.city, listing.venue_data.country))
    terms |= cities
    if line["category"]:
        category = name_term("k", line["category"])
        terms.update([category], (pair_term(city, category) for city in cities))
    texts += [performer["name"] for performer in line["performers"]]
    terms.update(*map(word_terms, texts[:MAX_TEXTS]))
    return " ".join(sorted(terms))


def reindex(
    connection: Connection, old: Sequence[tuple[int, str]], new: Sequence[tuple[int, str]]
) -> None:
    """Replace some events' `(position, terms)` in the index."""
    if not is_sqlite(connection):
        return
    # FTS5 writes a new segment whenever a row id is lower than the one before.
    removed = [("delete", *entry) for entry in sorted(set(old).difference(new))]
    insert_rows(connection, "event_terms", ("event_terms", "rowid", "terms"), removed)
    insert_rows(connection, "event_terms", ("rowid", "terms"), sorted(set(new).difference(old)))
