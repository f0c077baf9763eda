"""result_mode=stream."""

import json
import time

from tests.support.town import html, tree, venue
from tests.support.waiting import wait_until


def settled(site):
    """Return the number of hits once it has stopped rising."""

    def still():
        before = len(site.pages)
        time.sleep(0.7)
        return before == len(site.pages) and before

    return wait_until(still)


def test_ndjson_has_a_line_for_each_page_and_then_the_stats(api, site):
    urls = venue(site)
    reply = api.http.post(
        "/spider", json={"seeds": [site.url]}, headers={"Accept": "application/x-ndjson"}
    )
    assert reply.headers["Content-Type"] == "application/x-ndjson"
    assert "Content-Encoding" not in reply.headers
    *lines, last = map(json.loads, reply.text.splitlines())
    assert sorted(line["data"]["url"] for line in lines if line["type"] == "page") == urls
    assert last["type"] == "stats"
    assert (last["data"]["pages_crawled"], last["data"]["api_version"]) == (4, "1")


def test_sse_is_chosen_by_accept(api, site):
    site["/"] = html("One\u2028line")
    reply = api.http.post(
        "/spider?result_mode=stream",
        json={"seeds": [site.url]},
        headers={"Accept": "text/event-stream"},
    )
    assert reply.headers["Content-Type"].startswith("text/event-stream")
    events = [block.splitlines() for block in reply.text.removesuffix("\n\n").split("\n\n")]
    events = [event for event in events if event[0] != "event: heartbeat"]
    assert [name for name, _ in events] == ["event: page", "event: stats"]
    assert json.loads(events[0][1].removeprefix("data: "))["data"]["title"] == "One line"


def test_a_page_is_sent_at_once_and_heartbeats_fill_a_silence(api, site):
    release = tree(site, 3, hold_from=1)
    with api.http.stream(
        "POST", "/spider?result_mode=stream", json={"seeds": f"{site.url}/0"}
    ) as reply:
        lines = map(json.loads, reply.iter_lines())
        assert next(line for line in lines if line["type"] == "page")["data"]["title"] == "Page 0"
        beat = next(lines)
        assert (beat["type"], beat["data"]["pages_crawled"]) == ("heartbeat", 1)
        release.set()
        assert [*lines][-1]["data"]["pages_crawled"] == 3


def test_a_stalled_reader_holds_the_crawl_and_loses_nothing(api, site):
    tree(site, 300, padding=300_000)
    body = {"seeds": f"{site.url}/0", "include": "content"}
    with api.http.stream("POST", "/spider?result_mode=stream", json=body) as reply:
        assert settled(site) < 200
        kinds = [json.loads(line)["type"] for line in reply.iter_lines()]
    assert kinds.count("page") == 300 and kinds[-1] == "stats"


def test_hanging_up_stops_the_crawl(api, site):
    tree(site, 100_000)
    with api.http.stream(
        "POST", "/spider?result_mode=stream", json={"seeds": f"{site.url}/0"}
    ) as reply:
        next(reply.iter_lines())
    assert settled(site) < 2000


def test_a_failed_crawl_still_ends_with_stats(api, site):
    last = api.stream("/spider", seeds=site.url)[-1]
    assert (last["type"], last["data"]["pages_failed"]) == ("stats", 1)
    assert last["data"]["error"]["code"] == "not_found"
