"""The database, as a crawl or an import uses it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Self

from sqlalchemy import Connection, select

from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Fetch, RunReport, RunStart, Settlement, Written
from eventcrawl.storage.crawls import hosts, runs
from eventcrawl.storage.decisions.in_force import Rulebook, decisions_version, stored_decisions
from eventcrawl.storage.groups.derivation import Derivation, is_outdated, read_priorities, rebuild
from eventcrawl.storage.groups.lessons import is_learning_due
from eventcrawl.storage.listings.known import StoredListing, current_hashes, known_listings
from eventcrawl.storage.listings.unread_places import read_stored_places
from eventcrawl.storage.listings.writing import ListingBatch
from eventcrawl.storage.rules.curator import Curator
from eventcrawl.storage.sql import upgrades
from eventcrawl.storage.sql.bulk import among
from eventcrawl.storage.sql.database import Database
from eventcrawl.storage.sql.encoding import listing_id, load
from eventcrawl.storage.tables.claims import listings as listings_table

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

BULK = 1000


class Store:
    """The open database. Calls block, are thread-safe, and raise CrawlError(Cause.DATABASE)."""

    def __init__(self, database: Database, *, require_coordinates: bool = False) -> None:
        self.database = database
        self.engine = database.engine
        self.require_coordinates = require_coordinates
        self.curator = Curator(self)
        self._rulebook: tuple[tuple[int, ...], Rulebook] | None = None

    @classmethod
    def open(cls, url: str, *, require_coordinates: bool = False) -> Self:
        """Connect, creating or upgrading the database as needed.

        With `require_coordinates`, the calendar withholds events whose venue has none.
        """
        store = cls(Database(url), require_coordinates=require_coordinates)
        try:
            upgrades.prepare(store.database)
            if store.database.read(is_outdated):
                store.database.write(store._rebuild_if_outdated)
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def from_settings(cls, settings: BaseSettings, url: str | None = None) -> Self:
        """Open the database that the settings name, or the one at `url`."""
        required = settings.getbool("EVENTCRAWL_REQUIRE_COORDINATES")
        store = cls.open(url or settings["EVENTCRAWL_DATABASE_URL"], require_coordinates=required)
        store.curator = Curator(
            store, settings["EVENTCRAWL_CALENDAR"], settings["EVENTCRAWL_RECIPES"]
        )
        return store

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def begin_run(self, start: RunStart) -> int:
        return self.database.write(
            lambda db: runs.begin_run(db, self._deriver(db, start.started_at), start)
        )

    def write(
        self,
        listings: Sequence[Listing],
        *,
        run_id: int | None,
        now: datetime,
        replayed: Collection[str] = frozenset(),
    ) -> list[Written]:
        """Store listings of any sources in one transaction, and say what became of each.

        `replayed` holds the external ids that were fed from storage rather than fetched.
        """
        if not listings:
            return []
        batch = ListingBatch(listings, replayed)
        return self.database.write(
            lambda db: batch.write(db, self._deriver(db, now), run_id, now),
            bulk=len(listings) >= BULK,
        )

    def finish_run(self, run_id: int, report: RunReport, *, now: datetime) -> Settlement:
        """Store the report. Only a complete and healthy run counts listings as missing."""
        return self.database.write(
            lambda db: runs.finish_run(db, self._deriver(db, now), run_id, report, now)
        )

    def learn(self, *, now: datetime, sparing: bool = False) -> int:
        """Match by what the whole calendar now shows, and count the events that changed.

        It does nothing if no listing has changed, or, if `sparing`, too few of a large calendar's.
        """

        def work(connection: Connection) -> int:
            return self.derivation(connection, now).run(learn=True)

        due = self.database.read(lambda db: is_learning_due(db, sparing=sparing))
        return self.database.write(work) if due else 0

    def fetches(self, source: str) -> dict[str, Fetch]:
        return self.database.read(lambda db: runs.read_fetches(db, source))

    def listings(self, source: str, external_ids: Iterable[str]) -> list[Listing]:
        """Return those of the listings that are stored, withdrawn or not, in the order asked."""
        ids = [listing_id(source, each) for each in external_ids]
        field = listings_table.c

        def read(connection: Connection) -> dict[str, str]:
            query = select(field.public_id, field.payload)
            rows = connection.execute(query.where(among(connection, field.public_id, ids)))
            return {row.public_id: row.payload for row in rows}

        found = self.database.read(read)
        return [Listing.from_json(load(found[each])) for each in ids if each in found]

    def listing_hashes(self, source: str, now: datetime) -> dict[str, str] | None:
        """Return the hashes of a source's current listings by public id; None for a new source."""
        return self.database.read(lambda db: current_hashes(db, source, now))

    def known_listings(
        self, source: str, run_id: int | None, since: datetime | None, external_ids: list[str]
    ) -> list[StoredListing]:
        """Return a source's listings that are not over by `since`, and those with these ids."""
        return self.database.read(
            lambda db: known_listings(db, source, run_id, since, external_ids)
        )

    def priorities(self) -> dict[str, int]:
        """Return the priority of every known source."""
        return self.database.read(read_priorities)

    def reserve_host(self, host: str, seconds: float) -> float:
        """Book a request `seconds` before the host's next one, and return how long to wait."""
        return self.database.write(lambda db: hosts.reserve(db, host, seconds), lock=False)

    def defer_host(self, host: str, seconds: float) -> None:
        """Keep every process away from a host for a time, as Retry-After asks."""
        self.database.write(lambda db: hosts.defer(db, host, seconds), lock=False)

    def close_host(self, host: str, until: datetime) -> None:
        """Make every crawl of a host fail rather than wait, as a long Retry-After asks."""
        self.database.write(lambda db: hosts.close(db, host, until), lock=False)

    def host_closed_until(self, host: str) -> datetime | None:
        return self.database.read(lambda db: hosts.closed_until(db, host))

    def rebuild(self, *, now: datetime) -> int:
        """Group everything afresh in one transaction, and count the events that changed."""
        return self.database.write(lambda db: rebuild(self.derivation(db, now)))

    def rulebook(self, connection: Connection) -> Rulebook:
        """Return the committed decisions, which are read again only when they change."""
        version, cached = decisions_version(connection), self._rulebook
        if cached is None or cached[0] != version:
            cached = self._rulebook = version, Rulebook(stored_decisions(connection))
        return cached[1]

    def derivation(self, connection: Connection, now: datetime) -> Derivation:
        return Derivation(connection, self.rulebook(connection), now)

    def _deriver(self, connection: Connection, now: datetime) -> Callable[[], Derivation]:
        return lambda: self.derivation(connection, now)

    def _rebuild_if_outdated(self, connection: Connection) -> None:
        if is_outdated(connection):
            read_stored_places(connection)
            rebuild(self.derivation(connection, datetime.now(UTC)))
