"""The schedule's leases, the signs of life of runs, snoozes, and what the digest has reported."""

from sqlalchemy import Column, Double, Integer, Table, Text

from eventcrawl.storage.tables.base import Instant, metadata

leases = Table(  # the right to start a source, or to send the digest
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("job_id", Text, nullable=False),
    Column("process", Text, nullable=False),  # the holder
    Column("renewed_at", Double, nullable=False),  # seconds since 1970, on the real clock
)

pulses = Table(
    "pulses",
    metadata,
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("process", Text, nullable=False),
    Column("began_at", Double, nullable=False),  # both on the real clock
    Column("beat_at", Double, nullable=False),
)

snoozes = Table(
    "snoozes",
    metadata,
    Column("source", Text, primary_key=True),
    Column("until", Instant, nullable=False),
)

alerts = Table(
    "alerts",
    metadata,
    Column("source", Text, primary_key=True),
    Column("cause", Text, nullable=False),
    Column("told_at", Instant, nullable=False),
)
