"""Until when a host, or a subscribed calendar, is left alone."""

from alembic import op
from sqlalchemy import Column, Double, Integer, LargeBinary, Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "closed_hosts",
        Column("host", Text, primary_key=True),
        Column("until", Double, nullable=False),
    )
    op.create_table(
        "subscriptions",
        Column("address", Text, primary_key=True),
        Column("next_at", Double, nullable=False),
        Column("status", Integer),
        Column("content_type", Text),
        Column("body", LargeBinary),
    )
