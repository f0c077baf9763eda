"""The listings of an event or a venue side by side, a row for each field."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eventcrawl.exporters.fields import exact_position
from eventcrawl.model.event import BY_HAND
from eventcrawl.storage.events.explanation import Explanation, Member
from eventcrawl.storage.events.finder import Subject
from eventcrawl.web.status import wording
from eventcrawl.web.status.wording import Line


@dataclass(frozen=True, slots=True)
class Field:
    label: str
    keys: tuple[str, ...]  # in `provenance`
    write: Callable[[Line], str]
    conflict: str = ""  # in `conflicts`
    is_link: bool = False


@dataclass(frozen=True, slots=True)
class FieldRow:
    field: Field
    chosen: str
    values: list[str]  # one for each listing
    giver: int | None  # the place in `values` of the listing that won, if there are several
    by_hand: bool
    disputed: bool


def _plain(label: str, key: str, *, is_link: bool = False) -> Field:
    return Field(label, (key,), lambda line: str(line[key] or ""), is_link=is_link)


def _start(line: Line) -> str:
    zone = "(all day)" if line["all_day"] else wording.local(line).tzname()
    return f"{wording.moment(line)} {zone}"


def _position(venue: Line) -> str:
    position = exact_position(venue)
    return f"{position[0]:.5f}, {position[1]:.5f}" if position else ""


def _venue(line: Line) -> str:
    venue = line["venue_data"]
    return ", ".join(filter(None, (venue["name"], wording.whereabouts(venue))))


def _performers(line: Line) -> str:
    return ", ".join(performer["name"] for performer in line["performers"])


_FIELDS: dict[Subject, Sequence[Field]] = {
    "event": (
        _plain("Title", "title"),
        Field("Starts", ("starts_at",), _start, conflict="time"),
        Field("Ends", ("ends_at",), lambda line: wording.moment(line, "ends_at")),
        Field("Venue", ("venue_data",), _venue),
        Field("Status", ("status",), lambda line: wording.label(line["status"]), "status"),
        Field("Sold out", ("sold_out",), lambda line: "Yes" if line["sold_out"] else ""),
        Field("Price", ("min_price", "max_price", "is_free"), wording.price),
        _plain("Category", "category"),
        Field("Performers", ("performers",), _performers),
        Field("Film", ("movie",), lambda line: line["movie"]["title"] if line["movie"] else ""),
        _plain("Description", "description"),
        _plain("Page", "source_url", is_link=True),
        _plain("Tickets", "ticket_url", is_link=True),
        _plain("Image", "image_url", is_link=True),
    ),
    "venue": (
        _plain("Name", "name"),
        _plain("Address", "address"),
        _plain("City", "city"),
        _plain("Country", "country"),
        Field("Position", ("latitude",), _position),
    ),
}


def compare(found: Explanation) -> list[FieldRow]:
    """Return a row for each field that anyone filled."""
    line, rows = found.line, []
    for field in _FIELDS[found.subject]:
        origins = [line["provenance"][key] for key in field.keys if key in line["provenance"]]
        chosen, values = field.write(line), [field.write(each.data) for each in found.members]
        by_hand = BY_HAND in origins
        # A withdrawal is the calendar's own doing, whatever status the listings give.
        own = by_hand or (field.keys == ("status",) and line["withdrawn_because"])
        was_chosen = origins and not own and len(found.members) > 1
        giver = _giver(found.members, values, origins[0], chosen) if was_chosen else None
        disputed = field.conflict in line.get("conflicts", {})
        if chosen or any(values):
            rows.append(FieldRow(field, chosen, values, giver, by_hand, disputed))
    return rows


def column_names(members: list[Member], name_of: Callable[[str], str]) -> dict[str, str]:
    """Name each member after its source, with a number where a source has several."""
    seen: Counter[str] = Counter()
    names = {}
    for member in members:
        seen[member.source] += 1
        number = f" ({seen[member.source]})" if seen[member.source] > 1 else ""
        names[member.reference] = name_of(member.source) + number
    return names


def _giver(members: list[Member], values: list[str], source: str, chosen: str) -> int | None:
    """Return the index of the listing, among the source's, that gave the chosen value."""
    places = [n for n, member in enumerate(members) if member.source == source and values[n]]
    return max(places, key=lambda n: (values[n] == chosen, members[n].live), default=None)
