"""Closures, term dates and bookings, told by synthetic titles."""

import pytest

from eventcrawl.curation.notices import is_notice


@pytest.mark.parametrize(
    "title",
    [
        "Library Closed",
        "CLOSED",
        "Closed for Labor Day",
        "Lantern Hall closed 24-26 December",
        "Veterans Day - Town Offices Closed",
        "Holiday Closure: Veteran's Day 2027",
        "Museum closed for a film shoot",
        "Office open 10:00 - 5:00",
        "No School",
        "Spring Break",
        "Half term begins",
        "First Day of School",
        "Private Event",
        "Room reserved",
        "Reserved for the Finch wedding",
        "Bibliothek geschlossen",
        "Wegen Umbau: Museum geschlossen",
        "Biblioteka nieczynna",
        "Fermeture exceptionnelle",
    ],
)
def test_a_notice(title):
    assert is_notice(title, "Lantern Hall")


@pytest.mark.parametrize(
    "title",
    [
        "Behind Closed Doors",
        "Closed Captioning Workshop",
        "Finding Closure",
        "Private Lives",
        "Booked for Lunch",
        "Christmas Vacation",
        "Spring Break Camp",
        "Spring Break for Teens",
        "Maintenance for Beginners",
        "No School Day: Pottery",
        "No school? Come skating",
        "Last Day of School - Dance Party",
        "Road closures: a public hearing",
        "Closing Night",
        "Geschlossene Gesellschaft",
        "Lantern Hall",
        "",
    ],
)
def test_an_event_that_sounds_like_one(title):
    assert not is_notice(title, "Lantern Hall")
