"""A digest of each calendar that was fetched, by which an unchanged one is known."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("fetches", Column("digest", Text))
