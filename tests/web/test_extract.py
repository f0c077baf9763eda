"""/extract, /extract/batch, /spider+extract and /propose."""

from tests.support.pages import json_ld
from tests.support.site import Reply
from tests.support.town import PLACE, SHOWS, html, venue

PROGRAMME = """<html lang="en"><head><title>Programme</title><meta name="description" content="April"></head>
<body><form><h1>April</h1><p>Opens 3 April 2027, <time datetime="2027-04-04">next day</time> too.
<a href="tickets">Tickets</a> <a href="javascript:buy()">Buy</a> &lt;script&gt;</p><script>track()</script>
<table><tr><th>Day</th><th>Show</th></tr><tr><td>5 April</td><td>Glass Bison</td></tr></table></form></body></html>"""


def test_markdown_keeps_dates_tables_and_links(api, site):
    site["/april/"] = PROGRAMME
    answer = api.http.post(
        "/extract", json={"url": f"{site.url}/april/", "format": "markdown"}
    ).json()
    assert answer.keys() == {"api_version", "url", "markdown", "metadata", "error"}
    markdown = answer["markdown"]
    for kept in (
        "3 April 2027",
        "2027-04-04",
        f"[Tickets]({site.url}/april/tickets)",
        "| 5 April | Glass Bison |",
    ):
        assert kept in markdown
    assert not any(dropped in markdown for dropped in ("track()", "javascript:", "<script"))
    facts = {"title": "Programme", "description": "April", "language": "en", "status_code": 200}
    assert facts.items() <= answer["metadata"].items() and len(site.pages) == 1


def test_other_formats(api, site):
    url = venue(site)[1]
    answer = api.http.post(
        "/extract", params={"url": url, "format": "html", "include": "events"} | PLACE
    ).json()
    assert answer["content"] == site.routes["/shows/1"] and "markdown" not in answer
    assert [event["title"] for event in answer["events"]] == ["Amber Foxes"]


def mixed(site):
    site["/a"], site["/b"] = html("A"), html("B")
    site["/file"] = Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf"})
    paths = ("/b", "/gone", "/a", "/file", "/b#again")
    return ["not an address", *(site.url + path for path in paths)]


def test_a_batch_answers_every_address_in_order(api, site):
    urls = mixed(site)
    answers = api.http.post("/extract/batch", json={"urls": urls}).json()
    assert [answer["url"] for answer in answers] == urls
    outcomes = [
        answer["error"]["code"] if answer["error"] else answer["markdown"].strip()
        for answer in answers
    ]
    assert outcomes == ["bad_input", "# B", "not_found", "# A", "wrong_format", "# B"]
    assert len(site.pages) == 4
    assert (
        api.http.post("/extract/batch", json={"urls": ["x"]}).json()[0]["error"]["code"]
        == "bad_input"
    )


def test_a_batch_streams(api, site):
    urls = mixed(site)
    *lines, last = api.stream("/extract/batch", urls=urls)
    assert sorted(line["data"]["url"] for line in lines if line["type"] == "page") == sorted(urls)
    assert last["type"] == "stats"


def test_only_detail_pages_are_extracted_and_the_rest_are_flagged(api, site):
    home, *shows = venue(site)
    found = api.http.post(
        "/spider+extract", json={"seeds": [home], "include": ["markdown", "title"]}
    ).json()
    pages = {page["url"]: page for page in found["pages"]}
    assert (pages[home]["is_detail"], pages[home]["markdown"], pages[home]["title"]) == (
        False,
        None,
        "Hall",
    )
    assert all(pages[url]["is_detail"] and "April 2027" in pages[url]["markdown"] for url in shows)
    lines = api.stream("/spider+extract", seeds=home, detail_pattern="/2$")
    assert [line["data"]["url"] for line in lines if line["data"].get("markdown")] == [shows[1]]


def test_a_past_or_unreadable_event_still_has_its_page_and_the_reason(api, site):
    site["/past"] = html("Gig", body=json_ld("Gig", "2020-04-01T20:00:00Z"))
    site["/zoneless"] = html("Gig", body=json_ld("Gig", "2027-04-01T20:00:00"))
    body = {"seeds": [f"{site.url}/past", f"{site.url}/zoneless"], "include": "events"}
    found = api.http.post("/spider+extract", json=body).json()["pages"]
    past, zoneless = sorted(found, key=lambda page: page["url"])
    assert all(page["is_detail"] and page["markdown"] and not page["events"] for page in found)
    assert past["parse_error"] is None and "no_timezone" in zoneless["parse_error"]


def test_saving_goes_through_the_pipelines_once(api, site):
    venue(site)
    place = PLACE | {"city": "Tarnów"}
    first = api.stats(api.job(site.url, "/spider+extract", save=True, **place))
    assert first["saved"] == {"created": 3, "updated": 0, "unchanged": 0, "rejected": 0}
    again = api.http.post("/spider+extract", json={"seeds": site.url, "save": True} | place).json()
    assert (again["saved"]["unchanged"], again["error"], len(again["pages"])) == (3, None, 4)
    events = api.http.get("/events?city=tarnow").json()["events"]
    assert [event["title"] for event in events] == list(SHOWS.values())


def test_a_proposal_has_the_events_and_a_recipe_or_the_reason(api, site):
    venue(site)
    found = api.http.post("/propose", json={"url": site.url} | PLACE).json()
    assert len(found["events"]) == 3 and f"base_url: {site.url}" in found["recipe"]
    assert found["confidence"] > 0.8 and found["warnings"] == []
    missing = api.http.post("/propose", json={"url": f"{site.url}/gone"}).json()
    assert (missing["recipe"], missing["error"]["code"]) == (None, "not_found")
