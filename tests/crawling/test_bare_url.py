from eventcrawl.model.failures import Cause
from tests.support.pages import BANDS, json_ld
from tests.support.site import Reply

FEED_LINK = (
    '<title>Shows | Old Mill</title><link rel="alternate" type="text/calendar" href="/all.ics">'
)


def ical(*days):
    events = "".join(
        f"BEGIN:VEVENT\r\nUID:{day}\r\nSUMMARY:{BANDS[day]}\r\nDTSTART:2027040{day}T180000Z\r\nEND:VEVENT\r\n"
        for day in days
    )
    return Reply(
        f"BEGIN:VCALENDAR\r\n{events}END:VCALENDAR\r\n", headers={"Content-Type": "text/calendar"}
    )


def page(*days, hour="T20:00"):
    return "".join(json_ld(BANDS[day], f"2027-04-0{day}{hour}", f"/show/{day}") for day in days)


def readers(result):
    return {line["metadata"]["reader"] for line in result.lines}


async def test_the_pages_own_feed_is_preferred_and_takes_the_sites_name(crawls, site):
    site["/"], site["/all.ics"] = FEED_LINK + page(1, 2), ical(1, 2, 3)
    result = await crawls.url("/")
    assert (len(result.lines), readers(result)) == (3, {"icalendar"})
    assert result.lines[0]["venue_data"]["name"] == "Old Mill"


async def test_a_feed_of_other_events_or_a_broken_one_gives_way_to_the_page(crawls, site):
    site["/"] = FEED_LINK + page(1, 2)
    for site["/all.ics"] in (ical(7, 8, 9), Reply("", 404)):
        result = await crawls.url("/")
        assert (len(result.lines), readers(result), result.cause) == (2, {"json-ld"}, None)


async def test_next_links_are_followed(crawls, site):
    site["/"], site["/2"] = page(1, 2) + '<a rel="next" href="/2">Next</a>', page(3, 4)
    assert len((await crawls.url("/")).lines) == 4


async def test_a_row_without_a_time_takes_it_from_its_own_page_and_keeps_it(crawls, site):
    site["/"], site["/show/1"] = page(1, 2, hour=""), page(1)
    for _ in range(2):
        result = await crawls.url("/", freshness="0s")
        times = {line["title"]: (line["starts_at"], line["all_day"]) for line in result.lines}
        assert times == {
            BANDS[1]: ("2027-04-01T18:00:00Z", False),
            BANDS[2]: ("2027-04-01T22:00:00Z", True),
        }
        site["/show/1"] = Reply("", 500)


async def test_ids_survive_a_new_time_and_a_sold_out_prefix(crawls, site):
    site["/"] = page(1, 2)
    before = (await crawls.url("/")).lines
    site["/"] = page(1, 2, hour="T21:00").replace(BANDS[1], f"SOLD OUT: {BANDS[1]}")
    after = (await crawls.url("/")).lines
    assert [line["event_id"] for line in after] == [line["event_id"] for line in before]
    assert (after[0]["title"], after[0]["sold_out"]) == (BANDS[1], True)


async def test_follow_reads_each_matching_page_once_and_prefers_it_to_the_list(crawls, site):
    links = "".join(f'<a href="/show/{n}#top">x</a><a href="show/{n}">y</a>' for n in (1, 2, 3))
    site["/"] = (
        page(1, 2, 3, hour="")
        + links
        + '<a href="/about">z</a><a href="http://other.invalid/show/9">w</a>'
    )
    site["/show/1"], site["/show/2"] = page(1) + '<a href="/show/2">x</a>', page(2)
    result = await crawls.url("/", follow=r"/show/\d$")
    assert sorted(hit.path for hit in site.pages) == ["/", "/show/1", "/show/2", "/show/3"]
    assert {line["title"]: line["all_day"] for line in result.lines} == {
        BANDS[1]: False,
        BANDS[2]: False,
        BANDS[3]: True,
    }
    assert (len(result.lines), result.cause) == (3, None)


async def test_nothing_found_says_what_was_tried(crawls, site):
    site["/"] = "<h1>About us</h1><p>We opened in 1998.</p>"
    result = await crawls.url("/")
    assert result.cause is Cause.NO_MATCH
    assert "json-ld" in result.report.message


async def test_event_only_fills_gaps(crawls, site):
    site["/"] = page(1)
    [line] = (
        await crawls("""
        endpoints:
          events:
            format: auto
            event: {title: Unused, image_url: /logo.png, venue_data: {address: Mill Lane 1}}
    """)
    ).lines
    assert (line["title"], line["image_url"]) == (BANDS[1], f"{site.url}/logo.png")
    assert (line["venue_data"]["name"], line["venue_data"]["address"]) == ("Hall", "Mill Lane 1")
