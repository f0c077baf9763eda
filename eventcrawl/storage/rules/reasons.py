"""Which rules act on an event, in words."""

from __future__ import annotations

from dataclasses import dataclass

from sqlalchemy import Connection, select

from eventcrawl.model.event import BY_RULE
from eventcrawl.storage.rules.rule_sets import CALENDAR, read_rule_sets, rules_in_force
from eventcrawl.storage.rules.ruled_lines import before_rules
from eventcrawl.storage.sql.encoding import load
from eventcrawl.storage.tables.derived import events


@dataclass(frozen=True, slots=True)
class RuleReason:
    place: str  # `file:line`, or only the file
    name: str  # such as "rule 2" or "area"
    effect: str
    overruled: str | None = None  # why some of it has no effect

    def __str__(self) -> str:
        return f"{self.place}: {self.name}: {self.effect}" + (
            f" ({self.overruled})" if self.overruled else ""
        )


def rule_reasons(connection: Connection, row_id: int) -> list[RuleReason]:
    """Return the rules in force that catch an event, in the order in which they act."""
    if (curation := rules_in_force(connection)) is None:
        return []
    from eventcrawl.curation.judging import is_by_hand

    text = connection.execute(select(events.c.line).where(events.c.id == row_id)).scalar_one()
    line, heads = before_rules(load(text)), read_rule_sets(connection)
    judged, by_person = curation.judge(line), "a person decided otherwise"
    reasons = [
        RuleReason(heads[source].files[0], "tags", ", ".join(own.tags))
        for source in dict.fromkeys(each["source"] for each in line["listings"])
        if (own := curation.sources.get(source)) and own.tags and not is_by_hand(line, "tags")
    ]
    for source, position, rule in judged.catches:
        acts = {"keep": rule.drop, "tags": rule.tag, "category": rule.category}
        overruled = by_person if any(acts[x] and is_by_hand(line, x) for x in acts) else None
        if rule.drop and not overruled and judged.dropped_because != BY_RULE:
            overruled = "another source lists it too"
        place = heads[source or CALENDAR].places[position]
        reasons.append(RuleReason(place, rule.label(position), rule.in_words, overruled))
    if judged.is_outside:
        overruled = by_person if is_by_hand(line, "keep") else None
        reasons.append(RuleReason(heads[CALENDAR].files[0], "area", "it lies outside", overruled))
    return reasons
