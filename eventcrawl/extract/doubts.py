"""How far a reading can be trusted: its signs of error, weighed, and the warnings that follow."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import MODEL_READER, Reading
from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.signs import ErrorSign, signs_in_listings, signs_on_page
from eventcrawl.model.assessment import Assessment, Doubt
from eventcrawl.model.context import Context
from eventcrawl.model.listing import UNNAMED, Listing
from eventcrawl.parsing.dates import find_mentions
from eventcrawl.parsing.text import fold, shorten

# The log-odds that a page is misread are BASE_RISK, plus each sign's strength times its risk.
# bench/confidence.py fits them.
BASE_RISK = -2.2
RISKS = {
    "a heading for a title": 1.5,
    "a title cut badly": 0.98,
    "starts at night": 1.0,
    "no times": 0.1,
    "dates that no event has": 1.84,
    "some have no time": 0.8,
    "times that no event has": 1.0,
    "read from lines": 0.77,
    "unmarked titles": 0.98,
    "another title beside the date": 1.14,
    "a guessed year": 0.35,
    "a time stated for all": 0.37,
    "one start for several": 0.33,
}
SURE = 0.85
"""A reading with less confidence has a warning."""
MOST_WARNINGS = 3  # from signs
# These are worth a look even on a page that was read as it stands.
_ALWAYS_TOLD = ("a heading for a title", "starts at night", "no times", "read from lines")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?")


def assess_reading(
    reading: Reading, page: Page, context: Context, listings: Sequence[Listing] | None = None
) -> Assessment:
    """Judge a page's reading. `listings` are its listings as a crawl completed them."""
    listings = reading.listings if listings is None else listings
    return assess_listings(listings, list(signs_on_page(reading, page, context)))


def assess_listings(listings: Sequence[Listing], on_page: Sequence[ErrorSign] = ()) -> Assessment:
    """Judge listings by themselves, as for a recipe that has selectors, and by any other signs."""
    if not listings:
        return Assessment(0, (Doubt("nothing", "No coming events were found."),))
    signs = sorted([*signs_in_listings(listings), *on_page], key=_risk, reverse=True)
    confidence = round(1 / (1 + math.exp(BASE_RISK + sum(map(_risk, signs)))), 2)
    told = signs[:MOST_WARNINGS] if confidence < SURE else []
    told += [sign for sign in signs if sign.name in _ALWAYS_TOLD and sign not in told]
    return Assessment(confidence, (*(sign.doubt for sign in told), *_other_doubts(listings)))


def _risk(sign: ErrorSign) -> float:
    return sign.strength * RISKS[sign.name]


def _other_doubts(listings: Sequence[Listing]) -> Iterator[Doubt]:
    """Yield the warnings that the confidence does not measure."""
    if any(listing.metadata.get("reader") == MODEL_READER for listing in listings):
        yield Doubt("not_events", "A language model chose these events. Check each on the page.")
    names = dict.fromkeys(listing.venue_data.name or UNNAMED for listing in listings)
    titles = {fold(listing.title) for listing in listings}
    if list(names) == [UNNAMED]:
        yield Doubt("venue", "No event names its place. Give a venue, if they all have one.")
    elif junk := next((name for name in names if _is_no_place(name, titles)), None):
        yield Doubt("venue", f"“{shorten(junk, 60)}” does not look like a venue. Give its name.")


def _is_no_place(name: str, titles: set[str]) -> bool:
    is_text = wording.is_sentence(name) or wording.is_general(name) or names_a_page(name)
    is_dated = any(mention.has_date or mention.has_time for mention in find_mentions(name))
    return is_text or is_dated or bool(_HOST.fullmatch(name)) or fold(name) in titles
