"""The rules in force, and decisions about a series."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "rule_sets",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("files", sa.Text, nullable=False),
        sa.Column("changed_at", sa.BigInteger, nullable=False),
        sa.Column("places", sa.Text, nullable=False),
        sa.Column("digest", sa.Text),
        sa.Column("content", sa.Text, nullable=False),
    )
    op.add_column("decisions", sa.Column("series", sa.Text))
