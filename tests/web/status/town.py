"""A synthetic town: sources in every state, shared and doubtful events, and a wrong merge.

Its recipes name a loopback site, so that whatever runs them stays on this machine.
"""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from eventcrawl.model.failures import Cause
from eventcrawl.model.listing import Performer
from eventcrawl.model.run import DUE_JOB, FailedResponse, Rejection, RunReport
from eventcrawl.operations.schedule.sources import SourceFinder
from eventcrawl.operations.schedule.timetable import new_job_id
from eventcrawl.storage.sql.encoding import listing_id
from eventcrawl.storage.store import Store
from tests.support.listings import DAY, FRIDAY, NOW, begin, listing, venue
from tests.support.pages import BANDS, json_ld, list_recipe

HOUR = timedelta(hours=1)
HALL = venue(address="Rzeczna 12", latitude=50.0512, longitude=19.9443)
BLOCKED = RunReport(
    cause=Cause.BLOCKED,
    message="the site answered 403 with a bot challenge; ask its owner for a feed",
    complete=False,
    evidence=FailedResponse(
        url="https://tickets.example/krakow",
        status=403,
        content_type="text/html",
        body="<html>\n<title>Just a moment</title>\n<p>Checking your browser.</p>\n</html>",
    ),
)
UNREADABLE = Rejection(
    reason="unreadable_date",
    detail="'Every other full moon' is not a date",
    url="https://guide.example/events",
    row={"title": "Night Swim", "when": "Every other full moon", "price": None},
)
# Each source's name, and the listings that its recent runs found.
SOURCES = {
    "hall": ("Harbour Hall", [31, 33, 32, 36, 35, 38, 37, 41, 40, 39, 43, 44, 42, 46]),
    "guide": ("City Guide", [212, 220, 208, 231, 240, 236, 228, 244, 251, 247, 239, 256, 262, 258]),
    "tickets": ("Ticket Booth", [118, 121, 125, 119, 130, 127, 133, 129, 135, 131, 138, 134, 0, 0]),
    "library": ("Central Library", [54, 57, 52, 58, 61, 59, 63, 60, 57, 62, 64, 61, 66, 9]),
    "cinema": ("Lantern Cinema", [96, 84, 70, 140, 126, 112, 98, 86, 72, 60, 138, 124, 110, 97]),
    "museum": ("Museum of Glass", [8, 8, 9, 9, 9, 11, 11, 10, 10, 12, 12, 12, 11, 13]),
}


def build(cli, base_url):
    """Fill the folder and the database of a server that has not started yet."""
    top = f"base_url: {base_url}\ntimezone: Europe/Warsaw\ncity: Kraków\ncountry: PL\n"
    finder = SourceFinder(cli.env["EVENTCRAWL_RECIPES"])
    with Store.open(database_of(cli)) as store:
        for place, (slug, (name, counts)) in enumerate(SOURCES.items()):
            cli.recipe(slug, list_recipe(f"/{slug}", f"name: {name}\n{top}"))
            finder.refresh(force=True)
            job_id = new_job_id(DUE_JOB, finder.find(slug).slots[0])
            for age, count in zip(reversed(range(len(counts))), counts, strict=True):
                started = NOW - age * DAY - (place + 2) * HOUR
                run_id = begin(store, slug, started, name=name, job_id=job_id)
                if not age:
                    store.write(LISTINGS.get(slug, []), run_id=run_id, now=started)
                ended = started + timedelta(seconds=4 + count // 5)
                store.finish_run(run_id, _report(slug, count), now=ended)


def database_of(cli):
    return cli.env.get("EVENTCRAWL_DATABASE_URL") or f"sqlite:///{cli.folder / 'eventcrawl.db'}"


def _report(slug, count):
    if not count:
        return BLOCKED
    rejections = [UNREADABLE] * (slug == "guide")
    return RunReport(
        counts=Counter(processed=count, created=count // 9, updated=count // 20, requests=3),
        filled=Counter(source_url=count, description=count * 4 // 5, image_url=count // 2),
        rejected=Counter(each.reason for each in rejections),
        rejections=rejections,
        furthest=NOW + 90 * DAY,
    )


def _show(source, number, title, **fields):
    defaults = {"venue_data": HALL, "source_url": f"https://{source}.example/events/{number}"}
    return listing(source, str(number), title, **defaults | fields)


_CONCERTS = [
    _show("hall", n, band, starts_at=FRIDAY + (n // 2 - 3) * DAY - n % 2 * 4 * HOUR)
    for n, band in enumerate(BANDS[:6])
]
LISTINGS = {
    "hall": [
        *(replace(each, category="concerts") for each in _CONCERTS[:5]),
        replace(_CONCERTS[5], status="cancelled"),
        _show(
            "hall",
            20,
            "Velvet Orchard",
            description="The quartet plays its new record from start to end, with strings.",
            performers=[Performer(name="Velvet Orchard")],
            category="concerts",
        ),
        # The wrong merge: the guide's show of this name is a talk about the band.
        _show("hall", 21, "Copper Choir", starts_at=FRIDAY + DAY),
        _show("hall", 22, "Salt Cathedral", starts_at=FRIDAY + 2 * DAY),
    ],
    "guide": [
        _show(
            "guide",
            1,
            "Velvet Orchard (live)",
            starts_at=FRIDAY + HOUR / 2,
            venue_data=venue(address="ul. Rzeczna 12"),
            image_url="https://guide.example/images/1.jpg",
        ),
        _show("guide", 2, "Copper Choir", starts_at=FRIDAY + DAY, description="A talk."),
        _show("guide", 3, "Salt Cathedral 2", starts_at=FRIDAY + 2 * DAY),
        _show(
            "guide",
            4,
            "Poetry Slam",
            starts_at=FRIDAY + 3 * DAY,
            venue_data=venue("Lantern Café", address="Stara 4"),
            is_free=True,
        ),
    ],
    "tickets": [
        _show(
            "tickets",
            1,
            "VELVET ORCHARD",
            min_price=60.0,
            max_price=95.0,
            currency="PLN",
            ticket_url="https://tickets.example/buy/1",
        )
    ],
    "cinema": [
        _show(
            "cinema",
            1,
            "The Long Thaw",
            starts_at=FRIDAY - 3 * DAY - HOUR,
            venue_data=venue("Lantern Café Parking Lot", address="Stara 4"),
            category="film",
            sold_out=True,
        )
    ],
    "museum": [
        _show(
            "museum",
            1,
            "Sand and Fire: A Century of Glass",
            starts_at=FRIDAY - 20 * DAY + 4 * HOUR,
            ends_at=FRIDAY + 15 * DAY + 4 * HOUR,
            all_day=True,
            venue_data=venue("Museum of Glass", city="Tarnów"),
            category="arts",
        )
    ],
}


def page_of(source, external_id):
    return f"/site/events/{listing_id(source, str(external_id))}"


def whats_on(titles):
    """A venue's page, for adding as a source."""
    offers = {"price": 30, "priceCurrency": "PLN"}
    return "".join(
        json_ld(title, f"2027-04-{day:02}T20:00", f"/shows/{day}", offers=offers)
        for day, title in enumerate(titles, 1)
    )
