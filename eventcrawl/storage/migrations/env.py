"""Run the migrations inside the caller's transaction, which holds the writer lock."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
