"""An index through which a run reads its own source's listings."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_index("listings_by_source", "listings", ["source", "over_at"])
