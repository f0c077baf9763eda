"""Bring a database to this release's schema. Alembic is imported only to upgrade an older one."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.storage.sql.bulk import is_sqlite
from eventcrawl.storage.sql.database import Database
from eventcrawl.storage.tables import all_tables

_MIGRATIONS = files("eventcrawl.storage") / "migrations"
VERSION_TABLE = "eventcrawl_version"  # not Alembic's default, which another program may be using


def revisions() -> list[str]:
    """Return the migrations' revisions, oldest first: the numbers that their files begin with."""
    names = (file.name for file in (_MIGRATIONS / "versions").iterdir())
    return sorted(name[:4] for name in names if name[:4].isdigit() and name.endswith(".py"))


def prepare(database: Database) -> None:
    """Create or upgrade the schema. Safe when several processes do so at once."""
    known = revisions()
    if database.read(_stored_revision) == known[-1]:
        return

    def bring_up(connection: Connection) -> None:
        stored = _stored_revision(connection)
        if stored is None:
            _create(connection, database.name, known[-1])
        elif stored not in known:
            raise CrawlError(
                Cause.DATABASE,
                f"database {database.name} was written by a newer eventcrawl (schema {stored};"
                f" this release knows up to {known[-1]}); upgrade eventcrawl",
            )
        elif stored != known[-1]:
            upgrade(connection)

    database.write(bring_up)


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Run the migrations, from a copy because Alembic cannot read inside a zipped egg."""
    from alembic import command
    from alembic.config import Config

    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "versions").mkdir()
        (folder / "env.py").write_bytes((_MIGRATIONS / "env.py").read_bytes())
        for file in (_MIGRATIONS / "versions").iterdir():
            if file.name.endswith(".py"):
                (folder / "versions" / file.name).write_bytes(file.read_bytes())
        config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
        config.set_main_option("script_location", name.replace("%", "%%"))
        command.upgrade(config, revision)


def _table_names(connection: Connection) -> set[str]:
    query = (
        "SELECT name FROM sqlite_master WHERE type = 'table'"
        if is_sqlite(connection)
        else "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    )
    return set(connection.exec_driver_sql(query).scalars())


def _stored_revision(connection: Connection) -> str | None:
    if VERSION_TABLE not in _table_names(connection):
        return None
    return connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()


def _create(connection: Connection, name: str, head: str) -> None:
    metadata = all_tables()
    if taken := sorted(_table_names(connection) & metadata.tables.keys()):
        raise CrawlError(
            Cause.DATABASE,
            f"database {name} has another program's table {taken[0]!r};"
            " set EVENTCRAWL_DATABASE_URL to a database of its own",
        )
    metadata.create_all(connection, checkfirst=False)
    connection.exec_driver_sql(
        f"CREATE TABLE {VERSION_TABLE} (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"
    )
    connection.exec_driver_sql(f"INSERT INTO {VERSION_TABLE} VALUES ('{head}')")
