"""What the platforms' recipes make of their replies: the fixtures', and recorded ones."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from eventcrawl.spiders.trial import Trial
from tests.support.cli import ROOT, read_lines

AT_THE_HALL = [
    "03-05 19:30 Amber Foxes @ Lantern Hall",
    "03-20 19:30 Neon Orchard @ Lantern Hall cancelled",
]
FROM_UTC = [
    "03-05 13:00 Amber Foxes @ Lantern Hall",
    "03-20 14:00 Neon Orchard @ Lantern Hall cancelled",
]
MEANT = {
    "bibliocommons": [
        "03-05 10:30 Story Time @ Lantern Branch, Room 2 sold_out",
        "03-09 19:00 Book Club @ Online online",
        "03-20 13:00 Tax Help @ Lantern Branch, Room 2 cancelled",
    ],
    "dice": AT_THE_HALL,
    "dice_api": [f"{AT_THE_HALL[0]} sold_out", AT_THE_HALL[1]],
    "eventbrite": [
        f"{AT_THE_HALL[0]} sold_out",
        AT_THE_HALL[1],
        "03-22 18:00 Poetry Hour @ Online online",
    ],
    "legistar": [
        "03-08 18:00 City Council @ Council Chambers, City Hall",
        "03-17 19:00 Plan Commission @ Council Chambers, City Hall cancelled",
        "03-18 00:00 Parks Board @ Council Chambers, City Hall postponed all_day",
    ],
    "libcal": [
        "03-05 10:30 Story Time @ Lantern Library, Meeting Room",
        "03-20 13:00 Tax Help @ Lantern Library cancelled",
    ],
    "localist": [
        "03-05 19:30 Organ Recital @ Lantern Hall, Room 2",
        "03-13 00:00 Print Fair @ Lantern Hall, Room 2 all_day",
        "03-20 21:00 Star Party @ Lantern Hall, Room 2 cancelled",
    ],
    "luma": [
        "03-05 18:30 Maps and Makers @ Lantern Hall",
        "03-20 18:00 Supper Club @ Lantern Talks",
    ],
    "meetup": [
        "03-05 18:30 Chess Evening @ Lantern Hall",
        "03-20 14:00 Openings Class @ Online online",
        "03-26 19:00 Blitz Night @ Lantern Hall cancelled",
    ],
    "mobilize": [
        "03-06 09:00 Bird Walk @ Lantern Hall",
        "03-09 18:00 Letter Writing @ TBA",
        "03-20 09:00 Bird Walk @ Lantern Hall sold_out",
    ],
    "spektrix": [
        "03-27 19:30 The Paper Ferry @ Lantern Hall",
        "03-28 19:30 The Paper Ferry @ Lantern Hall cancelled",
    ],
    "ticketmaster_page": FROM_UTC,
    "ticketmaster_venue": FROM_UTC,
    "tockify": AT_THE_HALL,
    "trumba": [
        "03-05 10:30 Rhyme & Story Time @ Lantern Hall, Room 2",
        "03-13 00:00 Print Fair @ Lantern Hall all_day",
        "03-20 13:00 Tax Help @ Lantern Hall cancelled",
    ],
    "wix": AT_THE_HALL,
}


def in_words(line):
    start = datetime.fromisoformat(line["starts_at"]).astimezone(ZoneInfo(line["timezone"]))
    place = ", ".join(filter(None, (line["venue_data"]["name"], line["venue_data"]["room"])))
    marks = [line["status"]] * (line["status"] != "scheduled")
    marks += [name for name in ("all_day", "sold_out", "online") if line[name]]
    return " ".join([f"{start:%m-%d %H:%M}", line["title"], "@", place, *marks])


@pytest.mark.parametrize("name", MEANT)
def test_a_fixtures_lines_are_what_its_replies_mean(name):
    """A fixture's lines are written by a replay, so they are held to these, which are not."""
    lines = read_lines(ROOT / "fixtures" / name / "expected.jsonl")
    assert sorted(map(in_words, lines)) == MEANT[name]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "params", "today", "count", "example"),
    [
        (
            "eventbrite",
            "organizer: 1",
            "02-20",
            38,
            "02-27 19:00 B.K. Borison, AND NOW, BACK TO YOU @ The Elliott Bay Book Company sold_out",
        ),
        (
            "dice_api",
            "called: x",
            "02-20",
            50,
            "02-22 20:00 Bitchin Bajas, Geologist @ The Sunset Tavern sold_out",
        ),
        (
            "mobilize",
            "organization: 1",
            "06-20",
            16,
            "07-18 14:00 Birding for Beginners @ Seward Park Audubon Center",
        ),
        ("spektrix", "client: x", "05-01", 4, "05-15 18:30 2026 Carnival @ TBA cancelled"),
        (
            "trumba",
            "calendar: x",
            "02-18",
            27,
            "02-19 10:30 Kaleidoscope Play & Learn @ Northgate Branch, Meeting Room cancelled",
        ),
        ("localist", "", "06-29", 1, "07-11 13:00 Softening the Blow @ 9th Ave Gallery"),
        (
            "ticketmaster_venue",
            "venue_id: x",
            "02-10",
            7,
            "02-13 19:30 Disney's The Lion King @ Paramount Theatre",
        ),
    ],
)
async def test_a_recorded_reply(
    crawls, site, corpus, monkeypatch, name, params, today, count, example
):
    for secret in ("EVENTBRITE_TOKEN", "DICE_KEY", "TICKETMASTER_KEY"):
        monkeypatch.setenv(secret, "synthetic-key")
    reply = json.loads((corpus / "platforms" / f"{name.removesuffix('_api')}.json").read_bytes())
    if name == "spektrix":
        site["/x/api/v3/events"], site["/x/api/v3/instances"] = reply["events"], reply["instances"]
    else:
        site["*"] = {"_embedded": {"events": reply}} if name == "ticketmaster_venue" else reply
    crawls.settings["EVENTCRAWL_NOW"] = f"2026-{today}T09:00:00Z"
    place = {"timezone": "America/Los_Angeles", "city": "Seattle", "country": "US"}
    result = await crawls(f"extends: {name}\nparams: {{{params}}}", rate_limit="0s", **place)
    assert (len(result.lines), result.cause, result.report.rejected) == (count, None, {})
    assert example in map(in_words, result.lines)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "page"), [("dice", "dice"), ("wix", "colosseum-berlin")])
