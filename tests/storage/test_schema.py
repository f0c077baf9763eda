import os
import subprocess
import sys
import zipfile

import pytest
from sqlalchemy import MetaData, column, inspect, select, table, update

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.storage.sql import upgrades
from eventcrawl.storage.sql.database import Database
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables.derived import listing_keys, state
from tests.support.cli import ROOT
from tests.support.listings import groups, listing, put


def execute(url, *statements):
    database = Database(url)
    database.write(lambda db: [db.exec_driver_sql(statement) for statement in statements])
    database.engine.dispose()


def layout(connection):
    """Every column, key and index, as the database itself describes them."""
    tables = inspect(connection)
    found = {
        name: (
            {
                c["name"]: (str(c["type"]), c["nullable"], c["default"])
                for c in tables.get_columns(name)
            },
            tables.get_pk_constraint(name)["constrained_columns"],
            sorted(
                (k["constrained_columns"], k["referred_table"])
                for k in tables.get_foreign_keys(name)
            ),
            sorted(k["column_names"] for k in tables.get_unique_constraints(name)),
        )
        for name in tables.get_table_names()
    }
    query = (
        "SELECT indexdef FROM pg_indexes"
        f" WHERE schemaname = 'public' AND tablename != '{upgrades.VERSION_TABLE}'"
    )
    if connection.dialect.name == "sqlite":
        query = (
            "SELECT sql FROM sqlite_master WHERE type = 'index' OR sql LIKE 'CREATE VIRTUAL%'"
            " UNION SELECT name FROM sqlite_master WHERE sql LIKE '%WITHOUT ROWID%'"
        )
    return found, set(connection.exec_driver_sql(query).scalars())


def test_the_migrations_make_exactly_the_tables(store, database_url, request, tmp_path):
    url = f"sqlite:///{tmp_path / 'migrated.db'}"
    if not store.database.is_sqlite:
        url = request.getfixturevalue("postgres").new_database()
    migrated = Database(url)
    migrated.write(upgrades.upgrade)
    assert migrated.read(layout) == store.database.read(layout)
    migrated.engine.dispose()


def test_the_first_schema_is_upgraded_on_open(database_url, tmp_path):
    def fill(connection):
        """Today's code writes only today's tables, so their rows are copied."""
        upgrades.upgrade(connection, "0001")
        (old := MetaData()).reflect(connection)
        for name in ("sources", "runs", "venue_listings", "listings"):
            keys = [x.name for x in old.tables[name].c if str(x) != "runs.id"]  # it has a sequence
            query = select(*map(column, keys)).select_from(table(name))
            rows = today.database.read(lambda db, query=query: db.execute(query).mappings().all())
            connection.execute(old.tables[name].insert(), rows)

    first = Database(database_url)
    with Store.open(f"sqlite:///{tmp_path / 'today.db'}") as today:
        put(today, listing())
        first.write(fill)
    first.engine.dispose()
    with Store.open(database_url) as store:
        put(store, listing("blog"))
        assert groups(store) == [["blog:1", "hall:1"]]


def test_a_newer_database_is_refused(store, database_url):
    execute(database_url, f"UPDATE {upgrades.VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(CrawlError, match=r"newer eventcrawl .* upgrade eventcrawl") as refused:
        Store.open(database_url)
    assert refused.value.cause == Cause.DATABASE


def test_another_programs_tables_are_left_alone(database_url):
    execute(database_url, "CREATE TABLE events (id integer)")
    with pytest.raises(CrawlError, match="another program's table 'events'"):
        Store.open(database_url)


def test_keys_from_an_earlier_release_are_made_again(store, database_url):
    put(store, listing())
    store.database.write(lambda db: db.execute(listing_keys.delete()))
    store.database.write(lambda db: db.execute(update(state).values(value=0)))
    with Store.open(database_url) as reopened:
        put(reopened, listing("blog"))
        assert groups(reopened) == [["blog:1", "hall:1"]]


def test_a_zipped_egg_creates_a_database_lightly_and_upgrades_it(tmp_path):
    """The second egg is a later release, with one more migration."""
    script = """
import sys
from eventcrawl.storage.sql import upgrades
from eventcrawl.storage import store
assert ".egg" in upgrades.__file__
with store.Store.open("sqlite:///a.db") as opened:
    tables = opened.database.read(upgrades._table_names)
heavy = ("alembic", "sqlalchemy.orm", "sqlalchemy.dialects.postgresql")
print("later" in tables, any(name in sys.modules for name in heavy))
"""
    later = (
        f"from alembic import op\nrevision = '9998'\ndown_revision = '{upgrades.revisions()[-1]}'\n"
        "def upgrade():\n    op.execute('CREATE TABLE later (id integer)')\n"
    )
    egg = tmp_path / "eventcrawl.egg"

    def opened():
        environment = os.environ | {"PYTHONPATH": str(egg)}
        return subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=environment
        )

    with zipfile.ZipFile(egg, "w") as archive:
        for file in (ROOT / "eventcrawl").rglob("*.*"):
            if "__pycache__" not in file.parts:
                archive.write(file, file.relative_to(ROOT))
    assert opened().split() == [b"False", b"False"]
    with zipfile.ZipFile(egg, "a") as archive:
        archive.writestr("eventcrawl/storage/migrations/versions/9998_later.py", later)
    assert opened().split() == [b"True", b"True"]
