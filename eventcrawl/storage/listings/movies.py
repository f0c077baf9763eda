"""The films that showtimes screen, one per source's film, and their TMDB matches."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, exists, select

from eventcrawl.model.listing import Listing, Movie
from eventcrawl.parsing.text import fold
from eventcrawl.storage.sql.bulk import upsert
from eventcrawl.storage.sql.encoding import digest, scrub
from eventcrawl.storage.tables.claims import listings, movies

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


def movie_id(source: str, movie: Movie) -> str:
    """Return the id of a source's film: by its external id, else by its title and year."""
    identity = [movie.external_id] if movie.external_id else [fold(movie.title), str(movie.year)]
    return "mov_" + digest(*map(scrub, (source, *identity)))


def store_movies(connection: Connection, batch: Iterable[Listing]) -> None:
    films = {movie_id(x.source, x.movie): (x.source, x.movie) for x in batch if x.movie}
    rows = [
        {"id": each, "source": scrub(source), "film": asdict(movie)}
        for each, (source, movie) in films.items()
    ]
    upsert(connection, movies, rows)


def unmatched_movies(store: Store, now: datetime, source: str | None = None) -> dict[str, Movie]:
    """Return, by id, the films that are still to be screened and have no TMDB id."""
    showing = exists().where(listings.c.movie_id == movies.c.id, listings.c.over_at > now)
    query = select(movies.c.id, movies.c.film).where(movies.c.tmdb_id.is_(None), showing)
    if source:
        query = query.where(movies.c.source == source)
    rows = store.database.read(lambda connection: connection.execute(query).all())
    return {row.id: Movie(**row.film) for row in rows if not row.film["tmdb_id"]}


def match_movie(
    store: Store, movie: str, tmdb_id: int | None, details: Any = None, *, now: datetime
) -> None:
    """Set or clear a film's TMDB match; its showtimes get `movie.tmdb_id` and a revision."""

    def work(connection: Connection) -> None:
        statement = movies.update().where(movies.c.id == movie)
        connection.execute(statement.values(tmdb_id=tmdb_id, tmdb=details))
        derivation = store.derivation(connection, now)
        showtimes = select(listings.c.id).where(listings.c.movie_id == movie)
        derivation.listings.affected.update(connection.scalars(showtimes))
        derivation.run()

    store.database.write(work)
