"""What the sources said of a field when a person set it."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("decisions", Column("claims", Text))
