"""Turn groups of listings into events, and give a revision to each event that changed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, select

from eventcrawl.curation import fill_gaps
from eventcrawl.matching import choose_event, series_id, venue_key
from eventcrawl.model.event import Event
from eventcrawl.model.listing import ASSUMED, ONLINE
from eventcrawl.storage.decisions.claims import weigh_corrections
from eventcrawl.storage.decisions.in_force import Rulebook
from eventcrawl.storage.decisions.series import SeriesFinder
from eventcrawl.storage.events.histories import note_changes
from eventcrawl.storage.events.search_terms import reindex, terms_of
from eventcrawl.storage.events.sort_keys import position_of
from eventcrawl.storage.groups.by_hand import set_fields, written_venue
from eventcrawl.storage.groups.listing_graph import ListingNode
from eventcrawl.storage.rules.rule_sets import rules_in_force
from eventcrawl.storage.rules.ruled_lines import apply_rules
from eventcrawl.storage.sql.bulk import columns, next_id, run_among, update_rows, upsert
from eventcrawl.storage.sql.encoding import VENUE_PREFIX, digest, dump, load
from eventcrawl.storage.tables.claims import listings, movies, venue_listings
from eventcrawl.storage.tables.derived import events, venues
from eventcrawl.storage.tables.upkeep import removals

_STAMPS = ("revision", "sequence", "updated_at")
_VENUES = select(venue_listings.c.id, venues.c.line, venues.c.hidden).join(
    venues, venues.c.id == venue_listings.c.venue_id
)
_REMOVED = select(listings.c.id).join(
    removals,
    (removals.c.source == listings.c.source) & (listings.c.gone_at <= removals.c.removed_at),
)
_TMDB_IDS = select(movies.c.id, movies.c.tmdb_id).where(movies.c.tmdb_id.is_not(None))


class Publisher:
    """Publishes one set of groups, which includes every former group mate of its listings."""

    def __init__(
        self,
        connection: Connection,
        rulebook: Rulebook,
        priorities: Mapping[str, int],
        groups: list[list[ListingNode]],
    ) -> None:
        self._connection = connection
        self._rulebook = rulebook
        self._priorities = priorities
        self._groups = groups
        self._nodes = {node.public_id: node for group in groups for node in group}
        self._venues = self._read_venues()
        self._tmdb_ids = self._read_tmdb_ids()
        self._series = SeriesFinder(connection, rulebook.about_series)
        self._curation = rules_in_force(connection)
        gone = [node.id for node in self._nodes.values() if not node.live]
        self._removed = {row.id for row in run_among(connection, _REMOVED, listings.c.id, gone)}

    def publish(self, now: datetime) -> int:
        """Store the events that changed, and return how many did."""
        ids = [node.id for node in self._nodes.values()]
        stored = run_among(self._connection, columns(events), events.c.id, ids)
        before = {row.id: row for row in stored}
        rows = []
        for first, *others in self._groups:
            rows.append(self._event_row([first, *others]))
            rows += [merged_row(before[n.id], first.public_id) for n in others if n.id in before]
        same = {
            r["id"]: r["line"]
            for r in rows
            if r["id"] in before and before[r["id"]].hash == r["hash"]
        }
        remarked = [{"id": n, "line": line} for n, line in same.items() if before[n].line != line]
        update_rows(self._connection, events, remarked)
        rows = [row for row in rows if row["id"] not in same]
        if not rows:
            return 0
        for revision, row in enumerate(rows, next_id(self._connection, events.c.revision)):
            sequence = before[row["id"]].sequence + 1 if row["id"] in before else 0
            row |= zip(_STAMPS, (revision, sequence, now), strict=True)
        upsert(self._connection, events, rows)
        note_changes(self._connection, before, rows)
        replaced = [before[row["id"]] for row in rows if row["id"] in before]
        reindex(
            self._connection,
            [(row.position, row.terms) for row in replaced if row.position is not None],
            [(row["position"], row["terms"]) for row in rows if row["position"] is not None],
        )
        return len(rows)

    def _read_venues(self) -> dict[int, tuple[dict[str, Any], bool]]:
        ids = {node.venue_listing_id for node in self._nodes.values()}
        rows = run_among(self._connection, _VENUES, venue_listings.c.id, ids)
        return {each: (load(line), hidden) for each, line, hidden in rows}

    def _read_tmdb_ids(self) -> dict[str, int]:
        ids = {node.movie_id for node in self._nodes.values() if node.movie_id}
        rows = run_among(self._connection, _TMDB_IDS, movies.c.id, ids)
        return {row.id: row.tmdb_id for row in rows}

    def _event_row(self, group: list[ListingNode]) -> dict[str, Any]:
        speaking = [node for node in group if node.live] or group
        if len(speaking) > 1:
            speaking = sorted(speaking, key=self._rank)
        public_ids = [node.public_id for node in group]
        ranked = [node.listing for node in speaking]
        event = choose_event(ranked, self._priorities)
        fill_gaps(event, ranked)
        _keep_cancellation(event, [node for node in group if node.id not in self._removed])
        host = speaking[0] if len(speaking) == 1 else _host(event, speaking)
        venue, venue_hidden = self._venues[host.venue_listing_id]
        series = series_id(event, venue["id"])  # a corrected title keeps the event in its series
        fields, is_hidden = self._decided(group)
        set_fields(event, fields)
        if fields:
            own = self._rulebook.overriding(public_ids, self._nodes)
            weigh_corrections(event, ranked, [*self._series.about(group), *own])

        # A stored line has `room` and `online` only where they say something; see `with_place`.
        if room := self._room(speaking, host):
            venue = venue | {"room": room}
        if fields.get("venue"):
            venue, venue_hidden = self._move(event, fields["venue"]) or (venue, venue_hidden)
        if "room" in fields:
            venue = venue | {"room": fields["room"]}
        line = {"id": public_ids[0], **event.to_json(), "venue_data": venue, "series_id": series}
        if not line["online"]:
            del line["online"]
        if fields.get("tags"):
            line["tags"] = fields["tags"]
        self._link_movie(line, speaking)
        line["merged_into"] = line["withdrawn_because"] = None
        if venue_hidden or is_hidden:
            line |= {"status": "withdrawn", "withdrawn_because": "hidden"}
        elif not speaking[0].live:
            because = "source_removed" if speaking[0].id in self._removed else "missing"
            line |= {"status": "withdrawn", "withdrawn_because": because}
        if self._curation:
            apply_rules(self._curation, line)

        chosen, text = event.chosen, dump(line)
        terms = terms_of(line, ranked)
        over_at = chosen.over_at
        listed = not line["withdrawn_because"]
        first_day, last_day = chosen.local_days
        return {
            "id": group[0].id,
            "hash": _fingerprint(line, text, terms),
            "position": position_of(group[0].id, chosen.starts_at, over_at) if listed else None,
            "starts_at": chosen.starts_at,
            "over_at": over_at,
            "first_day": first_day.toordinal(),
            "last_day": last_day.toordinal(),
            "located": venue["latitude"] is not None,
            "terms": terms,
            "line": text,
        }

    def _decided(self, group: list[ListingNode]) -> tuple[dict[str, Any], bool]:
        """Return the fields set by hand, and whether it is hidden. One date beats its series."""
        public_ids = [node.public_id for node in group]
        own = self._rulebook.overrides(public_ids, self._nodes)
        of_series = self._series.about(group)
        fields = {name: value for each in of_series for name, value in each.fields.items()} | own
        is_hidden = not own.get("keep") and any(each.kind == "hide" for each in of_series)
        return fields, is_hidden or not self._rulebook.hidden.isdisjoint(public_ids)

    def _move(self, event: Event, venue: str) -> tuple[dict[str, Any], bool] | None:
        """Return the venue that a person gave an event, if known, and whether it is hidden."""
        chosen = event.chosen
        if not venue.startswith(VENUE_PREFIX):
            line, chosen.online = written_venue(venue, chosen)
            return line, False
        for row in run_among(self._connection, _VENUES, venue_listings.c.public_id, [venue]):
            line = load(row.line)
            chosen.online = line["name"] == ONLINE
            return line, row.hidden
        return None

    def _room(self, ranked: list[ListingNode], host: ListingNode) -> str | None:
        """Return the room that the first listing at the event's venue to name one gives."""
        venue_id = self._venues[host.venue_listing_id][0]["id"]
        there = (x for x in ranked if self._venues[x.venue_listing_id][0]["id"] == venue_id)
        return next(filter(None, (node.listing.venue_data.room for node in there)), None)

    def _rank(self, node: ListingNode) -> tuple[int, str, str]:
        listing = node.listing
        return -self._priorities.get(listing.source, 0), listing.source, listing.external_id

    def _link_movie(self, line: dict[str, Any], ranked: list[ListingNode]) -> None:
        ids = [node.movie_id for node in ranked if node.movie_id]
        line["movie_id"] = ids[0] if ids else None
        if line["movie"] and not line["movie"]["tmdb_id"]:
            line["movie"]["tmdb_id"] = next(filter(None, map(self._tmdb_ids.get, ids)), None)


