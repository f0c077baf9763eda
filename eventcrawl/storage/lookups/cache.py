"""The cache of lookups, whose turn it is to ask a service, and what is due to be asked again."""

from __future__ import annotations

import json
import time
from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, exists, select

from eventcrawl.model.listing import VenueData
from eventcrawl.storage.listings.movies import match_movie
from eventcrawl.storage.lookups.locations import in_use
from eventcrawl.storage.sql.bulk import among, upsert
from eventcrawl.storage.sql.encoding import scrub
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables.claims import listings, locations, movies, venue_listings
from eventcrawl.storage.tables.lookups import lookup_services as services
from eventcrawl.storage.tables.lookups import lookups


@dataclass(frozen=True, slots=True, kw_only=True)
class Lookup:
    """The last outcome of a question. `failed` is no answer: the question is asked again, last."""

    outcome: Literal["found", "no_match", "failed"]
    answer: Any = None
    asked_at: datetime
    expires_at: datetime | None


def recall(store: Store, service: str, questions: Collection[str]) -> dict[str, Lookup]:
    def read(connection: Connection) -> dict[str, Lookup]:
        asked = among(connection, lookups.c.question, questions)
        rows = connection.execute(select(lookups).where(lookups.c.service == service, asked))
        return {
            row.question: Lookup(**{name: getattr(row, name) for name in Lookup.__slots__})
            for row in rows
        }

    return store.database.read(read)


def remember(store: Store, service: str, question: str, lookup: Lookup) -> None:
    row = {"service": service, "question": question, **asdict(lookup)}
    store.database.write(lambda connection: upsert(connection, lookups, [row]), lock=False)


def has_answered(store: Store, service: str) -> bool:
    """Whether anything that the service found is still kept."""
    query = select(exists().where(lookups.c.service == service, lookups.c.outcome == "found"))
    return bool(store.database.read(lambda connection: connection.scalar(query)))


def forget_misses(store: Store) -> None:
    """Let everything that was not found be asked again."""
    statement = lookups.delete().where(lookups.c.outcome != "found")
    store.database.write(lambda connection: connection.execute(statement))


def erase_expired(store: Store, now: datetime) -> None:
    """Erase the answers that may no longer be kept, and the film matches made from them."""
    due = lookups.c.expires_at <= now
    if not store.database.read(lambda connection: connection.scalar(select(exists().where(due)))):
        return
    matched = select(movies.c.id, movies.c.tmdb).where(movies.c.tmdb.is_not(None))
    for row in store.database.read(lambda connection: connection.execute(matched).all()):
        if row.tmdb["expires_at"] <= now.timestamp():
            match_movie(store, row.id, None, now=now)
    store.database.write(lambda connection: connection.execute(lookups.delete().where(due)))


def link_film(store: Store, movie: str, found: Lookup, now: datetime) -> None:
    assert found.expires_at is not None
    match_movie(store, movie, found.answer, {"expires_at": found.expires_at.timestamp()}, now=now)


def take_turn(store: Store, service: str, holder: str, seconds: float) -> bool:
    """Make `holder` the only one to ask a service for a time, unless another is. 0 gives it up."""

    def work(connection: Connection) -> bool:
        row = connection.execute(select(services).where(services.c.service == service)).first()
        if row and row.holder != holder and (row.held_until or 0) > time.time():
            return False
        turn = {"service": service, "holder": holder, "held_until": time.time() + seconds}
        upsert(connection, services, [turn])
        return True

    return store.database.write(work)


def rest(store: Store, service: str, until: datetime, problem: str) -> None:
    """Keep every process from asking a service that has refused us."""
    row = {"service": service, "rests_until": until, "problem": scrub(problem)}
    store.database.write(lambda connection: upsert(connection, services, [row]))


def resting(store: Store, service: str, now: datetime) -> tuple[datetime, str] | None:
    """Return until when and why, if the service is not to be asked."""
    query = select(services).where(services.c.service == service, services.c.rests_until > now)
    row = store.database.read(lambda connection: connection.execute(query).first())
    return (row.rests_until, row.problem) if row else None


def venues_to_renew(store: Store, before: datetime, now: datetime) -> dict[str, VenueData]:
    """Return, by id, the venue listings in use whose looked-up coordinates expire by `before`."""
    query = (
        select(venue_listings.c.public_id, venue_listings.c.payload)
        .join(locations, locations.c.public_id == venue_listings.c.public_id)
        .where(locations.c.expires_at <= before, in_use(now))
        .order_by(locations.c.expires_at)
    )
    rows = store.database.read(lambda connection: connection.execute(query).all())
    return {row.public_id: VenueData(**json.loads(row.payload)) for row in rows}


def countries_of_films(store: Store, movie_ids: Collection[str]) -> dict[str, str | None]:
    """Return the country of a cinema that screens each film."""

    def read(connection: Connection) -> dict[str, str | None]:
        query = (
            select(listings.c.movie_id, venue_listings.c.payload)
            .join(venue_listings, venue_listings.c.id == listings.c.venue_listing_id)
            .where(listings.c.movie_id.is_not(None))
            .where(among(connection, listings.c.movie_id, movie_ids))
            .distinct()
            .order_by(venue_listings.c.payload)
        )
        return {film: json.loads(venue)["country"] for film, venue in connection.execute(query)}

    return store.database.read(read)
