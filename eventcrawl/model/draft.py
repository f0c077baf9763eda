"""A draft: what a source says about an occurrence, before it is checked and becomes a listing."""

from __future__ import annotations

from typing import Any, TypedDict, cast


class VenueDraft(TypedDict, total=False):
    written: str | None  # the whole place as one text; the other keys go before it
    name: str | None
    room: str | None
    address: str | None
    city: str | None
    country: str | None
    latitude: float | str | None
    longitude: float | str | None
    external_id: str | None
    place_id: str | None
    metadata: dict[str, Any]


class Draft(TypedDict, total=False):
    """The keys of a feed line, and a few that are resolved on the way to a listing.

    The types are those that the format readers give. A recipe or an import line may give any JSON
    value under any key, so `extract.unify` checks each one.
    """

    source: str
    external_id: str | None
    title: str | None
    starts_at: Any  # a date, a datetime, a `When`, a Unix time or text
    ends_at: Any
    when: Any  # text or a `When`; read if there is no `starts_at`
    timezone: str | None
    all_day: bool
    status: str | list[str] | None
    sold_out: bool
    online: bool | None
    venue_data: VenueDraft | None
    description: str | None
    source_url: str | None
    ticket_url: str | None
    image_url: str | None
    is_ticketed: bool
    is_free: bool
    price: str | None  # read if there is no `min_price`
    min_price: float | None
    max_price: float | None
    currency: str | None
    category: str | None
    performers: list[str]
    movie: dict[str, Any]
    title_translations: dict[str, str]
    description_translations: dict[str, str]
    metadata: dict[str, Any]
    refused: tuple[str, str]  # the reason and its detail, if a reader could not read the row


def as_draft(values: dict[str, Any]) -> Draft:
    """Take what a recipe or a file gave as a draft. Nothing is checked or copied."""
    return cast(Draft, values)
