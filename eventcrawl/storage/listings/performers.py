"""Performers: one per external id, else per name, within a source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection

from eventcrawl.matching import performer_key
from eventcrawl.model.listing import Listing, Performer
from eventcrawl.storage.sql.bulk import (
    columns,
    delete_among,
    insert_rows,
    next_id,
    run_among,
    upsert,
)
from eventcrawl.storage.sql.encoding import digest, scrub
from eventcrawl.storage.tables.claims import appearances, performers


def store_performers(
    connection: Connection, batch: Mapping[int, Listing], edited: Collection[int]
) -> None:
    """Link listings, by row id, to their performers; the `edited` ones lose their old links."""
    delete_among(connection, appearances.c.listing_id, edited)
    claims = [
        (row_id, _claim(listing.source, performer))
        for row_id, listing in batch.items()
        for performer in listing.performers
    ]
    if not claims:
        return
    roster = _Roster(connection, [claim for _, claim in claims])
    links = {(row_id, roster.identify(claim)) for row_id, claim in claims}
    upsert(connection, performers, list(roster.changed.values()))
    insert_rows(connection, appearances.name, ("listing_id", "performer_id"), sorted(links))


def _claim(source: str, performer: Performer) -> dict[str, Any]:
    external_id = performer.external_id
    return {
        "source": scrub(source),
        "name_key": digest(source, performer_key(Performer(name=performer.name))),
        "id_key": digest(source, external_id) if external_id else None,
        "name": scrub(performer.name),
        "external_id": scrub(external_id) if external_id else None,
    }


class _Roster:
    """The stored performers that some claims could mean."""

    def __init__(self, connection: Connection, claims: list[dict[str, Any]]) -> None:
        self.changed: dict[int, dict[str, Any]] = {}
        self._next_id = next_id(connection, performers.c.id)
        self._by_id: dict[str, dict[str, Any]] = {}
        self._by_name: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        stored = {
            row.id: row
            for key in ("id_key", "name_key")
            for row in run_among(
                connection,
                columns(performers),
                performers.c[key],
                {c[key] for c in claims} - {None},
            )
        }
        for _, row in sorted(stored.items()):
            self._index(row._asdict())

    def identify(self, claim: dict[str, Any]) -> int:
        namesakes = self._by_name[claim["name_key"]]
        if not claim["id_key"] and namesakes:
            return int(namesakes[0]["id"])
        row = self._by_id.get(claim["id_key"])
        row = row or next((each for each in namesakes if not each["id_key"]), None)
        if row is None:
            row = {"id": self._next_id}
            self._next_id += 1
        if row | claim != row:
            row |= claim
            self._index(row)
            self.changed[row["id"]] = row
        return int(row["id"])

    def _index(self, row: dict[str, Any]) -> None:
        self._by_name[row["name_key"]].append(row)
        if row["id_key"]:
            self._by_id[row["id_key"]] = row
