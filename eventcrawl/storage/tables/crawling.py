"""Sources, their runs, and what one run leaves for the next."""

from sqlalchemy import Column, Double, Index, Integer, LargeBinary, Table, Text, text

from eventcrawl.storage.tables.base import Instant, JsonText, metadata

sources = Table(
    "sources",
    metadata,
    Column("slug", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("priority", Integer, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", Text, nullable=False),
    Column("scope", Text, nullable=False),  # a digest of the source and the params
    Column("params", JsonText, nullable=False),
    Column("window_start", Instant),
    Column("window_end", Instant),
    Column("job_id", Text),
    Column("started_at", Instant, nullable=False),
    Column("deadline_at", Instant),
    Column("finished_at", Instant),
    Column("outcome", Text, nullable=False),  # running, ok or failed
    Column("cause", Text),
    Column("message", Text),
    Column("settlement", JsonText),
    Column("report", JsonText),  # the counts
    Column("detail", JsonText),  # rejected rows and evidence; recent runs only
    Index("runs_by_source", "source", "id"),
    Index("runs_by_outcome", "outcome"),
)

sightings = Table(  # a scope has listed a listing, and so may later miss it
    "sightings",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("listing_id", Integer, primary_key=True),
    Column("run_id", Integer, nullable=False),  # the last run that saw it
    Column("missed_run_id", Integer),  # the first run since then that counted it as missing
    Column("held_at", Instant),  # when it vanished in a mass disappearance
    Index("sightings_held", "held_at", sqlite_where=text("held_at IS NOT NULL")),
    sqlite_with_rowid=False,
)

fetches = Table(
    "fetches",
    metadata,
    Column("source", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("fetched_at", Instant, nullable=False),
    Column("reported_at", Instant, nullable=False),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("external_ids", JsonText, nullable=False),
    Column("digest", Text),
)

hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    Column("free_at", Double, nullable=False),  # seconds since 1970, on the real clock
)

closed_hosts = Table(  # those that sent a long Retry-After
    "closed_hosts",
    metadata,
    Column("host", Text, primary_key=True),
    Column("until", Instant, nullable=False),
)

subscriptions = Table(  # the calendars fetched within the hour, and their replies once they are in
    "subscriptions",
    metadata,
    Column("address", Text, primary_key=True),  # a digest, since a private calendar's is a secret
    Column("next_at", Instant, nullable=False),
    Column("status", Integer),
    Column("content_type", Text),
    Column("body", LargeBinary),
)
