"""Connections and transactions, on SQLite and on PostgreSQL."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from eventcrawl.model.failures import Cause, CrawlError

T = TypeVar("T")

LOCK_SECONDS = 900
"""How long a writer waits for its turn. A rebuild holds the lock from start to end."""

RECONNECT_SECONDS = 60.0

_SQLITE_PRAGMAS = (
    "synchronous = NORMAL",
    "cache_size = -16384",
    "wal_autocheckpoint = 8192",
    "journal_size_limit = 67108864",
)
# A large batch changes pages all over the indexes; these write each of them out less often.
_SQLITE_BULK_PRAGMAS = ("cache_size = -65536", "wal_autocheckpoint = 65536")
# A write names its rows by key. Without fresh statistics, as in a first import, the planner would
# scan whole tables for them. The idle limit frees the lock of a node that lost its network.
_POSTGRESQL_LOCK = (
    "SET LOCAL enable_seqscan = off; SET LOCAL jit = off;"
    f" SET LOCAL lock_timeout = '{LOCK_SECONDS}s';"
    " SET LOCAL idle_in_transaction_session_timeout = '300s';"
    " SELECT pg_advisory_xact_lock(7311146994129855329)"
)
_URL_FORMS = "write sqlite:///eventcrawl.db or postgresql://USER:PASSWORD@HOST/NAME"


class Database:
    """Runs functions in transactions. Any trouble becomes a CrawlError that has no password."""

    def __init__(self, url: str, *, named_by: str = "EVENTCRAWL_DATABASE_URL") -> None:
        self._url = _parse(url, named_by)
        self._named_by = named_by
        self.is_sqlite = self._url.drivername == "sqlite"
        self._was_reached = False
        self._impatient_until = 0.0  # after one call has waited in vain, the next ones do not
        with self._reported():
            self.engine = (_sqlite if self.is_sqlite else _postgresql)(self._url)

    @property
    def name(self) -> str:
        url = self._url
        if self.is_sqlite:
            return url.database or ":memory:"
        return URL.create("postgresql", None, None, url.host, url.port, url.database).__str__()

    @property
    def is_absent(self) -> bool:
        """Whether connecting would make a new file."""
        return self.is_sqlite and not Path(self.name).exists()

    def write(self, work: Callable[[Connection], T], *, lock: bool = True, bulk: bool = False) -> T:
        """Run `work` as the only writer, and commit. It runs again if the connection drops.

        With `lock=False`, PostgreSQL lets it run beside other writers. With `bulk`, SQLite takes
        more memory.
        """

        def attempt(connection: Connection) -> T:
            if self.is_sqlite:
                for pragma in _SQLITE_BULK_PRAGMAS if bulk else ():
                    connection.exec_driver_sql(f"PRAGMA {pragma}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif lock:
                connection.exec_driver_sql(_POSTGRESQL_LOCK)
            result = work(connection)
            connection.commit()
            return result

        return self._retried(attempt)

    def read(self, work: Callable[[Connection], T]) -> T:
        """Run `work` on one consistent snapshot. It runs again if the connection drops."""
        return self._retried(lambda connection: work(self._frozen(connection)))

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Hold one consistent snapshot open, for results too large to gather."""
        with self._reported(), self.engine.connect() as connection:
            yield self._frozen(connection)

    def _frozen(self, connection: Connection) -> Connection:
        connection.exec_driver_sql(
            "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        )
        return connection

    def _retried(self, attempt: Callable[[Connection], T]) -> T:
        give_up_at = None
        with self._reported():
            while True:
                connected = False
                try:
                    with self.engine.connect() as connection:
                        connected = self._was_reached = True
                        self._impatient_until = 0.0
                        return attempt(connection)
                except DBAPIError as error:
                    dropped = error.connection_invalidated or not connected
                    now = time.monotonic()
                    give_up_at = give_up_at or now + RECONNECT_SECONDS
                    worth_retrying = dropped and self._was_reached and not self.is_sqlite
                    if not worth_retrying or now < self._impatient_until:
                        raise
                    if now > give_up_at:
                        self._impatient_until = now + RECONNECT_SECONDS
                        raise
                    time.sleep(0.25)

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            reason = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
            if not self._was_reached:
                reason += f"; check {self._named_by}"
            raise CrawlError(Cause.DATABASE, f"database {self.name}: {reason}") from None


def _parse(text: str, named_by: str) -> URL:
    try:
        scheme, _, rest = text.strip().partition(":")
        url = make_url(f"{scheme.lower()}:{rest}")
    except (ArgumentError, ValueError):
        message = f"{named_by} is not a database URL; {_URL_FORMS}"
        raise CrawlError(Cause.DATABASE, message) from None
    kind = url.get_backend_name()
    if kind == "sqlite":
        return url.set(drivername="sqlite")
    if kind not in ("postgres", "postgresql"):
        message = f"{named_by} names {kind}, which is not supported; {_URL_FORMS}"
        raise CrawlError(Cause.DATABASE, message)
    if "@" in f"{url.host}{url.database}":  # the rest of the password, which errors would show
        message = f"{named_by} has an @ in its password; write it as %40"
        raise CrawlError(Cause.DATABASE, message)
    return url.set(drivername="postgresql+psycopg2")


def _postgresql(url: URL) -> Engine:
    defaults = {"connect_timeout": "10", "keepalives_idle": "30", "application_name": "eventcrawl"}
    return create_engine(
        url.set(query={**defaults, **url.query}),
        client_encoding="utf8",
        isolation_level="READ COMMITTED",  # so that a writer sees what came before it got the lock
        executemany_mode="values_plus_batch",
        pool_pre_ping=True,
        use_native_hstore=False,
    )


def _sqlite(url: URL) -> Engine:
    arguments = {"timeout": LOCK_SECONDS, "check_same_thread": False}
    if not url.database or url.database == ":memory:":
        return create_engine(url, connect_args=arguments, poolclass=StaticPool)
    folder = Path(url.database).parent
    if not folder.is_dir():
        message = f"database {url.database}: the folder {folder} does not exist; create it"
        raise CrawlError(Cause.DATABASE, message)
    engine = create_engine(url, connect_args=arguments)
    event.listen(engine, "connect", _tune_sqlite)
    return engine


def _tune_sqlite(connection: Any, _: object) -> None:
    # The switch to WAL ignores the busy timeout when several processes make a new file at once.
    for tries_left in reversed(range(200)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except connection.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or not tries_left:
                raise
            time.sleep(0.05)
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
