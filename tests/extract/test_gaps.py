"""One account of an event completed from another."""

import pytest

from eventcrawl.extract.repair.merging import fill_gaps

HALL = {"name": "Lantern Hall", "address": None}


@pytest.mark.parametrize(
    ("own", "other", "expected"),
    [
        ({"category": "music"}, {"category": "film", "image_url": "a.png"},
         {"category": "music", "image_url": "a.png"}),
        ({"status": "scheduled", "sold_out": False}, {"status": "cancelled", "sold_out": True},
         {"status": "cancelled", "sold_out": True}),
        ({"status": "cancelled"}, {"status": "scheduled"}, {"status": "cancelled"}),
        ({"min_price": 0.0, "max_price": None}, {"min_price": 5, "max_price": 9, "currency": "EUR"},
         {"min_price": 0.0, "max_price": None, "currency": "EUR"}),
        ({"is_free": True}, {"price": "£5"}, {"is_free": True}),
        ({"min_price": None, "currency": "USD"}, {"min_price": 5, "currency": "EUR"},
         {"min_price": 5, "currency": "EUR"}),
        ({"venue_data": HALL}, {"venue_data": {"name": "LANTERN HALL", "address": "1 High St"}},
         {"venue_data": HALL | {"address": "1 High St"}}),
        ({"venue_data": HALL}, {"venue_data": {"address": "1 High St"}},
         {"venue_data": HALL | {"address": "1 High St"}}),
        ({"venue_data": HALL}, {"venue_data": {"name": "Cellar", "address": "1 High St"}},
         {"venue_data": HALL}),
    ],
)  # fmt: skip
def test_only_gaps_are_filled(own, other, expected):
    assert fill_gaps(own, other) == expected
