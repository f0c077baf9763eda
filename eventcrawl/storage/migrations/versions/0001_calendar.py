"""Sources, runs, listings, decisions, and the venues and events derived from them."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Text, text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sources",
        Column("slug", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("priority", Integer, nullable=False),
    )
    op.create_table(
        "runs",
        Column("id", Integer, primary_key=True),
        Column("source", Text, nullable=False),
        Column("scope", Text, nullable=False),
        Column("params", Text, nullable=False),
        Column("window_start", Double),
        Column("window_end", Double),
        Column("job_id", Text),
        Column("started_at", Double, nullable=False),
        Column("deadline_at", Double),
        Column("finished_at", Double),
        Column("outcome", Text, nullable=False),
        Column("cause", Text),
        Column("message", Text),
        Column("settlement", Text),
        Column("report", Text),
        Column("detail", Text),
        Index("runs_by_outcome", "outcome"),
        Index("runs_by_source", "source", "id"),
    )
    op.create_table(
        "sightings",
        Column("scope", Text, primary_key=True),
        Column("listing_id", Integer, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("missed_run_id", Integer),
        Column("held_at", Double),
        Index("sightings_held", "held_at", sqlite_where=text("held_at IS NOT NULL")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "fetches",
        Column("source", Text, primary_key=True),
        Column("key", Text, primary_key=True),
        Column("fetched_at", Double, nullable=False),
        Column("reported_at", Double, nullable=False),
        Column("etag", Text),
        Column("last_modified", Text),
        Column("external_ids", Text, nullable=False),
    )
    op.create_table(
        "hosts",
        Column("host", Text, primary_key=True),
        Column("free_at", Double, nullable=False),
    )
    op.create_table(
        "listings",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("public_id", Text, nullable=False),
        Column("source", Text, nullable=False),
        Column("hash", Text, nullable=False),
        Column("event_id", Integer, nullable=False),
        Column("venue_listing_id", Integer, nullable=False),
        Column("movie_id", Text),
        Column("starts_at", Double, nullable=False),
        Column("over_at", Double, nullable=False),
        Column("former_starts", Text),
        Column("fetched_at", Double, nullable=False),
        Column("last_seen_at", Double, nullable=False),
        Column("last_run_id", Integer),
        Column("gone_at", Double),
        Column("payload", Text, nullable=False),
        Index("listings_by_event", "event_id"),
        Index("listings_by_movie", "movie_id", sqlite_where=text("movie_id IS NOT NULL")),
        Index("listings_by_public_id", "public_id", unique=True),
        Index("listings_by_venue", "venue_listing_id", "starts_at"),
    )
    op.create_table(
        "venue_listings",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("public_id", Text, nullable=False),
        Column("key", Text, nullable=False),
        Column("source", Text, nullable=False),
        Column("venue_id", Integer, nullable=False),
        Column("varies", Boolean, nullable=False),
        Column("retired", Boolean, nullable=False),
        Column("payload", Text, nullable=False),
        Index("venue_listings_by_public_id", "public_id", unique=True),
        Index("venue_listings_by_venue", "venue_id"),
    )
    op.create_table(
        "locations",
        Column("public_id", Text, primary_key=True),
        Column("latitude", Double),
        Column("longitude", Double),
        Column("place_id", Text),
        Column("origin", Text, nullable=False),
        Column("expires_at", Double),
        Index("locations_by_expiry", "expires_at"),
    )
    op.create_table(
        "performers",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("source", Text, nullable=False),
        Column("name_key", Text, nullable=False),
        Column("id_key", Text),
        Column("name", Text, nullable=False),
        Column("external_id", Text),
        Index("performers_by_external_id", "id_key"),
        Index("performers_by_name", "name_key"),
    )
    op.create_table(
        "appearances",
        Column("listing_id", Integer, primary_key=True),
        Column("performer_id", Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "movies",
        Column("id", Text, primary_key=True),
        Column("source", Text, nullable=False),
        Column("film", Text, nullable=False),
        Column("tmdb_id", Integer),
        Column("tmdb", Text),
    )
    op.create_table(
        "decisions",
        Column("position", Integer, primary_key=True),
        Column("id", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("targets", Text, nullable=False),
        Column("others", Text, nullable=False),
        Column("fields", Text, nullable=False),
        Column("about", Text, nullable=False),
        Column("reason", Text, nullable=False),
        Column("made_at", Double, nullable=False),
        Column("revoked_at", Double),
        Index("decisions_by_id", "id", unique=True),
    )
    op.create_table(
        "venues",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("located", Boolean, nullable=False),
        Column("placeholder", Boolean, nullable=False),
        Column("hidden", Boolean, nullable=False),
        Column("line", Text, nullable=False),
        Column("provenance", Text, nullable=False),
        Index("venues_by_located", "located", "id"),
    )
    op.create_table(
        "events",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, nullable=False),
        Column("sequence", Integer, nullable=False),
        Column("updated_at", Double, nullable=False),
        Column("hash", Text, nullable=False),
        Column("position", BigInteger),
        Column("starts_at", Double, nullable=False),
        Column("over_at", Double, nullable=False),
        Column("first_day", Integer, nullable=False),
        Column("last_day", Integer, nullable=False),
        Column("located", Boolean, nullable=False),
        Column("terms", Text, nullable=False),
        Column("line", Text, nullable=False),
        Index("events_by_position", "position", "over_at", "last_day"),
        Index("events_by_revision", "revision", unique=True),
    )
    op.create_table(
        "state",
        Column("name", Text, primary_key=True),
        Column("value", Integer, nullable=False),
    )
    for kind in ("listing", "venue"):
        op.create_table(
            f"{kind}_keys",
            Column("key", BigInteger, primary_key=True),
            Column("id", Integer, primary_key=True),
            Index(f"{kind}_keys_by_id", "id"),
            sqlite_with_rowid=False,
        )
        op.create_table(
            f"{kind}_pairs",
            Column("a", Integer, primary_key=True),
            Column("b", Integer, primary_key=True),
            Column("same", Boolean, nullable=False),
            Column("apart", Boolean, nullable=False),
            Column("score", Double, nullable=False),
            Column("reasons", Text, nullable=False),
            Index(f"{kind}_pairs_by_b", "b"),
            Index(f"{kind}_pairs_in_doubt", "apart", "score"),
            sqlite_with_rowid=False,
        )
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE event_terms USING fts5(terms, content='', detail=none,"
            " columnsize=0, tokenize=\"ascii tokenchars '_'\")"
        )
    else:
        op.execute(
            "CREATE INDEX events_by_terms ON events USING gin (string_to_array(terms, ' '))"
            " WITH (gin_pending_list_limit = 512)"
        )
