"""The stored rules of the calendar file and of each recipe."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, select

from eventcrawl.storage.sql.bulk import upsert
from eventcrawl.storage.sql.encoding import digest, dump, load
from eventcrawl.storage.tables.rules import rule_sets

if TYPE_CHECKING:
    from eventcrawl.curation.judging import Curation

CALENDAR = ""
"""The owner of the calendar file's rules."""

_HEADS = select(*rule_sets.c["owner", "files", "changed_at", "places", "digest"])
_IN_FORCE = select(rule_sets.c.owner, rule_sets.c.digest).where(rule_sets.c.digest.is_not(None))

_last_read: tuple[dict[str, str], Curation] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleSet:
    """Where an owner's rules came from."""

    owner: str
    files: list[str]
    changed_at: int
    places: list[str]
    digest: str | None


def digest_of(content: dict[str, Any]) -> str | None:
    return digest(dump(content)) if content else None


def read_rule_sets(connection: Connection) -> dict[str, RuleSet]:
    return {row.owner: RuleSet(**row._asdict()) for row in connection.execute(_HEADS)}


def save_rule_sets(connection: Connection, given: Sequence[tuple[RuleSet, dict[str, Any]]]) -> None:
    upsert(connection, rule_sets, [asdict(head) | {"content": dump(x)} for head, x in given])


def rules_in_force(connection: Connection) -> Curation | None:
    """Return None if there are none. They are read again only when they change."""
    global _last_read
    digests = {row.owner: row.digest for row in connection.execute(_IN_FORCE)}
    if not digests:
        return None
    if (known := _last_read) is None or known[0] != digests:
        known = _last_read = digests, _read(connection)
    return known[1]


def _read(connection: Connection) -> Curation:
    from eventcrawl.curation.calendar_file import CalendarRules
    from eventcrawl.curation.judging import Curation
    from eventcrawl.curation.rules import SourceRules

    rows = connection.execute(_IN_FORCE.add_columns(rule_sets.c.content))
    contents = {row.owner: load(row.content) for row in rows}
    calendar = CalendarRules.model_validate(contents.pop(CALENDAR, {}))
    return Curation(calendar, {slug: SourceRules.model_validate(x) for slug, x in contents.items()})
