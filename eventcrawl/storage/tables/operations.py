"""Tables of unattended work: leases, heartbeats, snoozes, alerts, and the HTTP API's jobs."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from eventcrawl.storage.tables.base import Instant, JsonText, metadata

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

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),  # a token's name; empty without tokens
    Column("status", Text, nullable=False),
    Column("options", JsonText, nullable=False),
    Column("stats", JsonText, nullable=False),
    Column("page_count", Integer, nullable=False),
    Column("beats", Integer, nullable=False),  # rises while its process lives
    Column("process", Text),  # see crawls.processes
    Column("created_at", Instant, nullable=False),
    Column("finished_at", Instant),
    Column("webhook", JsonText),
    Column("webhook_due", Double),  # of the next attempt, on the real clock
    Index("jobs_by_status", "status"),
    Index("jobs_by_end", "finished_at"),
    Index("jobs_by_webhook", "webhook_due"),
)

pages = Table(
    "pages",
    metadata,
    Column("job_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),  # from 1, in the order stored
    Column("page", Text, nullable=False),  # JSON
)

page_usage = Table(
    "page_usage",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("day", Text, primary_key=True),  # in UTC
    Column("pages", BigInteger, nullable=False),
)
