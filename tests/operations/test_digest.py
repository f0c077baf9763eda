from tests.support.pages import shows
from tests.support.scheduling import Gate, later
from tests.support.site import Reply
from tests.support.waiting import wait_until


async def test_a_digest_is_sent_only_when_there_is_news(sources, site, crawl):
    site["/hook"] = "ok"

    def digests(day):
        site.hits.clear()
        hook = {"EVENTCRAWL_WEBHOOK_URL": f"{site.url}/hook", "EVENTCRAWL_NOW": later(days=day)}
        sources.commands("status", "--notify", **hook)
        return [
            (sorted(each["source"] for each in hit.json["problems"]), hit.json["recovered"])
            for hit in sources.asked("hook")
        ]

    for slug, reply in {"gone": 404, "walled": 403, "shaky": 500}.items():
        sources.add(slug, Reply("<!channel> `see` <a>", reply), "every: 30d")
        await crawl(slug)
    sources.commands("snooze", "walled", "30d")
    assert digests(0) == [(["gone"], [])]  # one server error waits for its retry
    assert digests(1) == []
    site["/gone"] = shows([1])
    await crawl("gone", 2)
    await crawl("shaky", 2)
    site["/hook"] = Reply("", 500)
    assert digests(2) == [(["shaky"], ["gone"])]
    site["/hook"] = "ok"
    assert digests(2) == [(["shaky"], ["gone"])]  # as the first was not taken
    text = sources.asked("hook")[0].json["text"]
    assert ("<" in text, text.count("`")) == (False, 2)
    assert [digests(8), digests(9)] == [[], [(["shaky"], [])]]


def test_the_daemon_sends_one_digest_when_its_runs_have_ended(site, sources, background):
    site["/hook"] = "ok"
    sources.add("quick", Reply("", 404))
    sources.add("slow", gate := Gate(Reply("", 403)), "timeout: 3m")
    background("schedule", EVENTCRAWL_WEBHOOK_URL=f"{site.url}/hook")
    wait_until(lambda: sources.outcomes("quick") == ["not_found"])
    gate.open.set()
    (digest,) = wait_until(lambda: sources.asked("hook"))
    assert [each["cause"] for each in digest.json["problems"]] == ["not_found", "blocked"]


def test_one_pass_sends_one_digest_and_never_shows_its_address(cli, site, sources):
    site["/hook/synthetic-secret"] = Reply("", 410)
    for slug in ("first", "second"):
        sources.add(slug, "<p>A new design</p>")
    hook = f"{site.url}/hook/synthetic-secret"
    result = cli("schedule", "--once", "-L", "DEBUG", EVENTCRAWL_WEBHOOK_URL=hook)
    (digest,) = sources.asked("hook/synthetic-secret")
    assert digest.json["text"].startswith("eventcrawl: 2 sources need attention")
    assert "EVENTCRAWL_WEBHOOK_URL answered HTTP 410" in result.stderr
    assert "synthetic-secret" not in result.stderr
