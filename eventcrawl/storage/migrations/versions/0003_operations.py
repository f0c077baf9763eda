"""The schedule's leases, the signs of life of runs, snoozes, and what the digest has reported."""

from alembic import op
from sqlalchemy import Column, Double, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "leases",
        Column("name", Text, primary_key=True),
        Column("job_id", Text, nullable=False),
        Column("process", Text, nullable=False),
        Column("renewed_at", Double, nullable=False),
    )
    op.create_table(
        "pulses",
        Column("run_id", Integer, primary_key=True, autoincrement=False),
        Column("process", Text, nullable=False),
        Column("began_at", Double, nullable=False),
        Column("beat_at", Double, nullable=False),
    )
    op.create_table(
        "snoozes",
        Column("source", Text, primary_key=True),
        Column("until", Double, nullable=False),
    )
    op.create_table(
        "alerts",
        Column("source", Text, primary_key=True),
        Column("cause", Text, nullable=False),
        Column("told_at", Double, nullable=False),
    )
