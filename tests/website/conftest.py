import pytest

from tests.support.website import CALENDAR, Website, film, show


@pytest.fixture
def website(tmp_path):
    return Website(tmp_path)


@pytest.fixture(scope="session")
def krakow(tmp_path_factory):
    """A small synthetic city, published on Monday 1 March 2027. Tests only read it."""
    website = Website(tmp_path_factory.mktemp("krakow"))
    website.describe(CALENDAR)
    gallery = {"place": "Galeria Łąka", "category": "arts"}
    website.publish(
        show("Morning Rowing", 1, "11:00", "Przystań", category="sports", is_free=True),
        show("Velvet Orchard", 1, category="concerts", min_price=40, max_price=60, currency="PLN"),
        show("Żółte Łodzie", 2, category="concerts", description="Sea shanties, with a tuba."),
        show("Copper Choir", 3, category="concerts", status="cancelled"),
        show("Night Heron", 4, category="concerts", status="postponed"),
        show("Budget Hearing", 5, "10:00", "Ratusz", category="civic"),
        show("Amber Foxes", 5, category="concerts", ticket_url="https://tickets.example/foxes"),
        show("Salt Fair", 6, "00:00", "Rynek", all_day=True, venue={"city": "Wieliczka"}),
        show("Quiet Harbour", 13, category="concerts", sold_out=True),
        *(film("Paper Moons", day, clock) for day in (2, 3, 6) for clock in ("17:00", "20:30")),
        show(
            "Maps of Nowhere",
            1,
            starts_at="2027-02-01T00:00:00+01:00",
            ends_at="2027-04-30T00:00:00+02:00",
            all_day=True,
            **gallery,
        ),
    )
    return website
