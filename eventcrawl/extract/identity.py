"""Ids for listings whose source gives none."""

from __future__ import annotations

from collections import Counter
from hashlib import blake2b

from eventcrawl.model.listing import Listing
from eventcrawl.parsing.links import without_tracking
from eventcrawl.parsing.text import fold

DERIVED = "auto_"


def assign_ids(listings: list[Listing], page_url: str = "") -> None:
    """Give each of a page's listings that has no id the least that tells it from the others.

    A link of its own survives any edit. Failing that, the id takes in the title, venue and day,
    and only then the time. The title is already free of status words.
    """
    choices = [_keys(listing, page_url, len(listings) == 1) for listing in listings]
    # Exact doubles, such as a row repeated for small screens, must not make each other ambiguous.
    counts = Counter(key for keys in set(choices) for key in keys)
    for listing, keys in zip(listings, choices, strict=True):
        if not listing.external_id:
            listing.external_id = derived_id(next((k for k in keys if counts[k] == 1), keys[-1]))


def derived_id(key: str) -> str:
    return DERIVED + blake2b(key.encode(errors="replace"), digest_size=10).hexdigest()


def link_key(link: str) -> str:
    return without_tracking(link).partition("://")[2].removeprefix("www.").rstrip("/")


def _keys(listing: Listing, page_url: str, alone: bool) -> tuple[str, ...]:
    start = listing.local_start.isoformat(" ")
    named = f"{fold(listing.title) or listing.title}|{fold(listing.venue_data.name)}"
    by_name = (f"{named}|{start[:10]}", f"{named}|{start[:16]}")
    link = listing.source_url
    if not link or (link == page_url and not alone):
        return by_name
    key = link_key(link)
    return (key, f"{key}|{start[:10]}", *by_name)
