"""Links and descriptions, which show that two listings were written about one event."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from eventcrawl.identity.occurrences import link_key
from eventcrawl.matching.lessons import Lessons, Topic
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.names import split_words, to_ascii

if TYPE_CHECKING:
    from eventcrawl.matching.listing_records import ListingRecord

SAME_LINK = "same link"
COPIED = "copied description"

_MAX_LINK = 300
_OPENING_WORDS = 12
_OPENING_LENGTH = 120
_SEARCHED_LENGTH = 600
_SHORT_WORD = 4  # letters
_LEAST_SHARED = 12  # longer words


def links_of(listing: Listing) -> tuple[str, ...]:
    """Return the links that may be one show's. A site's front page is not."""
    links = (link_key(link) for link in (listing.source_url, listing.ticket_url) if link)
    pages = {link for link in links if "/" in link and len(link) <= _MAX_LINK}
    return tuple(sorted("".join(link.split()) for link in pages))


def opening_of(description: str) -> str:
    """Return the first words of a description, or nothing if it is too short to be unique."""
    words = _plain(description[:_OPENING_LENGTH]).split()
    return " ".join(words[:_OPENING_WORDS]) if len(words) >= _OPENING_WORDS else ""


def corroboration(a: ListingRecord, b: ListingRecord, lessons: Lessons) -> dict[str, str]:
    """Return a reason for each of SAME_LINK and COPIED that holds."""
    found = {}
    if link := shared_link(a, b, lessons):
        found[SAME_LINK] = f"both link to {link}"
    if _quotes(a, b, lessons) or _quotes(b, a, lessons) or _rewords(a, b, lessons):
        found[COPIED] = "one description is copied from the other"
    return found


def shared_link(a: ListingRecord, b: ListingRecord, lessons: Lessons) -> str | None:
    shared = (link for link in a.links if link in b.links)
    return next((link for link in shared if not lessons.find(Topic.GENERAL_LINK, link)), None)


def _quotes(copy: ListingRecord, original: ListingRecord, lessons: Lessons) -> bool:
    opening = original.opening
    if not opening or lessons.find(Topic.STOCK_TEXT, opening):
        return False
    return opening == copy.opening or opening in _plain(copy.description[:_SEARCHED_LENGTH])


def _rewords(a: ListingRecord, b: ListingRecord, lessons: Lessons) -> bool:
    """Whether two sources' descriptions share half of the shorter one's longer words."""
    if a.key[0] == b.key[0] or any(lessons.find(Topic.STOCK_TEXT, x.opening) for x in (a, b)):
        return False
    here, there = (
        {word for word in _plain(x.description[:_SEARCHED_LENGTH]).split() if word[_SHORT_WORD:]}
        for x in (a, b)
    )
    return len(here & there) >= max(_LEAST_SHARED, min(len(here), len(there)) / 2)


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    return " ".join(split_words(to_ascii(text)))
