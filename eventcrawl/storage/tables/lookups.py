"""What geocoders and TMDB answered, and whether they may be asked now."""

from sqlalchemy import Column, Double, Index, Table, Text

from eventcrawl.storage.tables.base import Instant, JsonText, metadata

lookups = Table(
    "lookups",
    metadata,
    Column("service", Text, primary_key=True),
    Column("question", Text, primary_key=True),  # a digest
    Column("outcome", Text, nullable=False),  # found, no_match or failed
    Column("answer", JsonText),
    Column("asked_at", Instant, nullable=False),
    Column("expires_at", Instant),
    Index("lookups_by_expiry", "expires_at"),
)

lookup_services = Table(
    "lookup_services",
    metadata,
    Column("service", Text, primary_key=True),
    Column("holder", Text),  # the one process that may ask it
    Column("held_until", Double),  # on the real clock
    Column("rests_until", Instant),
    Column("problem", Text),  # why it rests
)
