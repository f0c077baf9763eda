"""Real crawls of synthetic pages, with a scripted chat server on loopback."""

import json
import socket
from zoneinfo import ZoneInfo

import pytest

from eventcrawl.extract.page_reader import read_page, read_pointed_at
from eventcrawl.extract.quotations import passages_of
from tests.support.commands import Commands
from tests.support.page_cases import context
from tests.support.reading import html, page_of
from tests.support.site import Reply

KEY = "sk-0123456789abcdef"
PROSE = """<h1>Spring at the mill</h1>
<p>We are glad to say that the Owl Trio will come back to the Corn Loft on Thursday 25 March 2027,
and they go on at 8pm. Bring a cushion.</p>
<p>Later in the spring there is a Seed Swap for all gardeners, on Saturday 10 April 2027 from 10am.</p>
<p>Last autumn the Harvest Supper of 5 October 2026 filled the barn to its doors, as it always has.</p>"""
OWL = {"title": "owl trio", "date": "25 March 2027", "time": "8pm", "place": "Corn Loft"}
SWAP = {"title": "Seed Swap", "date": "10 April", "time": "", "place": "", "status": ""}
CARDS = "<h1>Events</h1>" + "".join(
    f'<div class="event"><h3 class="title">{series}</h3><div class="who">{act}</div>'
    f"<p>{day} March 2027, 8pm</p></div>"
    for series, act, day in [
        ("Jazz and", "Kiko", 5), ("Folk with", "Owl Trio", 6), ("Soul with", "Wren", 9)
    ]
)  # fmt: skip


def says(content, finish="stop"):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish}]}


def answer(*events):
    return says(json.dumps({"events": events}))


@pytest.fixture
def crawl(cli, site):
    cli.env |= {"EVENTCRAWL_LLM_URL": site.url, "EVENTCRAWL_LLM_MODEL": "tiny"}
    cli.env["EVENTCRAWL_LLM_KEY"] = KEY
    site["/events"], site["/v1/chat/completions"] = html(PROSE), answer(OWL, SWAP)
    place = "city: Leeds\ncountry: GB\nvenue: The Mill"
    endpoints = "endpoints: {events: {url: /events, render: false}}"
    cli.recipe("mill", f"name: Mill\nslug: mill\nbase_url: {site.url}\n{place}\n{endpoints}")
    return lambda **env: cli.crawl("-L", "DEBUG", name="mill", env=env)


def calls(site):
    return [hit for hit in site.hits if hit.method == "POST"]


def shown(lines):
    return [(x["title"], x["starts_at"][:16], x["venue_data"]["name"]) for x in lines]


BOTH = [
    ("Owl Trio", "2027-03-25T20:00", "Corn Loft"),
    ("Seed Swap", "2027-04-10T09:00", "The Mill"),
]


def test_dates_in_prose_are_read_marked_and_asked_for_once(crawl, cli, site):
    first, second = crawl(), crawl()
    assert shown(first.lines) == shown(second.lines) == BOTH
    assert {line["metadata"]["reader"] for line in first.lines} == {"language-model"}
    (call,) = calls(site)
    *task, page = call.json["messages"]
    assert (page["role"], "Owl Trio" in page["content"]) == ("user", True)
    assert "Owl Trio" not in str(task)
    assert (call.json["model"], call.json["max_tokens"]) == ("tiny", 2000)
    assert call.headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in first.stderr
    assert KEY.encode() not in (cli.folder / "eventcrawl.db").read_bytes()


def test_it_is_not_asked_unless_it_is_set_up_and_needed(crawl, site):
    off = crawl(EVENTCRAWL_LLM_URL="", EVENTCRAWL_LLM_MODEL="")
    assert (off.returncode, {line["metadata"]["reader"] for line in off.lines}) == (0, {"plain"})
    half = crawl(EVENTCRAWL_LLM_MODEL="")
    assert (half.returncode != 0, "set both EVENTCRAWL_LLM_URL" in half.stderr) == (True, True)
    site["/events"] = html(CARDS.replace(" with", " Night").replace(" and", " Club"))
    assert len(crawl().lines) == 3
    assert calls(site) == []


FAILURES = {
    "no list of events": says("What a lovely page! I think"),
    "cut off at EVENTCRAWL_LLM_MAX_TOKENS": says('{"events": [{"title": "Owl', "length"),
    "none of its events is quoted": answer({"title": "Free Money", "date": "1 May 2027"}),
    "HTTP 401: bad key ***": Reply({"error": {"message": f"bad key {KEY}"}}, 401),
    "the reply is not JSON": "<html>Sign in</html>",
}


def test_a_dead_or_babbling_server_fails_by_name_and_withdraws_nothing(crawl, cli, site):
    crawl()
    site["/events"] = html(PROSE.replace("cushion", "blanket"))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        dead = crawl(EVENTCRAWL_LLM_URL=f"http://127.0.0.1:{unused.getsockname()[1]}")
    results = {"cannot reach": dead}
    for said, reply in FAILURES.items():
        site["/v1/chat/completions"] = reply
        results[said] = crawl()
    for said, result in results.items():
        assert (result.returncode, result.lines) == (1, [])
        assert "language_model" in result.stderr
        assert said in result.stderr
    assert len(Commands(cli.folder, f"sqlite:///{cli.folder}/eventcrawl.db").events()) == 2


