"""The filter language, on synthetic export lines."""

import random

import pytest
from pydantic import ValidationError

from eventcrawl.curation.filter_values import Setting, minutes_of
from eventcrawl.curation.filters import Filter

LEEDS = Setting(timezone="Europe/London", country="GB")
VENUE = {
    "id": "ven_1",
    "name": "St Mary's Hall",
    "room": "Café Room",
    "city": "Otley",
    "country": "GB",
    "latitude": 53.905,
    "longitude": -1.692,
    "neighbourhood": "West Chevin",
    "metadata": {},
}
SHOW = {
    "title": "Zoë's Crafting Night: U12 only",
    "description": "Bring glue.\nPrivate   hire after ten.",
    "starts_at": "2027-04-03T18:30:00Z",  # a Saturday, 19:30 in Otley
    "ends_at": "2027-04-03T20:30:00Z",
    "timezone": "Europe/London",
    "all_day": False,
    "category": "crafts",
    "tags": ["Step-free"],
    "online": False,
    "is_free": True,
    "venue_data": VENUE,
    "listings": [{"source": "hall"}, {"source": "city_guide"}],
}


def holds(written, setting=LEEDS, **changes):
    return Filter.model_validate(written, context=setting).matches(SHOW | changes)


@pytest.mark.parametrize(
    ("key", "yes", "no"),
    [
        ("title", ["ZOE", "zoes", "crafting night", "craft*", r"/u\d+ /"], ["craft", "night zoe"]),
        ("description", ["private hire"], ["glue private after"]),
        ("venue", ["marys hall", "cafe", "ven_1"], ["Mar", "ven_2"]),
        ("town", ["otley", "Leeds, Otley"], ["Leeds"]),
        ("within", ["20km of Leeds", "1mi of 53.9, -1.69"], ["10 km from Leeds"]),
        ("neighbourhood", ["chevin"], ["East Chevin"]),
        ("source", ["city_guide", "other, hall"], ["city"]),
        ("category", ["Crafts", "concerts, crafts"], ["concerts"]),
        ("tag", ["step-free", "STEP FREE"], ["step"]),
        ("online", [False, "no"], [True]),
        ("free", [True, "yes"], [False]),
        ("notice", [False], [True]),
        ("weekday", ["Sat", "saturdays", "weekend", "fri-mon"], ["mon-fri", "weekday"]),
        ("hour", ["19", "19:30", "after 6pm", "6-9pm", "19-2"], ["18-19:30", "before 7pm", "22-4"]),
        ("length", ["2h", "1-2h", "at least 2h", "under 1d"], ["over 2h", "under 2h"]),
        ("unless", [{"title": "film"}], [{"free": True}]),
    ],
)
def test_each_key(key, yes, no):
    assert [value for value in yes + no if holds({key: value})] == yes


def test_keys_are_joined_by_and_and_values_by_or():
    assert holds({"title": ["quiz", "night"], "free": True})
    assert not holds({"title": ["quiz", "night"], "free": False})
    assert holds({"Title": "night", "City": "Otley", "TAGS": "step-free"})


def test_a_day_has_no_hour_and_an_open_end_no_length():
    day = {"starts_at": "2027-04-02T23:00:00Z", "ends_at": None, "all_day": True}
    assert not holds({"hour": "before 9"}, **day)
    assert holds({"weekday": "sat", "length": "1d"}, **day)
    assert not holds({"length": "under 1h"}, ends_at=None)


def test_weekdays_may_be_in_the_calendars_language():
    assert holds({"weekday": "sobota"}, Setting(language="pl"))


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ({"category": "zzz"}, "is no category"),
        ({"hour": "25"}, "is not like 18-22"),
        ({"length": "long"}, "is not like over 3d"),
        ({"weekday": "someday"}, "is not like saturday"),
        ({"within": "25km"}, "is not like 25km of Leeds"),
        ({"within": "5km of Nowhereton"}, "no one town is known"),
        ({"title": "!!"}, "has no word"),
        ({"title": r"/(a)\1/"}, "no regular expression that RE2 reads"),
        ({"title": []}, "it has no value"),
        ({"title": ["a"] * 1001}, "over 1000 values"),
        ({"town": "Leeds", "city": "Otley"}, "given twice"),
    ],
)
def test_a_wrong_value_says_what_a_right_one_is(written, advice):
    with pytest.raises(ValidationError, match=advice):
        holds(written)


def test_a_pattern_that_would_backtrack_for_ever_ends():
    assert not holds({"description": "/^(a+)+$/"}, description="a" * 5000 + "!")


def test_hours_that_pass_midnight_are_the_rest_of_the_day():
    rng = random.Random(1)
    for _ in range(200):
        first, last = (f"{m // 60}:{m % 60:02}" for m in rng.sample(range(1, 1440), 2))
        start = f"2027-04-03T{rng.randrange(24):02}:{rng.randrange(60):02}:00Z"
        assert minutes_of(f"{first}-{last}") == minutes_of(f"{last} to {first}")[::-1]
        halves = (f"{first}-{last}", f"{last}-{first}")
        assert sum(holds({"hour": half}, starts_at=start) for half in halves) == 1
