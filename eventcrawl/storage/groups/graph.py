"""Keep stored groups equal to what grouping everything afresh would give.

Rows are the nodes of a graph whose edges are matching pairs and people's decisions. A row's group
depends only on its connected component, so a change is followed by two steps: `link` finds the
changed rows' edges again, and `regroup` groups whatever is reachable from them and from their
former groups.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from sqlalchemy import Connection, Table

from eventcrawl.matching import Comparison, Grouping, Lessons, Verdict
from eventcrawl.matching.blocking import Holders, crowded_keys, found_by, is_findable, tipped
from eventcrawl.matching.verdicts import DOUBTFUL_FROM
from eventcrawl.storage.decisions.in_force import Rulebook
from eventcrawl.storage.groups.lessons import stored_lessons
from eventcrawl.storage.sql.bulk import (
    Keys,
    chunks,
    columns,
    delete_among,
    insert_rows,
    run_among,
    update_rows,
    upsert,
)

CHUNK = 1000
MAX_LOADED = 6000


@dataclass(slots=True, eq=False, kw_only=True)
class Node(ABC):
    id: int
    public_id: str
    group_id: int
    live: bool  # False for a withdrawn listing, and for a venue listing with no listings

    @property
    @abstractmethod
    def record(self) -> Any:
        """The row, prepared for matching."""


N = TypeVar("N", bound=Node)
KeyPairs = list[tuple[Any, Any]]


class Edge(NamedTuple):
    a: int
    b: int
    same: bool
    apart: bool
    score: float


class Graph(ABC, Generic[N]):
    """One transaction's view of the listings, or of the venue listings."""

    table: ClassVar[Table]
    keys: ClassVar[Table]
    pairs: ClassVar[Table]
    group_column: ClassVar[str]

    def __init__(self, connection: Connection, rulebook: Rulebook) -> None:
        self.connection = connection
        self.rulebook = rulebook
        self.moved: set[int] = set()  # by the latest step of `regroup`
        self._loaded: dict[int, N] = {}
        self._disturbed: set[int] = set()  # their key became crowded, or ceased to be

    @cached_property
    def lessons(self) -> Lessons:
        return stored_lessons(self.connection)

    @abstractmethod
    def read(self, ids: Collection[int]) -> Iterable[N]: ...

    @abstractmethod
    def compare(self, a: N, b: N) -> Comparison: ...

    @abstractmethod
    def _group(self, records: list[Any], same: KeyPairs, different: KeyPairs) -> Grouping[Any]: ...

    def load(self, ids: Collection[int]) -> dict[int, N]:
        missing = [each for each in ids if each not in self._loaded]
        self._loaded.update((node.id, node) for node in self.read(missing))
        return {each: self._loaded[each] for each in ids}

    def ids_where(self, column: str, values: Keys) -> set[int]:
        rows = run_among(self.connection, columns(self.table, "id"), self.table.c[column], values)
        return {row[0] for row in rows}

    def unlink(self, ids: Collection[int]) -> None:
        """Delete the keys and pairs of rows that have changed."""
        own = run_among(self.connection, columns(self.keys, "key"), self.keys.c.id, ids)
        holders = self._holders({row[0] for row in own})
        delete_among(self.connection, self.keys.c.id, ids)
        self._unpair(ids)
        self._pair_again(tipped(holders, set(ids)))

    def link(self, ids: Iterable[int]) -> None:
        """Store the keys and pairs of rows that have none."""
        for chunk in chunks(sorted(ids), CHUNK):
            nodes = self._load_to_link(chunk)
            keys = [(key, node.id) for node in nodes.values() for key in node.record.keys]
            insert_rows(self.connection, self.keys.name, ("key", "id"), sorted(set(keys)))
            self._pair_again(tipped(self._pair(nodes), set(chunk)))

    def _load_to_link(self, ids: Collection[int]) -> dict[int, N]:
        self._limit_memory()
        return self.load(ids)

    def compare_again(self, pairs: Iterable[tuple[int, int]]) -> set[int]:
        """Judge stored pairs by new lessons, and return the rows to regroup."""
        ends: set[int] = set()
        for chunk in chunks(pairs, CHUNK):
            self._limit_memory()
            nodes = self.load({end for pair in chunk for end in pair})
            before = {(edge.a, edge.b): edge for edge in self._edges_from("a", nodes)}
            rows = [_pair_row(a, b, self.compare(nodes[a], nodes[b])) for a, b in chunk]
            for row in rows:
                pair = row["a"], row["b"]
                if old := before.get(pair):
                    row["apart"] = old.apart or row["score"] < DOUBTFUL_FROM
                if row["same"] or (old.same if old else row["score"] >= DOUBTFUL_FROM):
                    ends.update(pair)
            upsert(self.connection, self.pairs, rows)
        return ends

    def stored_pairs(self) -> list[tuple[int, int]]:
        return sorted((a, b) for a, b in self.connection.execute(columns(self.pairs, "a", "b")))

    def _pair(self, nodes: Mapping[int, N]) -> Holders[int]:
        """Store these rows' pairs, and return the holders of the keys that they probed."""
        probes = {each: node.record.probes for each, node in nodes.items()}
        holders = self._holders(set().union(*probes.values()))
        seekers: defaultdict[int, list[N]] = defaultdict(list)
        for each, node in nodes.items():
            for other in found_by(probes[each], holders):
                if other < each or other not in nodes:
                    seekers[other].append(node)
        crowded = crowded_keys(holders)
        for chunk in chunks(seekers, CHUNK):
            self._limit_memory()
            rows = [
                _pair_row(node.id, other.id, comparison)
                for other in self.load(chunk).values()
                for node in seekers[other.id]
                if not crowded or is_findable(node.record, other.record, crowded)
                if (comparison := self.compare(node, other)).score
            ]
            upsert(self.connection, self.pairs, rows)
        return holders

    def _pair_again(self, ids: set[int]) -> None:
        self._disturbed |= ids
        for chunk in chunks(sorted(ids), CHUNK):
            self._unpair(chunk)
            self._pair(self.load(chunk))

    def _unpair(self, ids: Collection[int]) -> None:
        for end in "ab":
            delete_among(self.connection, self.pairs.c[end], ids)

    def _holders(self, keys: set[int]) -> Holders[int]:
        holders: defaultdict[int, list[int]] = defaultdict(list)
        for key, holder in run_among(self.connection, columns(self.keys), self.keys.c.key, keys):
            holders[key].append(holder)
        return holders

    def regroup(self, ids: Iterable[int]) -> Iterator[list[list[N]]]:
        """Regroup around these rows, yielding the groups some at a time, each in storing order."""
        for chunk in chunks(sorted(self._disturbed.union(ids)), CHUNK):
            self._limit_memory()
            nodes, edges = self.reach(chunk)
            groups = [
                sorted(group, key=lambda node: node.id)
                for members, inner in self.components(nodes, edges)
                for group in self._partition(members, inner)
            ]
            self._save(groups, nodes, edges)
            yield groups

    def reach(self, ids: Collection[int]) -> tuple[dict[int, N], list[Edge]]:
        """Return what these rows reach by matches, decisions and stored groups, and its pairs."""
        nodes: dict[int, N] = {}
        edges: set[Edge] = set()
        frontier = set(ids)
        while frontier:
            found = self.load(frontier)
            nodes |= found
            touching = self._edges(frontier)
            edges.update(touching)
            frontier = {end for edge in touching if edge.same for end in (edge.a, edge.b)}
            frontier |= self.ids_where(self.group_column, {n.group_id for n in found.values()})
            fellows = self.rulebook.fellows(node.public_id for node in found.values())
            frontier |= self.ids_where("public_id", fellows)
            frontier -= nodes.keys()
        return nodes, list(edges)

    def _edges(self, ids: Collection[int]) -> list[Edge]:
        return self._edges_from("a", ids) + self._edges_from("b", ids)

    def _edges_from(self, end: str, ids: Collection[int]) -> list[Edge]:
        query = columns(self.pairs, *Edge._fields)
        rows = run_among(self.connection, query, self.pairs.c[end], ids)
        return [Edge(*row) for row in rows if row.score >= DOUBTFUL_FROM]

    def components(
        self, nodes: Mapping[int, N], edges: Iterable[Edge]
    ) -> Iterator[tuple[list[N], list[Edge]]]:
        """Split what `reach` found into parts that cannot affect each other."""
        matches = [edge for edge in edges if edge.same]
        links = [(edge.a, edge.b) for edge in matches]
        links += [(a.id, b.id) for a, b in _decided(self.rulebook.same, nodes.values())]
        part_of = {each: [node] for each, node in nodes.items()}
        for a, b in links:
            smaller, larger = sorted((part_of[a], part_of[b]), key=len)
            if smaller is not larger:
                larger += smaller
                part_of.update((node.id, larger) for node in smaller)
        inner: defaultdict[int, list[Edge]] = defaultdict(list)
        for edge in matches:
            inner[part_of[edge.a][0].id].append(edge)
        return ((part, inner[each]) for each, part in part_of.items() if part[0].id == each)

    def grouping(self, nodes: Collection[N]) -> Grouping[Any]:
        same, different = (
            [(a.record.key, b.record.key) for a, b in _decided(pairs, nodes)]
            for pairs in (self.rulebook.same, self.rulebook.different)
        )
        return self._group([node.record for node in nodes], same, different)

    def takes_part(self, node: N) -> bool:
        """Whether a row is grouped in its own right. The rest only follow their best match."""
        return node.live or self.rulebook.is_paired(node.public_id)

    def _partition(self, nodes: list[N], matches: list[Edge]) -> list[list[N]]:
        """Group one component.

        A row that is gone keeps its id alive, but neither joins two groups nor keeps out the
        listing that replaced it.
        """
        if len(nodes) == 1:
            return [nodes]
        if len(nodes) == 2 and not any(self.rulebook.is_paired(n.public_id) for n in nodes):
            return [nodes]  # a match with no third row to contradict it
        groups = self._groups_of([node for node in nodes if self.takes_part(node)])
        remnants = self._groups_of([node for node in nodes if not self.takes_part(node)])
        host_of = {node.id: group for group in groups for node in group}
        name_of = {node.id: node.public_id for node in nodes}
        for remnant in remnants:
            ids = {node.id for node in remnant}
            hosts = [
                (edge.score, name_of[far], far)
                for edge in matches
                for near, far in ((edge.a, edge.b), (edge.b, edge.a))
                if near in ids and far in host_of
            ]
            if hosts:
                host_of[max(hosts)[-1]].extend(remnant)
            else:
                groups.append(remnant)
        return groups

    def _groups_of(self, nodes: list[N]) -> list[list[N]]:
        if len(nodes) < 2:
            return [nodes] if nodes else []
        by_key = {node.record.key: node for node in nodes}
        return [[by_key[key] for key in group] for group in self.grouping(nodes).groups]

    def _save(self, groups: list[list[N]], nodes: Mapping[int, N], edges: Sequence[Edge]) -> None:
        moved = []
        for group in groups:
            for node in group:
                if node.group_id != group[0].id:
                    node.group_id = group[0].id
                    moved.append({"id": node.id, self.group_column: node.group_id})
        self.moved = {row["id"] for row in moved}
        update_rows(self.connection, self.table, moved)
        flipped = []
        for a, b, _, was_apart, _ in edges:
            together = a in nodes and b in nodes and nodes[a].group_id == nodes[b].group_id
            if together == was_apart:
                flipped.append({"a": a, "b": b, "apart": not together})
        update_rows(self.connection, self.pairs, flipped)

    def _limit_memory(self) -> None:
        if len(self._loaded) > MAX_LOADED:
            self._loaded.clear()


def _decided(pairs: Mapping[str, set[str]], nodes: Iterable[N]) -> list[tuple[N, N]]:
    named = {node.public_id: node for node in nodes if node.public_id in pairs}
    return [(named[a], named[b]) for a in named for b in pairs[a] if a < b and b in named]


def _pair_row(a: int, b: int, comparison: Comparison) -> dict[str, Any]:
    same = comparison.verdict is Verdict.SAME
    return {
        "a": max(a, b),
        "b": min(a, b),
        "same": same,
        "apart": not same,  # the likely outcome, which `regroup` corrects
        "score": comparison.score,
        "reasons": () if comparison.verdict is Verdict.DIFFERENT else comparison.reasons,
    }
