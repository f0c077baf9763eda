"""The rules that every stored listing obeys."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from eventcrawl.model.failures import Rejected
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.text import shorten

FURTHEST = timedelta(days=731)

# The later bytes of a UTF-8 letter, as Western and Central European charsets show them.
_WESTERN = bytes(range(0x80, 0xC0)).decode("cp1252", "ignore").replace("\xa0", "")
_CENTRAL = "".join(bytes(range(0x80, 0xC0)).decode(name, "ignore") for name in ("cp1250", "l2"))
_GARBLED = re.compile(
    "\ufffd|â€"
    f"|[a-z][ÂÃÄÅĂĹ][{_WESTERN}{_CENTRAL}]"  # KrakÃ³w
    f"|[ÃÄÅ](?![’”–—…•·])[{_WESTERN}][a-z]"  # Ã©cole, but not UMEÅ’s
    f"|(?:[ÎÏÐÑØÙ×][{_WESTERN}]){{2}}|(?:[à-í][{_WESTERN}]{{2}}){{2}}"  # other scripts
)


def validate(listing: Listing, now: datetime, *, scraped: bool = True) -> None:
    """Raise Rejected for a listing that breaks a rule, and put its prices in their one form.

    Text that was not `scraped` was decoded by another program, and is taken as it is.
    """
    start = listing.starts_at
    if listing.ends_at and listing.ends_at < start:
        end = format_instant(listing.ends_at)
        raise Rejected("ends_before_start", f"{end} is before {format_instant(start)}")
    if start > now + FURTHEST:
        raise Rejected("too_far_ahead", f"{format_instant(start)} is over two years away")
    if start < now and listing.over_at <= now:
        raise Rejected("past", f"it began at {format_instant(start)} and has ended")
    if not listing.venue_data.name:
        raise Rejected("no_venue", "give venue_data.name, or the source's venue")
    if not listing.venue_data.city:
        raise Rejected("no_city", "give venue_data.city, or the source's city")
    for text in (listing.title, listing.venue_data.name) if scraped else ():
        if not text.isascii() and _GARBLED.search(text):
            raise Rejected(
                "garbled_text", f"{shorten(text)!r} is not in the charset claimed for it"
            )
    _check_prices(listing)


def _check_prices(listing: Listing) -> None:
    low, high = listing.min_price, listing.max_price
    if (low or 0) < 0 or (high or 0) < 0:
        raise Rejected("bad_price", "a price is negative")
    if low is not None and high is not None and low > high:
        listing.min_price, listing.max_price = high, low
    if low == 0 and high == 0:
        listing.is_free = True
    if listing.is_free:
        listing.min_price = listing.max_price = None
    if currency := listing.currency:
        code = currency.upper()
        listing.currency = code if len(code) == 3 and code.isascii() and code.isalpha() else None
