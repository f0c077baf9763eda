"""What matching learns from the whole calendar, and what it learns it from."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "listing_traits",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("traits", Text, nullable=False),
    )
    op.create_table(
        "lessons",
        Column("digest", Text, primary_key=True),
        Column("lessons", Text, nullable=False),
    )
