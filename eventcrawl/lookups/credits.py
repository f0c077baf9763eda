"""The services that must be credited wherever the calendar is shown."""

from __future__ import annotations

from eventcrawl.lookups.config import GEOCODERS
from eventcrawl.lookups.services import tmdb
from eventcrawl.lookups.services.base import LookupService
from eventcrawl.storage.lookups.cache import has_answered
from eventcrawl.storage.store import Store


def credited_services(store: Store) -> list[LookupService]:
    """Return a service for each credit that is owed for stored answers, even with lookups off."""
    services = [*(geocoder.service for geocoder in GEOCODERS.values()), tmdb.SERVICE]
    return list({each.credit: each for each in services if has_answered(store, each.name)}.values())
