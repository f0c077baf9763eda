"""What an import needs to know about a source that a recipe may already describe."""

from __future__ import annotations

from sqlalchemy import select

from eventcrawl.storage.listings.sources import DEFAULT_PRIORITY, slug_of
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables.crawling import sources


def name_and_priority(store: Store, source: str) -> tuple[str, int]:
    """Return those of a known source, or the defaults for a new one."""
    query = select(sources.c.name, sources.c.priority).where(sources.c.slug == slug_of(source))
    row = store.database.read(lambda connection: connection.execute(query).first())
    return (row.name, row.priority) if row else (source, DEFAULT_PRIORITY)
