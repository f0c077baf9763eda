"""What a change did to the coming events, as seen inside its own transaction."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, select

from eventcrawl.storage.events.calendar import Line
from eventcrawl.storage.rules.ruled_lines import as_exported
from eventcrawl.storage.sql.bulk import next_id
from eventcrawl.storage.sql.encoding import load
from eventcrawl.storage.tables.derived import events


@dataclass(frozen=True, slots=True)
class Effect:
    """Events as they are after a change, by start."""

    added: list[Line] = field(default_factory=list)
    joined: list[Line] = field(default_factory=list)  # each is now part of another
    removed: list[Line] = field(default_factory=list)
    changed: list[Line] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.added) + len(self.joined) + len(self.removed) + len(self.changed)


Check = Callable[[Effect], None]
"""Is shown an effect before it is committed. If it raises, nothing is changed."""


@contextmanager
def checked(connection: Connection, check: Check | None, now: datetime) -> Iterator[None]:
    """Show `check` the effect of the block."""
    if check is None:
        yield
        return
    is_listed = events.c.position.is_not(None) & (events.c.over_at > now)
    listed = set(connection.scalars(select(events.c.id).where(is_listed)))
    first = next_id(connection, events.c.revision)
    yield
    effect = Effect()
    query = select(events.c.id, events.c.line, is_listed).where(events.c.revision >= first)
    for number, text, is_on in connection.execute(query.order_by(events.c.starts_at, events.c.id)):
        line = as_exported(load(text))
        if is_on:
            (effect.changed if number in listed else effect.added).append(line)
        elif number in listed:
            (effect.joined if line["merged_into"] else effect.removed).append(line)
    check(effect)
