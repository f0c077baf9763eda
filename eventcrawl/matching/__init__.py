"""Pure functions that score pairs, form groups and choose fields."""

from eventcrawl.matching.choice import choose_event, choose_venue, performer_key, series_id
from eventcrawl.matching.events import compare_events, group_events
from eventcrawl.matching.grouping import Grouping, Pair
from eventcrawl.matching.lessons import Lessons
from eventcrawl.matching.listing_records import ListingKey, ListingRecord, prepare_listing
from eventcrawl.matching.rulings import VenueRulings
from eventcrawl.matching.venue_records import VenueRecord, prepare_venue, venue_key
from eventcrawl.matching.venues import compare_venues, group_venues
from eventcrawl.matching.verdicts import Comparison, Verdict

KEYS_VERSION = 9
"""Raise it when keys, verdicts, guesses or `names.words` change: all is then derived again."""

__all__ = [
    "KEYS_VERSION",
    "Comparison",
    "Grouping",
    "Lessons",
    "ListingKey",
    "ListingRecord",
    "Pair",
    "VenueRecord",
    "VenueRulings",
    "Verdict",
    "choose_event",
    "choose_venue",
    "compare_events",
    "compare_venues",
    "group_events",
    "group_venues",
    "performer_key",
    "prepare_listing",
    "prepare_venue",
    "series_id",
    "venue_key",
]