def _fingerprint(line: dict[str, Any], text: str, terms: str) -> str:
    """Return what must change for a new revision. Whether a part was assumed is no news."""
    venue = line["venue_data"]
    if ASSUMED in venue["metadata"]:
        metadata = {key: value for key, value in venue["metadata"].items() if key != ASSUMED}
        text = dump(line | {"venue_data": venue | {"metadata": metadata}})
    return digest(text, terms)


def _host(event: Event, nodes: list[ListingNode]) -> ListingNode:
    """Return the listing whose venue the event takes."""
    keys = [venue_key(node.listing.source, node.listing.venue_data) for node in nodes]
    return nodes[keys.index(event.venue_key)]


def _keep_cancellation(event: Event, group: list[ListingNode]) -> None:
    """Keep an event cancelled when the source that cancelled it then removes its page."""
    if len(group) < 2:
        return
    still_listing = {node.listing.source for node in group if node.live}
    cancelling = [
        node.listing.source
        for node in group
        if node.listing.status == "cancelled" and node.listing.source not in still_listing
    ]
    if cancelling and event.chosen.status != "cancelled" and not event.previous_starts_at:
        event.chosen = replace(event.chosen, status="cancelled")
        event.provenance = event.provenance | {"status": min(cancelling)}


def merged_row(before: Row[Any], survivor: str, **fields: Any) -> dict[str, Any]:
    """Return an event's row as that of one merged into `survivor`, with `fields` in its line."""
    changes = fields | {"status": "merged", "merged_into": survivor, "withdrawn_because": None}
    text = dump(load(before.line) | changes | {"listings": []})
    row = {name: value for name, value in before._asdict().items() if name not in _STAMPS}
    return row | {"position": None, "line": text, "hash": digest(text, before.terms)}
