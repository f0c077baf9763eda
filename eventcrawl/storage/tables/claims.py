"""Tables of what sources, lookups and people said. Everything else is derived from these.

A listing's or venue listing's `id` gives the order of storing. A group is known by the lowest `id`
in it, and in public by that row's `public_id`.
"""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text, text

from eventcrawl.storage.tables.base import Instant, JsonText, metadata

listings = Table(
    "listings",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("public_id", Text, nullable=False),  # a digest of the source and the external id
    Column("source", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Column("event_id", Integer, nullable=False),
    Column("venue_listing_id", Integer, nullable=False),
    Column("movie_id", Text),
    Column("starts_at", Instant, nullable=False),
    Column("over_at", Instant, nullable=False),
    Column("former_starts", Text),  # instants that it was moved from, latest first, with spaces
    Column("fetched_at", Instant, nullable=False),
    Column("last_seen_at", Instant, nullable=False),
    Column("last_run_id", Integer),
    Column("gone_at", Instant),
    Column("payload", Text, nullable=False),  # the feed line
    Index("listings_by_public_id", "public_id", unique=True),
    Index("listings_by_source", "source", "over_at"),
    Index("listings_by_event", "event_id"),
    Index("listings_by_venue", "venue_listing_id", "starts_at"),
)

venue_listings = Table(
    "venue_listings",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("public_id", Text, nullable=False),  # a digest of the key
    Column("key", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("venue_id", Integer, nullable=False),
    Column("varies", Boolean, nullable=False),  # its listings have described it in several ways
    Column("retired", Boolean, nullable=False),  # no listing is held there any more
    Column("payload", Text, nullable=False),
    Index("venue_listings_by_public_id", "public_id", unique=True),
    Index("venue_listings_by_venue", "venue_id"),
)

locations = Table(  # a geocoder's answer for a venue listing
    "locations",
    metadata,
    Column("public_id", Text, primary_key=True),
    Column("latitude", Double),
    Column("longitude", Double),
    Column("place_id", Text),
    Column("origin", Text, nullable=False),
    Column("expires_at", Instant),
    Index("locations_by_expiry", "expires_at"),
)

performers = Table(
    "performers",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("source", Text, nullable=False),
    Column("name_key", Text, nullable=False),  # both keys are digests that include the source
    Column("id_key", Text),
    Column("name", Text, nullable=False),
    Column("external_id", Text),
    Index("performers_by_name", "name_key"),
    Index("performers_by_external_id", "id_key"),
)

appearances = Table(
    "appearances",
    metadata,
    Column("listing_id", Integer, primary_key=True),
    Column("performer_id", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

movies = Table(
    "movies",
    metadata,
    Column("id", Text, primary_key=True),
    Column("source", Text, nullable=False),
    Column("film", JsonText, nullable=False),  # as the source describes it
    Column("tmdb_id", Integer),
    Column("tmdb", JsonText),
)

Index("listings_by_movie", listings.c.movie_id, sqlite_where=text("movie_id IS NOT NULL"))

decisions = Table(
    "decisions",
    metadata,
    Column("position", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("targets", JsonText, nullable=False),
    Column("others", JsonText, nullable=False),
    Column("fields", JsonText, nullable=False),
    Column("about", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("made_at", Instant, nullable=False),
    Column("revoked_at", Instant),
    Column("series", JsonText),
    Column("claims", JsonText),
    Index("decisions_by_id", "id", unique=True),
)
