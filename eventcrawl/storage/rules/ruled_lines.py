"""Put what the rules say into a stored line, and take it out again."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, select

from eventcrawl.model.event import BY_HAND, BY_RULE, OUTSIDE
from eventcrawl.storage.events.places import with_place
from eventcrawl.storage.sql.encoding import load
from eventcrawl.storage.tables.derived import events

if TYPE_CHECKING:
    from eventcrawl.curation.judging import Curation

Line = dict[str, Any]

_FORMER_CATEGORY = "category_before_rules"
_STEP = 2000


def as_exported(stored: Line) -> Line:
    """Complete a stored line in place. It has only those of these fields that say something."""
    line = with_place(stored)
    line.pop(_FORMER_CATEGORY, None)
    line.setdefault("tags", [])
    line["venue_data"].setdefault("neighbourhood", None)
    return line


def before_rules(stored: Line) -> Line:
    """Return the export line that a stored one would give with no rules, but for its status."""
    venue = stored["venue_data"] | {"metadata": dict(stored["venue_data"]["metadata"])}
    venue.pop("neighbourhood", None)
    line = as_exported(stored | {"venue_data": venue})
    line["category"] = stored.get(_FORMER_CATEGORY, stored["category"])
    if stored["provenance"].get("tags") != BY_HAND:
        line["tags"] = []
    return line


def apply_rules(curation: Curation, line: Line) -> None:
    """Change a line that is about to be stored."""
    judged = curation.judge(before_rules(line))
    if judged.line["category"] != line["category"]:
        line |= {_FORMER_CATEGORY: line["category"], "category": judged.line["category"]}
        line["provenance"] = line["provenance"] | {"category": BY_RULE}
    if judged.line["tags"]:
        line["tags"] = judged.line["tags"]
        line["provenance"] = line["provenance"] | {"tags": line["provenance"].get("tags", BY_RULE)}
    if neighbourhood := judged.line["venue_data"]["neighbourhood"]:
        line["venue_data"] = line["venue_data"] | {"neighbourhood": neighbourhood}
    if judged.dropped_because and not line["withdrawn_because"]:
        line |= {"status": "withdrawn", "withdrawn_because": judged.dropped_because}


def is_left_to_rules(stored: Line) -> bool:
    """Whether nothing but the rules decides if the event is on the calendar."""
    return stored["withdrawn_because"] in (None, BY_RULE, OUTSIDE)


def ruled_otherwise(connection: Connection, curation: Curation | None) -> Iterator[int]:
    """Yield the row id of each event that these rules would change."""
    from eventcrawl.curation.judging import Curation

    curation = curation or Curation()
    for row_id, stored in stored_lines(connection):
        judged = curation.judge(before_rules(stored))
        if (
            judged.line["category"] != stored["category"]
            or judged.line["tags"] != stored.get("tags", [])
            or judged.line["venue_data"]["neighbourhood"]
            != stored["venue_data"].get("neighbourhood")
            or (is_left_to_rules(stored) and judged.dropped_because != stored["withdrawn_because"])
        ):
            yield row_id


def stored_lines(connection: Connection, now: datetime | None = None) -> Iterator[tuple[int, Line]]:
    """Yield each event but the merged with its row id; with `now`, those that have not ended."""
    query = select(events.c.id, events.c.line).order_by(events.c.id).limit(_STEP)
    query = query.where(events.c.over_at > now) if now else query
    last = 0
    while rows := connection.execute(query.where(events.c.id > last)).all():
        for last, text in rows:
            if (line := load(text))["status"] != "merged":
                yield last, line
