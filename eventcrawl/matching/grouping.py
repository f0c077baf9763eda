"""Turn scored pairs and people's decisions into groups, whatever the order of the input."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from eventcrawl.matching.blocking import Indexed, Key, candidates
from eventcrawl.matching.verdicts import Comparison, Verdict

Record = TypeVar("Record", bound=Indexed)

DECIDED = Comparison(Verdict.SAME, 1.0, ("a person merged them",))
SPLIT = "a person split them"


class Pair(NamedTuple, Generic[Key]):
    """Two record keys, `a < b`. In a refused union, the last reason is the refusal."""

    a: Key
    b: Key
    score: float
    reasons: tuple[str, ...]


@dataclass(slots=True)
class Grouping(Generic[Key]):
    """Every record is in one of `groups`. All lists come in an order fixed by their content.

    `joins` made the groups. `refused` pairs matched and `doubtful` ones nearly did; both kinds
    ended in different groups.
    """

    groups: list[tuple[Key, ...]] = field(default_factory=list)
    joins: list[Pair[Key]] = field(default_factory=list)
    refused: list[Pair[Key]] = field(default_factory=list)
    doubtful: list[Pair[Key]] = field(default_factory=list)


def form_groups(
    records: Mapping[Key, Record],
    same: Iterable[tuple[Key, Key]],
    different: Iterable[tuple[Key, Key]],
    compare: Callable[[Record, Record], Comparison],
    obstacle: Callable[[list[Record], list[Record]], str | None],
) -> Grouping[Key]:
    """Apply `same` decisions, then matching pairs from best to worst.

    No union crosses a `different`. A matching pair is also refused if `obstacle` names a reason
    against the records that matching has gathered on its two sides. What only a person added is
    no obstacle, or a merge would expel the records that it was meant to bring along.
    Two lone records meet no obstacle. Decisions on absent records are ignored.
    """
    result: Grouping[Key] = Grouping()
    group_of = {key: [key] for key in records}
    matched_with = dict(group_of)
    apart: defaultdict[Key, set[Key]] = defaultdict(set)
    for a, b in _present(different, records):
        apart[a].add(b)
        apart[b].add(a)

    def is_split(a: Key, b: Key) -> bool:
        return any(not apart[key].isdisjoint(group_of[b]) for key in group_of[a] if key in apart)

    def members(key: Key) -> list[Record]:
        return [records[member] for member in matched_with[key]]

    compared = ((compare(records[a], records[b]), a, b) for a, b in candidates(records))
    scored = [row for row in compared if row[0].verdict is not Verdict.DIFFERENT]
    scored.sort(key=lambda row: (-row[0].score, row[1], row[2]))
    decided = [(DECIDED, a, b) for a, b in _present(same, records)]
    for comparison, a, b in decided + scored:
        if matched_with[a] is matched_with[b]:
            continue
        pair: Pair[Key] = Pair(a, b, comparison.score, comparison.reasons)
        refusal = SPLIT if is_split(a, b) else None
        if comparison.verdict is Verdict.DOUBTFUL:
            if not refusal:
                result.doubtful.append(pair)
            continue
        lone = len(matched_with[a]) == len(matched_with[b]) == 1
        if not (refusal or lone or comparison is DECIDED):
            refusal = obstacle(members(a), members(b))
        if refusal:
            result.refused.append(pair._replace(reasons=(*pair.reasons, f"refused: {refusal}")))
            continue
        if comparison is not DECIDED:
            _unite(matched_with, a, b)
        if group_of[a] is not group_of[b]:
            _unite(group_of, a, b)
            result.joins.append(pair)

    for pairs in (result.refused, result.doubtful):
        pairs[:] = [each for each in pairs if group_of[each.a] is not group_of[each.b]]
    result.groups = sorted(tuple(group) for key, group in group_of.items() if key == group[0])
    return result


def _unite(group_of: dict[Key, list[Key]], a: Key, b: Key) -> None:
    union = sorted(group_of[a] + group_of[b])
    group_of.update(dict.fromkeys(union, union))


def _present(
    pairs: Iterable[tuple[Key, Key]], records: Mapping[Key, Record]
) -> list[tuple[Key, Key]]:
    return sorted({(min(a, b), max(a, b)) for a, b in pairs if a in records and b in records})
