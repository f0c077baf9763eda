"""Which records are worth comparing: those that find each other through an index key.

A key that too many records hold is crowded and finds nothing, which bounds the comparisons for each
record. Their other keys still work: "Storytime" at every library is found by its venue.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol, TypeVar

MAX_HOLDERS = 200

T = TypeVar("T")
Key = TypeVar("Key", str, tuple[str, str])
Holders = Mapping[int, list[T]]


class Indexed(Protocol):
    """If two records can match, the `probes` of each hold one of the other's `keys`.

    A record's probes include its own keys.
    """

    @property
    def keys(self) -> tuple[int, ...]: ...

    @property
    def probes(self) -> tuple[int, ...]: ...


def candidates(records: Mapping[Key, Indexed]) -> Iterator[tuple[Key, Key]]:
    """Yield each pair that is worth comparing, with the lower key first."""
    holders: defaultdict[int, list[Key]] = defaultdict(list)
    for name, record in records.items():
        for key in record.keys:
            holders[key].append(name)
    crowded = crowded_keys(holders)
    for name, record in records.items():
        for other in found_by(record.probes, holders):
            if name < other and (not crowded or is_findable(record, records[other], crowded)):
                yield name, other


def crowded_keys(holders: Holders[T]) -> set[int]:
    return {key for key, held in holders.items() if len(held) > MAX_HOLDERS}


def found_by(probes: Iterable[int], holders: Holders[T]) -> set[T]:
    lists = [holders[probe] for probe in probes if probe in holders]
    return {holder for held in lists if len(held) <= MAX_HOLDERS for holder in held}


def is_findable(record: Indexed, seeker: Indexed, crowded: set[int]) -> bool:
    """Whether each record finds the other, so that their order of arrival cannot matter."""
    return not (set(record.keys) - crowded).isdisjoint(seeker.probes)


def tipped(holders: Holders[T], changed: set[T]) -> set[T]:
    """Return the other holders of each key that is crowded only with the `changed` records."""
    others = (set(holders[key]) - changed for key in crowded_keys(holders))
    return {holder for rest in others if len(rest) <= MAX_HOLDERS for holder in rest}
