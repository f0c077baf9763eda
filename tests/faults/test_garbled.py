from datetime import datetime

import pytest

from eventcrawl.extract.validate import validate
from eventcrawl.model.failures import Rejected
from eventcrawl.model.listing import Listing, VenueData
from eventcrawl.parsing.text import clean
from tests.support.cli import NOW

TITLES = ["Kraków Live", "Édith Piaf", "Rock’n’roll", "Mötley Crüe", "Лебединое озеро", "東京事変"]
LOOKALIKES = [
    "ZESPÓŁ ŚLĄSK",
    "UMEÅ’s finest",
    "“MAÇÃ”",
    "PÄŤ SIEST",
    "CAFÉ…",
    "São João",
    "Åsa Öst",
    "3×½",
]


def check(title, **options):
    now = datetime.fromisoformat(NOW)
    venue = VenueData(name="Hall", city="Oslo")
    listing = Listing(
        source="a",
        external_id="1",
        title=clean(title),
        starts_at=now,
        timezone="UTC",
        venue_data=venue,
    )
    validate(listing, now, **options)


@pytest.mark.parametrize("title", TITLES)
def test_a_title_read_in_the_wrong_charset_is_rejected(title):
    garbled = title.encode().decode("cp1252", "replace")
    check(garbled, scraped=False)
    with pytest.raises(Rejected, match="garbled_text"):
        check(garbled)


def test_right_titles_that_look_alike_are_kept():
    for title in TITLES + LOOKALIKES:
        check(title)
