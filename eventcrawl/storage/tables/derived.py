"""What is derived from listings and decisions, and made again by `rebuild`."""

from sqlalchemy import (
    DDL,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
    event,
)

from eventcrawl.storage.tables.base import Instant, JsonText, metadata


def _keys(name: str) -> Table:
    """Return a table of blocking keys. Two rows are compared if one probes a key of the other."""
    return Table(
        name,
        metadata,
        Column("key", BigInteger, primary_key=True),
        Column("id", Integer, primary_key=True),
        Index(f"{name}_by_id", "id"),
        sqlite_with_rowid=False,
    )


def _pairs(name: str) -> Table:
    """Rows that match, nearly match, or might with other lessons, with `a > b`."""
    return Table(
        name,
        metadata,
        Column("a", Integer, primary_key=True),
        Column("b", Integer, primary_key=True),
        Column("same", Boolean, nullable=False),
        Column("apart", Boolean, nullable=False),  # they ended in different groups
        Column("score", Double, nullable=False),
        Column("reasons", JsonText, nullable=False),
        Index(f"{name}_by_b", "b"),
        Index(f"{name}_in_doubt", "apart", "score"),
        sqlite_with_rowid=False,
    )


listing_keys = _keys("listing_keys")
listing_pairs = _pairs("listing_pairs")
venue_keys = _keys("venue_keys")
venue_pairs = _pairs("venue_pairs")

listing_traits = Table(  # see matching.learning
    "listing_traits",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("traits", Text, nullable=False),
)

lessons = Table(  # one row holds them all, as they are read and replaced together
    "lessons",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("lessons", Text, nullable=False),
)

venues = Table(
    "venues",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("located", Boolean, nullable=False),
    Column("placeholder", Boolean, nullable=False),
    Column("hidden", Boolean, nullable=False),
    Column("line", Text, nullable=False),  # an export line's venue_data
    Column("provenance", Text, nullable=False),
    Index("venues_by_located", "located", "id"),
)

events = Table(  # rows are never deleted, so the highest revision is the current one
    "events",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False),
    Column("sequence", Integer, nullable=False),
    Column("updated_at", Instant, nullable=False),
    Column("hash", Text, nullable=False),
    Column("position", BigInteger),  # see storage.positions; NULL when off the calendar
    Column("starts_at", Instant, nullable=False),
    Column("over_at", Instant, nullable=False),
    Column("first_day", Integer, nullable=False),  # local dates, as ordinals
    Column("last_day", Integer, nullable=False),
    Column("located", Boolean, nullable=False),
    Column("terms", Text, nullable=False),  # see storage.terms
    Column("line", Text, nullable=False),
    Index("events_by_revision", "revision", unique=True),
    Index("events_by_position", "position", "over_at", "last_day"),
)

state = Table(
    "state",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Integer, nullable=False),
)

_TERM_INDEX = {
    "sqlite": "CREATE VIRTUAL TABLE event_terms USING fts5(terms, content='', detail=none,"
    " columnsize=0, tokenize=\"ascii tokenchars '_'\")",
    "postgresql": "CREATE INDEX events_by_terms ON events USING gin (string_to_array(terms, ' '))"
    " WITH (gin_pending_list_limit = 512)",
}
for _dialect, _sql in _TERM_INDEX.items():
    event.listen(events, "after_create", DDL(_sql).execute_if(dialect=_dialect))  # type: ignore[no-untyped-call]
