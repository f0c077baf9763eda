"""Cached answers of geocoders and TMDB, and the state of each service."""

from alembic import op
from sqlalchemy import Column, Double, Index, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "lookups",
        Column("service", Text, primary_key=True),
        Column("question", Text, primary_key=True),
        Column("outcome", Text, nullable=False),
        Column("answer", Text),
        Column("asked_at", Double, nullable=False),
        Column("expires_at", Double),
        Index("lookups_by_expiry", "expires_at"),
    )
    op.create_table(
        "lookup_services",
        Column("service", Text, primary_key=True),
        Column("holder", Text),
        Column("held_until", Double),
        Column("rests_until", Double),
        Column("problem", Text),
    )
