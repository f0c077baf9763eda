import pytest

from tests.support.mail import MailServer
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


@pytest.fixture
def mail():
    with MailServer() as server:
        server.url = f"mailto://editor:synthetic%40pass@127.0.0.1:{server.port}?from=a@guide.example&to=b@guide.example,c@guide.example"
        yield server


def chat_url(site):
    return f"{site.url.replace('http', 'mmost')}/synthetictoken"


async def test_only_the_address_that_failed_is_sent_the_digest_again(sources, site, crawl, mail):
    sources.add("gone", Reply("@everyone &lt;b&gt; [win](x)", 400))
    for _ in range(2):
        await crawl("gone")
    site["/hook"] = site["/hooks/synthetictoken"] = "ok"
    settings = {
        "EVENTCRAWL_NOTIFY_URLS": f" {mail.url},{chat_url(site)}\n",
        "EVENTCRAWL_WEBHOOK_URL": f"{site.url}/hook",
    }
    mail.refusal = "550 Mailbox is full"
    error = sources.commands("status", "--notify", **settings).stderr
    assert "address 1 of EVENTCRAWL_NOTIFY_URLS" in error
    assert "Mailbox is full" in error
    mail.refusal = None
    for _ in range(2):
        sources.commands("status", "--notify", **settings)
    assert [each["To"] for each in mail.messages] == ["b@guide.example", "c@guide.example"]
    assert mail.messages[0]["Subject"] == "eventcrawl: 1 source needs attention"
    assert "http_error" in mail.messages[0].get_body(("plain",)).get_content()
    [chat], [_] = sources.asked("hooks/synthetictoken"), sources.asked("hook")
    assert chat.json["text"].endswith("HTTP 400: ＠everyone ‹b› (win)(x)")


def test_a_long_digest_reaches_discord_in_parts(sources, site, monkeypatch):
    monkeypatch.setattr("apprise.plugins.discord.NotifyDiscord.notify_url", f"{site.url}/discord")
    site["/discord/123456789012/synthetictoken"] = lambda hit: Reply(
        "", 204 if 0 < len(hit.json["content"]) <= 2000 else 400
    )
    slugs = [f"source_with_a_broken_recipe_{number:02}" for number in range(20)]
    for slug in slugs:
        sources.add(slug, "", "every: whenever")
    url = "discord://123456789012/synthetictoken"
    assert sources.commands("status", "--notify", EVENTCRAWL_NOTIFY_URLS=url).stderr == ""
    parts = [hit.json["content"] for hit in site.hits]
    assert len(parts) > 1
    assert all(f"• {slug}:" in "".join(parts) for slug in slugs)


def test_no_part_of_an_apprise_address_is_logged_or_stored(cli, site, sources, mail):
    site["/hooks/synthetictoken"] = Reply({"message": "Channel archived: synthetictoken"}, 400)
    sources.add("gone", Reply("", 404))
    urls = f"{mail.url} {chat_url(site)}"
    result = cli("schedule", "--once", "-L", "DEBUG", EVENTCRAWL_NOTIFY_URLS=urls)
    assert "Channel archived" in result.stderr
    assert len(mail.messages) == 2
    stored = "".join(file.read_text("latin-1") for file in cli.folder.glob("*.db*"))
    assert "gone 1:mailto" in stored
    for secret in ("synthetictoken", "synthetic%40pass", "synthetic@pass"):
        assert secret not in result.stderr + result.stdout + stored


@pytest.mark.parametrize(
    "wrong", ["editor@synthetic.example", "nosuch://synthetic", "slack://synthetic"]
)
def test_a_wrong_apprise_address_is_named_by_its_position(sources, site, wrong):
    urls = f"{chat_url(site)}, {wrong}"
    result = sources.commands("status", "--notify", EVENTCRAWL_NOTIFY_URLS=urls)
    assert (result.returncode, "synthetic" in result.stderr) == (1, False)
    assert "address 2 of EVENTCRAWL_NOTIFY_URLS" in result.stderr
