import pytest
import pytest_twisted

from eventcrawl.model.failures import Cause, CrawlError
from tests.sources import standins
from tests.support.site import Reply

pytestmark = pytest.mark.slow


@pytest_twisted.async_fixture()
async def nights(crawls, site):
    standins.ra(site)
    return {line["external_id"][-1]: line for line in (await crawls.shipped("ra")).lines}


def test_each_event_comes_once_with_local_times_in_utc(nights):
    assert sorted(nights) == ["1", "2", "3", "4", "5"]
    assert (nights["1"]["starts_at"], nights["1"]["ends_at"]) == (
        "2027-03-05T21:00:00Z",
        "2027-03-06T05:00:00Z",
    )
    assert nights["2"]["starts_at"] == "2027-03-06T22:59:00Z"
    assert nights["5"]["ends_at"] == "2027-03-28T02:00:00Z"  # the clocks changed in the night


def test_only_a_cancellation_leaves_the_title(nights):
    assert (nights["2"]["title"], nights["2"]["status"]) == ("Neon Orchard (live)", "cancelled")
    assert nights["5"]["title"] == "[Open decks] Clocks Go Forward"


def test_prices(nights):
    prices = {n: (x["min_price"], x["max_price"], x["is_free"]) for n, x in nights.items()}
    assert prices == {
        "1": (40, 60, False),
        "2": (None, None, False),
        "3": (120, 120, False),
        "4": (None, None, False),
        "5": (None, None, True),
    }
    assert nights["1"]["currency"] == "PLN"


def test_venues_and_flyers(nights):
    assert nights["1"]["venue_data"]["address"] == "Zmyślona 4, 31-000 Kraków"
    assert nights["1"]["image_url"] == "https://images.example/front.jpg"
    assert nights["3"]["venue_data"]["latitude"] is None
    secret = nights["4"]["venue_data"]
    assert (secret["external_id"], secret["latitude"]) == (None, None)


@pytest.mark.parametrize(
    ("arguments", "area", "city"),
    [
        ({}, 455, "Kraków"),
        ({"city": "KRAKÓW"}, 455, "Kraków"),
        ({"city": "New York"}, 8, "New York"),
        (
            {
                "city": "Los Angeles",
                "area": "23",
                "country": "us",
                "timezone": "America/Los_Angeles",
            },
            23,
            "Los Angeles",
        ),
    ],
)
async def test_choosing_the_area(crawls, site, arguments, area, city):
    event = standins.RA_ROWS[0]["event"]
    standins.ra(site, [{"event": event | {"venue": {"id": "1", "name": "Owl Hall"}}}])
    result = await crawls.shipped("ra", **arguments)
    assert site.pages[0].json["variables"]["filters"]["areas"] == {"eq": area}
    assert result.lines[0]["venue_data"]["city"] == city


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ({"city": "paris"}, "-a area="),
        ({"area": "23"}, "-a city="),
        ({"citty": "x"}, "did you mean city"),
    ],
)
async def test_half_an_area_is_refused(crawls, site, arguments, hint):
    with pytest.raises(CrawlError, match=hint):
        await crawls.shipped("ra", **arguments)
    assert site.hits == []


async def test_paging_stops_at_the_total(crawls, site):
    standins.ra(
        site,
        [
            standins.ra_row(n, f"Night {n}", "2027-03-05T22:00", "2027-03-06T06:00")
            for n in range(200)
        ],
    )
    assert len((await crawls.shipped("ra")).lines) == 200
    assert len(site.pages) == 2


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("<h1>Forbidden</h1>", 403), Cause.BLOCKED),
        ("<html><title>Just a moment...</title></html>", Cause.BLOCKED),
        ("<html><h1>Maintenance</h1></html>", Cause.WRONG_FORMAT),
        ({"errors": [{"message": "no"}], "data": None}, Cause.API_ERROR),
        (
            {"errors": [{"message": "no"}], "data": {"eventListings": {"data": standins.RA_ROWS}}},
            Cause.API_ERROR,
        ),
        (Reply({"errors": [{"message": "bad query"}]}, 400), Cause.API_ERROR),
        ({"data": {"eventListings": {"data": [], "totalResults": -1}}}, Cause.API_ERROR),
        ({"data": {"eventListings": None}}, Cause.NO_MATCH),
    ],
)
async def test_a_failure_is_never_zero_events(crawls, site, reply, cause):
    site["/graphql"] = reply
    result = await crawls.shipped("ra")
    assert (result.cause, result.report.failed, len(site.pages)) == (cause, True, 1)
    assert result.report.evidence.body


async def test_an_empty_area_is_no_failure(crawls, site):
    standins.ra(site, [])
    result = await crawls.shipped("ra")
    assert (result.cause, result.report.failed) == (Cause.EMPTY, False)
