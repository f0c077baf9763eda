from tests.support.pages import json_ld

ICAL = (
    "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:a\r\nSUMMARY:Chess evening\r\n"
    "DTSTART;TZID=Europe/Warsaw:20270305T180000\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
)


async def test_icalendar(crawls, site):
    site["/cal/main.ics"] = ICAL
    [line] = (
        await crawls("extends: icalendar\nvenue: Library\nparams: {path: /cal/main.ics}")
    ).lines
    assert (line["starts_at"], line["venue_data"]["name"]) == ("2027-03-05T17:00:00Z", "Library")


async def test_the_events_calendar_follows_its_pages(crawls, site):
    path = "/wp-json/tribe/events/v1/events"

    def answer(hit):
        page = int(hit.query.get("page", 1))
        event = {
            "id": page,
            "title": ["Chess evening", "Poetry hour"][page - 1],
            "start_date": f"2027-03-0{page + 4} 18:00:00",
            "utc_start_date": f"2027-03-0{page + 4} 17:00:00",
            "timezone": "Europe/Warsaw",
            "venue": {"venue": "Library"},
        }
        more = {"next_rest_url": f"{site.url}{path}?page=2"} if page == 1 else {}
        return {"events": [event], "rest_url": site.url + path, "total": 2} | more

    site[path] = answer
    assert (await crawls("extends: the_events_calendar")).titles == ["Chess evening", "Poetry hour"]


async def test_squarespace_reads_the_page_when_robots_txt_forbids_its_json(crawls, site):
    site["/robots.txt"] = "User-agent: *\nDisallow: /*?format=json"
    marks = '<!-- This is Squarespace. --><div class="eventlist eventlist--upcoming"></div>'
    site["/shows"] = marks + json_ld("Chess evening", "2027-03-05T18:00")
    result = await crawls("extends: squarespace\nparams: {path: /shows}")
    assert (result.titles, result.cause) == (["Chess evening"], None)
    assert [hit.query for hit in site.pages] == [{}]
