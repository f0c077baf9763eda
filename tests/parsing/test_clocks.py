"""Times of day with no date."""

import pytest

from eventcrawl.parsing.dates import clocks_in, read_clock
from tests.support.clocks import EIGHT_PM


def clocks(text, language=None):
    return " ".join(sorted(f"{clock:%H:%M}" for clock in clocks_in(text, language)))


@pytest.mark.parametrize(("language", "text"), EIGHT_PM)
def test_a_clock_is_read_whether_or_not_its_language_is_known(language, text):
    assert clocks(text, language) == clocks(text) == "20:00"
    assert f"{read_clock(text):%H:%M}" == "20:00"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "7:30 - 9:30 pm", "19:30 21:30"),
        ("en", "11-1pm", "11:00 13:00"),
        ("en", "Doors 7:00, show 8pm", "07:00 19:00 20:00"),
        ("en", "Start 20.00", "20:00"),
        ("en", "12 noon", "12:00"),
        ("en", "24:00", "00:00"),
        ("en", "7pm - 15.00", "19:00"),
        ("en", "19:00 GMT+2", "19:00"),
        ("de", "5.3.2027, 19.30–22.00 Uhr, 18.00 €", "19:30 22:00"),
        ("sv", "kl. 19.00–21.00", "19:00 21:00"),
        ("sv", "Konsert kl. 20.10", "20:10"),
        ("pt", "às 20.00", "20:00"),
        ("cs", "ve 20.00", "20:00"),
    ],
)
def test_several_clocks_and_their_surroundings(language, text, expected):
    assert clocks(text, language) == expected


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "nl", "sv", "it", "pl"])
def test_prices_dates_and_counts_are_no_clocks(language):
    texts = [
        *("18.00", "€ 20.00", "20.00 zł", "15.00 - 20.00", "as low as 20.00", "de 15.00 a 20.00"),
        *("at 20.00 €", "ab 20.00 €", "om 20.00 €", "20,00", "20 kr", "5 March 20.00"),
        *("20.10", "20.10.2027", "05.03.27", "2027-03-05", "3.10., 10–18", "3-5 May", "20/10"),
        *("18+", "Show 2", "Les 3 Mousquetaires", "das 20. Festival", "Blink-182"),
        *("Midnight Oil 2027", "6:00 PM UTC", "18:00 - 20:00 GMT", "2027-03-05T19:00:00", "25:61"),
    ]
    assert {text: found for text in texts if (found := clocks(text, language))} == {}


def test_one_letter_of_another_language_marks_no_bare_hour():
    assert clocks("Hall G 20", "en") == clocks("Saal 2 u. 3", "de") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("T19:10:00+01:00", "19:10"),
        ("19:10:00.000Z", "19:10"),
        ("19.10", "19:10"),
        ("7:10 p.m.", "19:10"),
        ("7.10pm", "19:10"),
        ("9:10", "09:10"),
        ("7:10 - 9pm", "19:10"),
        ("00:00", "00:00"),
    ],
)
def test_a_field_that_holds_a_time(text, expected):
    assert f"{read_clock(text):%H:%M}" == expected


@pytest.mark.parametrize(
    "text",
    [None, "20", "1930", "2h", "1h30", "90 min", "24:00", "7pm ET", "2027-03-05", "5 March, 8pm",
     "2027-03-05T19:00", "05.03.2027", "19:00, 21:00", "12.5", "05-03", "20.00 €"],
)  # fmt: skip
def test_a_field_that_holds_something_else(text):
    assert read_clock(text) is None
