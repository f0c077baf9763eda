"""The ids that rows propose. A proposal names a new listing; it never decides which one a row is.

Released databases and decision files hold these ids, so their formulas cannot change.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container
from hashlib import blake2b
from itertools import count

from eventcrawl.identity.occurrences import Occurrence, comparable, link_key
from eventcrawl.model.draft import Draft
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.text import fold

_DERIVED = "auto_"
_TOLD_APART = re.compile(r"~[0-9a-f]{8}$")
_DATED = re.compile(r"/\d{4}-\d\d-\d\d[\dTZ :+-]*$")


def assign_ids(listings: list[Listing], page_url: str = "") -> None:
    """Give each of a page's listings that has no id the least that tells it from the others.

    That is its own link; failing that the title, venue and day, and only then the time.
    """
    choices = [_keys(listing, page_url, len(listings) == 1) for listing in listings]
    # Exact doubles, such as a row repeated for small screens, must not make each other ambiguous.
    counts = Counter(key for keys in set(choices) for key in keys)
    for listing, keys in zip(listings, choices, strict=True):
        if not listing.external_id:
            listing.external_id = derived_id(next((k for k in keys if counts[k] == 1), keys[-1]))


def separate_ids(drafts: list[Draft]) -> None:
    """Add the day, or the time, to an id that the source gives to several dates."""
    starts = {(d["external_id"], str(d["starts_at"])) for d in drafts if d.get("external_id")}
    dates = Counter(key for key, _ in starts)
    days = Counter((key, start[:10]) for key, start in starts)
    for draft in drafts:
        if dates[key := draft.get("external_id")] > 1:
            start = str(draft["starts_at"])
            draft["external_id"] = f"{key}/{start[:10] if days[key, start[:10]] == 1 else start}"


def tell_apart(listings: list[Listing]) -> None:
    """Extend each id that several of these different listings share."""
    counts = Counter(listing.external_id for listing in listings)
    taken = set(counts)
    for listing in listings:
        if counts[listing.external_id] > 1:
            listing.external_id = free_id(Occurrence.of(listing), taken)
            taken.add(listing.external_id)


def free_id(row: Occurrence, taken: Container[str]) -> str:
    """Return the row's id or, if that is taken, the id with a digest of the occurrence."""
    if row.external_id not in taken:
        return row.external_id
    stem = _TOLD_APART.sub("", row.external_id)
    facts = "|".join([row.title, *row.written, format_instant(row.starts_at)])
    others = (f"{stem}~{_digest(f'{facts}|{attempt}', 4)}" for attempt in count())
    return next(other for other in others if other not in taken)


def line_id(listing: Listing) -> str:
    """Return the id of an imported line that has none, which depends on that line alone."""
    venue = listing.venue_data.as_written
    texts = map(comparable, (listing.title, venue.name_and_room, venue.address, venue.city))
    return derived_id("|".join([*texts, format_instant(listing.starts_at)]))


def series_key(*texts: str) -> str:
    """Return the id of an imported series that has none, from its title and place."""
    return "series_" + _digest("|".join(map(comparable, texts)), 10)


def derived_id(key: str) -> str:
    return _DERIVED + _digest(key, 10)


def own_id(external_id: str) -> str:
    """Return the id that the source gave, or "" if it gave none."""
    return "" if external_id.startswith(_DERIVED) else _TOLD_APART.sub("", external_id)


def series_id(external_id: str) -> str:
    """Return the source's id without the date that marks one occurrence of a series."""
    return _DATED.sub("", own_id(external_id))


def _digest(key: str, size: int) -> str:
    return blake2b(key.encode(errors="replace"), digest_size=size).hexdigest()


def _keys(listing: Listing, page_url: str, alone: bool) -> tuple[str, ...]:
    start = listing.local_start.isoformat(" ")
    named = f"{comparable(listing.title)}|{fold(listing.venue_data.as_written.name_and_room)}"
    by_name = (f"{named}|{start[:10]}", f"{named}|{start[:16]}")
    link = listing.source_url
    if not link or (link == page_url and not alone):
        return by_name
    key = link_key(link)
    return (key, f"{key}|{start[:10]}", *by_name)
