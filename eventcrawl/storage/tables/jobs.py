"""The HTTP API's stored crawls, their pages, and what each caller has used."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from eventcrawl.storage.tables.base import Instant, JsonText, metadata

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
    Column("process", Text),  # see extensions.processes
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