def test_a_retry_after_is_kept_by_the_next_run(crawl, site):
    site["/v1/chat/completions"] = Reply({}, 429, {"Retry-After": "600"})
    crawl()
    assert "not asked again before 2027-03-01T09:10" in crawl().stderr
    assert len(calls(site)) == 1


def test_calls_are_capped_and_the_next_run_goes_on(crawl, site):
    filler = f"<p>{'The mill is old. ' * 35}</p>" * 9
    site["/events"] = html(PROSE.replace("<p>Later", filler + "<p>Later"))
    site["/v1/chat/completions"] = answer(OWL, SWAP)
    capped = crawl(EVENTCRAWL_LLM_MAX_CALLS="1")
    assert (capped.lines, "EVENTCRAWL_LLM_MAX_CALLS" in capped.stderr) == ([], True)
    assert shown(crawl(EVENTCRAWL_LLM_MAX_CALLS="1").lines) == BOTH
    assert len(calls(site)) == 2


def test_an_answer_that_fits_selectors_is_saved_as_them(crawl, cli, site):
    acts = {"Kiko": 5, "Owl Trio": 6, "Wren": 9}
    site["/events"] = html(CARDS)
    site["/v1/chat/completions"] = answer(*({"title": x, "date": f"{acts[x]} March"} for x in acts))
    place = ("-a", "city=Leeds", "-a", "country=GB")
    proposed = cli("propose", f"{site.url}/events", *place, "-o", "saved/recipe.yaml")
    assert "A language model chose these events" in proposed.stderr
    assert "title: .who" in proposed.stdout
    assert [line["title"] for line in cli.crawl(name="saved/recipe.yaml").lines] == list(acts)
    assert len(calls(site)) == 1


@pytest.mark.parametrize(
    ("quoted", "read"),
    [
        ({}, ("Owl Trio", "2027-03-25 20:00")),
        ({"title": "The Owls"}, None),
        ({"title": "Owl Tri"}, None),
        ({"date": "5 March 2027"}, None),
        ({"date": "2027-03-25"}, None),
        ({"date": "Bring a cushion"}, None),
        ({"time": "9pm"}, ("Owl Trio", "2027-03-25 00:00")),
        (
            {"title": "Harvest Supper", "date": "5 October", "time": ""},
            ("Harvest Supper", "2026-10-05 00:00"),
        ),
    ],
)
def test_only_what_stands_on_the_page_is_read_and_it_is_read_whole(quoted, read):
    (passage,) = passages_of(page_of(html(PROSE)), context())
    drafts = passage.drafts([OWL | quoted])
    zone = ZoneInfo(context().timezone)
    found = [(x["title"], f"{x['starts_at'].starts_at.astimezone(zone):%F %R}") for x in drafts]
    assert found == ([read] if read else [])


def test_a_place_that_is_not_on_the_page_is_dropped_and_a_quoted_status_kept():
    (passage,) = passages_of(
        page_of(html(PROSE.replace("Bring a cushion", "Cancelled"))), context()
    )
    (draft,) = passage.drafts([OWL | {"place": "evil.example", "status": "cancelled"}])
    assert (draft.get("venue_data"), draft["status"]) == (None, "Cancelled")


def pointed_at(body, *events):
    page = page_of(html(body))
    drafts = [draft for each in passages_of(page, context()) for draft in each.drafts(events)]
    reading = read_pointed_at(page, context(), drafts, read_page(page, context()))
    shows = sorted((f"{x.local_start:%d %R}", x.title, x.status) for x in reading.listings)
    return shows, [each.reason for each in reading.rejections]


def test_each_title_takes_its_own_cards_start_and_no_show_or_cancellation_is_lost():
    rows = [("Kiko", "2pm", ""), ("Wren", "5pm", ""), ("Owl Trio", "5pm", "")]
    rows += [("Cancelled: Salt and Ember", "8pm", "<p>Sea songs</p>")]
    card = '<div class="event"><h3>{}</h3><p class="date">13 March 2027, {}</p>{}</div>'
    events = [{"title": title, "date": "13 March 2027"} for title in ("Wren", "Sea songs")]
    assert pointed_at("".join(card.format(*row) for row in rows), *events)[0] == [
        ("13 14:00", "Kiko", "scheduled"),
        ("13 17:00", "Owl Trio", "scheduled"),
        ("13 17:00", "Wren", "scheduled"),
        ("13 20:00", "Sea songs", "cancelled"),
    ]


def test_a_status_that_cannot_be_read_rejects_its_event():
    page = PROSE.replace("Bring a cushion", "Alas, it is scratched")
    shows, reasons = pointed_at(page, OWL | {"status": "it is scratched"}, SWAP)
    assert (shows, reasons) == ([("10 10:00", "Seed Swap", "scheduled")], ["unreadable_status"])
