"""Removed sources, repeating events that were imported, and what changed in each event."""

from sqlalchemy import Boolean, Column, Integer, Table, Text

from eventcrawl.storage.tables.base import Instant, JsonText, metadata

removals = Table(  # a row stays if the source is added again
    "removals",
    metadata,
    Column("source", Text, primary_key=True),
    Column("removed_at", Instant, nullable=False),
    Column("last_run_id", Integer, nullable=False),  # runs up to this one no longer count
    Column("erased", Boolean, nullable=False),
    Column("listing_ids", JsonText, nullable=False),  # those that an undo brings back
)

kept_series = Table(
    "kept_series",
    metadata,
    Column("source", Text, primary_key=True),
    Column("key", Text, primary_key=True),  # a digest of the series' id
    Column("title", Text, nullable=False),
    Column("definition", JsonText, nullable=False),
    Column("external_ids", JsonText, nullable=False),  # of the dates that it last gave
    Column("rolled_at", Instant),  # NULL while its source is removed
)

event_histories = Table(  # see storage.events.histories
    "event_histories",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("history", JsonText, nullable=False),
)
