"""Removed sources, repeating events that were imported, and what changed in each event."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, Text

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "removals",
        Column("source", Text, primary_key=True),
        Column("removed_at", Double, nullable=False),
        Column("last_run_id", Integer, nullable=False),
        Column("erased", Boolean, nullable=False),
        Column("listing_ids", Text, nullable=False),
    )
    op.create_table(
        "kept_series",
        Column("source", Text, primary_key=True),
        Column("key", Text, primary_key=True),
        Column("title", Text, nullable=False),
        Column("definition", Text, nullable=False),
        Column("external_ids", Text, nullable=False),
        Column("rolled_at", Double),
    )
    op.create_table(
        "event_histories",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("history", Text, nullable=False),
    )
