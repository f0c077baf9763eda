"""The stored lessons, by which every write matches, and the traits that they are drawn from."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import product

from sqlalchemy import Connection, select

from eventcrawl.matching import ListingRecord
from eventcrawl.matching.learning import Traits, learn, traits_of
from eventcrawl.matching.lessons import ANSWERS, NO_LESSONS, Lesson, Lessons, Topic
from eventcrawl.storage.decisions.in_force import stored_decisions
from eventcrawl.storage.sql.bulk import columns, next_id, run_among, upsert
from eventcrawl.storage.sql.encoding import digest, dump, load
from eventcrawl.storage.tables.claims import listings
from eventcrawl.storage.tables.derived import lessons, listing_traits, state

LARGE_FROM = 100_000
"""Listings from which a single run leaves learning until one in LARGE_SHARE has changed."""
LARGE_SHARE = 100

_CHANGES = "unlearned_changes"
_COUNT = select(state.c.value).where(state.c.name == _CHANGES)
_TRAITS = select(listings.c.public_id, listing_traits.c.traits).join(
    listing_traits, listing_traits.c.id == listings.c.id
)
_latest: tuple[str, Lessons] = ("", NO_LESSONS)  # by their digest, so valid for any database


def stored_lessons(connection: Connection) -> Lessons:
    global _latest
    name = connection.scalar(columns(lessons, "digest"))
    if name is None:
        return NO_LESSONS
    latest = _latest
    if latest[0] != name:
        rows = load(connection.scalar(columns(lessons, "lessons")))
        found = (Lesson(Topic(topic), tuple(subjects), why) for topic, subjects, why in rows)
        latest = _latest = name, Lessons(found)
    return latest[1]


def store_traits(connection: Connection, records: Mapping[int, ListingRecord]) -> None:
    rows = [{"id": n, "traits": dump(traits_of(record))} for n, record in records.items()]
    upsert(connection, listing_traits, rows)


def read_traits(connection: Connection, ids: Collection[int]) -> dict[int, Traits]:
    rows = run_among(connection, columns(listing_traits), listing_traits.c.id, ids)
    return {each: Traits(*load(text)) for each, text in rows}


def count_changes(connection: Connection, count: int) -> None:
    """Note that so many listings were written or withdrawn since the lessons were drawn."""
    if count:
        _set_changes(connection, (connection.scalar(_COUNT) or 0) + count)


def is_learning_due(connection: Connection, *, sparing: bool) -> bool:
    """Whether listings have changed; if `sparing`, enough to be worth reading a large calendar."""
    changes = connection.scalar(_COUNT)
    if not changes or not sparing:
        return bool(changes)
    stored = next_id(connection, listings.c.id)
    return stored < LARGE_FROM or changes * LARGE_SHARE >= stored


def draw_lessons(connection: Connection) -> set[Lesson]:
    """Store what the current listings and decisions teach, and return what came or went."""
    query = _TRAITS.with_only_columns(listing_traits.c.traits).where(listings.c.gone_at.is_(None))
    calendar = [Traits(*load(text)) for text in connection.scalars(query)]
    _set_changes(connection, 0)
    return _replace(connection, {*learn(calendar), *_answers(connection)})


def draw_answers(connection: Connection) -> set[Lesson]:
    """As `draw_lessons`, but only for what decisions teach."""
    learned = {each for each in stored_lessons(connection).all if each.topic not in ANSWERS}
    return _replace(connection, learned.union(_answers(connection)))


def _answers(connection: Connection) -> Iterable[Lesson]:
    """The first decision about two series holds for all their dates; later ones are exceptions."""
    decisions = [x for x in stored_decisions(connection) if x.others and not x.revoked_at]
    ids = {each for decision in decisions for each in decision.ids}
    rows = run_among(connection, _TRAITS, listings.c.public_id, ids)
    traits = {public_id: Traits(*load(text)) for public_id, text in rows}
    answers: dict[tuple[str, ...], Lesson] = {}
    for decision in decisions:
        topic = Topic.ONE_SERIES if decision.kind == "same" else Topic.TWO_SERIES
        for a, b in product(decision.targets, decision.others):
            if a != b and a in traits and b in traits and traits[a].is_near(traits[b]):
                both = tuple(sorted((traits[a].series, traits[b].series)))
                answers.setdefault(both, Lesson(topic, both, decision.id))
    return answers.values()


def _replace(connection: Connection, drawn: set[Lesson]) -> set[Lesson]:
    changed = drawn ^ stored_lessons(connection).all
    if changed:
        connection.execute(lessons.delete())
        if drawn:
            text = dump(sorted(drawn))
            connection.execute(lessons.insert(), {"digest": digest(text), "lessons": text})
    return changed


def _set_changes(connection: Connection, count: int) -> None:
    upsert(connection, state, [{"name": _CHANGES, "value": count}])
