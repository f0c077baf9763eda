"""Decisions about a series: every date of a title at a venue, those yet to be listed too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from eventcrawl.matching import prepare_venue, series_id
from eventcrawl.model.event import Event
from eventcrawl.model.listing import Listing
from eventcrawl.storage.decisions.in_force import Decision, SeriesTarget
from eventcrawl.storage.sql.bulk import among
from eventcrawl.storage.tables.claims import venue_listings

if TYPE_CHECKING:
    from eventcrawl.storage.groups.listing_graph import ListingGraph, ListingNode

_field = venue_listings.c


def series_of(connection: Connection, group: Sequence[ListingNode]) -> SeriesTarget:
    """Name an event's series by the titles and the venue listings that its sources give it.

    Unlike a `series_id`, these last when venues are merged or another source becomes the first.
    """
    ids = {node.venue_listing_id for node in _placed(group)}
    query = select(_field.public_id).where(among(connection, _field.id, ids))
    titles = {_title(node.listing) for node in group}
    return {"venues": sorted(connection.scalars(query)), "titles": sorted(titles)}


def dates_of(graph: ListingGraph, decision: Decision) -> list[ListingNode]:
    """Return, by start, the current listings of the series that a decision is about."""
    if not decision.series:
        return []
    mates = venue_mates(graph.connection, decision.series_venues)
    there = graph.ids_where("venue_listing_id", {x for ids in mates.values() for x in ids})
    nodes = (node for node in graph.load(sorted(there)).values() if node.live)
    dates = [node for node in nodes if _is_of([node], decision.series["titles"])]
    return sorted(dates, key=lambda node: node.listing.starts_at)


class SeriesFinder:
    """Finds which of some decisions are about an event's series."""

    def __init__(self, connection: Connection, decisions: Sequence[Decision]) -> None:
        self._decisions = decisions
        self._by_venue_listing: defaultdict[int, set[int]] = defaultdict(set)
        named = {venue for each in decisions for venue in each.series_venues}
        mates = venue_mates(connection, named) if named else {}
        for age, decision in enumerate(decisions):
            for venue in decision.series_venues:
                for mate in mates.get(venue, ()):
                    self._by_venue_listing[mate].add(age)

    def about(self, group: Sequence[ListingNode]) -> list[Decision]:
        """Return them in the order given."""
        if not any(node.venue_listing_id in self._by_venue_listing for node in group):
            return []
        there = {
            n for x in _placed(group) for n in self._by_venue_listing.get(x.venue_listing_id, ())
        }
        found = (self._decisions[age] for age in sorted(there))
        return [each for each in found if each.series and _is_of(group, each.series["titles"])]


def venue_mates(connection: Connection, public_ids: Iterable[str]) -> dict[str, list[int]]:
    """Return for each venue listing the row ids of all that are the same venue."""
    mate = venue_listings.alias("mate")
    query = select(_field.public_id, mate.c.id).join(mate, mate.c.venue_id == _field.venue_id)
    mates = defaultdict(list)
    for row in connection.execute(query.where(among(connection, _field.public_id, {*public_ids}))):
        mates[row.public_id].append(row.id)
    return mates


def _placed(group: Sequence[ListingNode]) -> Sequence[ListingNode]:
    """Leave out those at "TBA", which a source says of many places, if any names a venue."""
    named = (
        x for x in group if not prepare_venue(x.listing.source, x.listing.venue_data).placeholder
    )
    return list(named) or group


def _title(listing: Listing) -> str:
    return listing.movie.title if listing.movie else listing.title


def _is_of(group: Sequence[ListingNode], titles: list[str]) -> bool:
    return any(
        _key(node.listing, _title(node.listing)) == _key(node.listing, title)
        for node in group
        for title in titles
    )


def _key(listing: Listing, title: str) -> str:
    titled = replace(
        listing, title=title, movie=listing.movie and replace(listing.movie, title=title)
    )
    return series_id(Event(chosen=titled, venue_key="", listings=[]), "")
