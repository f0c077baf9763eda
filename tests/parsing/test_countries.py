import pytest

from eventcrawl.parsing.countries import country_code, zone_at, zone_name, zone_of_country


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (" pl ", "PL"),
        ("POL", "PL"),
        ("Polska", "PL"),
        ("Niemcy", "DE"),
        ("ÖSTERREICH", "AT"),
        ("U.K.", "GB"),
        ("United States Of America", "US"),
        ("The Netherlands", "NL"),
        ("Bosnia and Herzegovina", "BA"),
        ("Czech Republic", "CZ"),
        ("Europe", None),
        ("XX", None),
        ("", None),
    ],
)
def test_country_code(text, code):
    assert country_code(text) == code


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("europe/WARSAW", "Europe/Warsaw"),
        ("America/New York", "America/New_York"),
        ('"Central European Standard Time"', "Europe/Warsaw"),
        ("/mozilla.org/20050126_1/Europe/Berlin", "Europe/Berlin"),
        ("tzone://Microsoft/Utc", "UTC"),
        ("Mars/Olympus", None),
        ("Europe", None),
        ("", None),
    ],
)
def test_zone_name(text, name):
    assert zone_name(text) == name


def test_zone_at():
    assert zone_at(50.06, 19.94) == "Europe/Warsaw"
    assert zone_at(0, 0) is None
    assert zone_at(float("nan"), 200) is None


def test_only_a_country_with_one_zone_has_a_zone():
    zones = [zone_of_country(code) for code in ("PL", "DE", "US", "ES", "XX")]
    assert zones == ["Europe/Warsaw", "Europe/Berlin", None, None, None]