async def test_a_recorded_page(crawls, site, corpus, name, page):
    folder = corpus / "pages" / f"structured-{page}"
    case = json.loads((folder / "case.json").read_bytes())
    site["/list"] = (folder / "input.html").read_bytes()
    crawls.settings["EVENTCRAWL_NOW"] = case["now"]
    result = await crawls(f"extends: {name}\nparams: {{path: /list}}", timezone=case["timezone"])
    found = {(line["title"], line["starts_at"]) for line in result.lines}
    assert case["expected"] and {(x["title"], x["starts_at"]) for x in case["expected"]} <= found


async def test_a_full_trumba_reply_is_split_by_days(crawls, site):
    def answer(hit):
        start, days = datetime.strptime(hit.query["startdate"], "%Y%m%d"), int(hit.query["days"])
        return [
            x for x in rows if 0 <= (datetime.fromisoformat(x["startDateTime"]) - start).days < days
        ][:1000]

    rows = [
        {
            "eventID": n + 1,
            "title": f"Class {n}",
            "startDateTime": f"2027-{4 + n % 4:02}-10T10:00:00",
        }
        for n in range(1001)
    ]
    site["/calendars/x.json"] = answer
    text = f"extends: trumba\nbase_url: {site.url}\ntimezone: UTC\ncity: Leeds\nparams: {{calendar: x}}"
    (crawls.folder / "recipe.yaml").write_text(text)
    result = await crawls.run(Trial(), name="example")
    assert (len(result.lines), result.report.complete) == (1001, True)
