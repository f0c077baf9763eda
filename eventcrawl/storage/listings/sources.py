"""Stored sources: their names and priorities."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from eventcrawl.storage.groups.derivation import Derivation
from eventcrawl.storage.sql.bulk import insert_rows, upsert
from eventcrawl.storage.sql.encoding import scrub
from eventcrawl.storage.tables.claims import listings, venue_listings
from eventcrawl.storage.tables.crawling import sources

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

DEFAULT_PRIORITY = 50
_MAX_SLUG_LENGTH = 500  # PostgreSQL limits the size of an index entry


def slug_of(source: str) -> str:
    return scrub(source)[:_MAX_SLUG_LENGTH]


def add_sources(connection: Connection, names: Collection[str]) -> None:
    """Make these sources known, leaving alone those that are."""
    rows = [(slug, slug, DEFAULT_PRIORITY) for slug in sorted(map(slug_of, names))]
    insert_rows(connection, sources.name, sources.c.keys(), rows, "ON CONFLICT DO NOTHING")


def describe_source(
    connection: Connection, derive: Callable[[], Derivation], slug: str, name: str, priority: int
) -> None:
    """Store a source. A new priority is applied to its events and venues at once."""
    before = connection.scalar(select(sources.c.priority).where(sources.c.slug == slug))
    upsert(connection, sources, [{"slug": slug, "name": scrub(name), "priority": priority}])
    if before not in (None, priority):
        derivation = derive()
        for table, touched in (listings, derivation.listings), (venue_listings, derivation.venues):
            query = select(table.c.id).where(table.c.source == slug)
            touched.affected.update(connection.scalars(query))
        derivation.run()


def source_names(store: Store) -> dict[str, str]:
    """Return each known source's name by its slug."""
    query = select(sources.c.slug, sources.c.name)
    return store.database.read(lambda db: {row.slug: row.name for row in db.execute(query)})


def name_and_priority(store: Store, source: str) -> tuple[str, int]:
    """Return a source's stored name and priority, or the defaults for a new source."""
    query = select(sources.c.name, sources.c.priority).where(sources.c.slug == slug_of(source))
    row = store.database.read(lambda connection: connection.execute(query).first())
    return (row.name, row.priority) if row else (source, DEFAULT_PRIORITY)
