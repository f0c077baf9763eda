"""Find the event, venue or listing that a person names."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, select

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import fold, shorten
from eventcrawl.storage.decisions.in_force import Rulebook
from eventcrawl.storage.groups.graph import Graph, Node
from eventcrawl.storage.groups.listing_graph import ListingGraph, ListingNode
from eventcrawl.storage.groups.venue_graph import VenueGraph, VenueNode
from eventcrawl.storage.sql.encoding import listing_id, load, scrub, venue_listing_id
from eventcrawl.storage.tables.derived import venues

Subject = Literal["event", "venue"]


@dataclass(frozen=True, slots=True)
class Target:
    """What a reference names: a whole group for an id, one member for `SOURCE:ID`."""

    subject: Subject
    graph: Graph[Any]
    node: Node
    group: list[Node]  # in storing order
    is_whole: bool

    @property
    def id(self) -> str:
        return self.group[0].public_id

    @property
    def named(self) -> list[Node]:
        return self.group if self.is_whole else [self.node]


class Finder:
    """Resolves ids and `SOURCE:ID` references. An unknown one raises CrawlError."""

    def __init__(self, connection: Connection, rulebook: Rulebook) -> None:
        places = VenueGraph(connection, rulebook)
        self.graphs: dict[Subject, Graph[Any]] = {
            "event": ListingGraph(connection, rulebook, places.rulings()),
            "venue": places,
        }

    def find(self, reference: str) -> Target:
        text = scrub(reference).strip()
        # A source's name may itself hold a colon.
        members = [
            listing_id(text[:n], text[n + 1 :]) for n, c in enumerate(text[:500]) if c == ":"
        ]
        ids = [*members, venue_listing_id(text)] if members else [text.lower()]
        for subject, graph in self.graphs.items():
            for node in graph.load(graph.ids_where("public_id", ids)).values():
                mates = graph.load(sorted(graph.ids_where(graph.group_column, [node.group_id])))
                return Target(subject, graph, node, list(mates.values()), is_whole=not members)
        raise CrawlError(
            Cause.BAD_INPUT,
            f"nothing stored is called {shorten(text)!r}; give an event's id (evt_…),"
            " a venue's id (ven_…) or a listing as SOURCE:EXTERNAL_ID",
        )

    def venues_named(self, name: str) -> list[dict[str, Any]]:
        """Return the `venue_data` of each real venue that has this whole name."""
        query = select(venues.c.line).where(~venues.c.placeholder).order_by(venues.c.id)
        lines, wanted = map(load, self.graphs["venue"].connection.scalars(query)), fold(name)
        return [x for x in lines if wanted in (fold(x["name"]), fold(f"{x['name']} {x['city']}"))]

    def find_two(self, first: str, second: str) -> tuple[Target, Target]:
        a, b = self.find(first), self.find(second)
        if a.subject != b.subject:
            raise CrawlError(Cause.BAD_INPUT, "give two events or two venues, not one of each")
        return a, b


def reference_of(node: Node) -> str:
    """Return the `SOURCE:ID` that names just this listing or venue listing."""
    key = node.record.key
    return key if isinstance(key, str) else ":".join(key)


def describe(node: Node) -> str:
    """Return one printable line by which a person knows a listing or a venue listing."""
    if isinstance(node, ListingNode):
        listing = node.listing
        start = f"{listing.local_start:{'%Y-%m-%d' if listing.all_day else '%Y-%m-%d %H:%M'}}"
        parts: list[str | None] = [listing.title, start, listing.venue_data.name]
    else:
        assert isinstance(node, VenueNode)
        parts = [node.data.name, node.data.address, node.data.city]
    return ", ".join(shorten(part) for part in parts if part)
