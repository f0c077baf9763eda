"""The HTTP API's stored crawls, their pages, and what each caller has used."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, Index, Integer, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "jobs",
        Column("id", Text, primary_key=True),
        Column("owner", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("options", Text, nullable=False),
        Column("stats", Text, nullable=False),
        Column("page_count", Integer, nullable=False),
        Column("beats", Integer, nullable=False),
        Column("process", Text),
        Column("created_at", Double, nullable=False),
        Column("finished_at", Double),
        Column("webhook", Text),
        Column("webhook_due", Double),
        Index("jobs_by_status", "status"),
        Index("jobs_by_end", "finished_at"),
        Index("jobs_by_webhook", "webhook_due"),
    )
    op.create_table(
        "pages",
        Column("job_id", Text, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("page", Text, nullable=False),
    )
    op.create_table(
        "page_usage",
        Column("owner", Text, primary_key=True),
        Column("day", Text, primary_key=True),
        Column("pages", BigInteger, nullable=False),
    )
