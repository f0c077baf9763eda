"""Text that is not fit to store, from a site to every feed and export; and secrets, to none."""

import csv
import html
import json
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from icalendar import Calendar

from tests.faults.town import assert_failed
from tests.support.site import Reply

TEXT = '=A1\x00\ud800\x1b[2J</script>]]><!--"\r\nEND:VEVENT\u2028\uffff'
HEAD = "base_url: {url}\ntimezone: Europe/Oslo\ncity: Oslo\ncountry: NO\n"
ROWS = """
endpoints:
  all:
    url: /api
    format: json
    items: {container: "@"}
"""
EVERY_FIELD = """
    event:
      external_id: "{item.text}"
      title: "{item.text}"
      when: "{item.when}"
      description: "{item.text}"
      category: "{item.text}"
      price: "{item.text}"
      currency: "{item.text}"
      source_url: "{item.link}"
      ticket_url: "{item.link}"
      image_url: "{item.link}"
      performers: "{item.text}"
      title_translations: "{item.map}"
      metadata: {all: "{item.map}"}
      movie: {title: "{item.text}", original_title: "{item.text}", external_id: "{item.text}"}
      venue_data:
        name: "{item.text}"
        address: "{item.text}"
        city: "{item.text}"
        external_id: "{item.text}"
"""
READERS = {
    "jsonl": lambda text: [json.loads(line) for line in text.split("\n")[:-1]],
    "json": json.loads,
    "csv": lambda text: list(csv.DictReader(text.splitlines(keepends=True))),
    "xml": lambda text: list(ElementTree.fromstring(text)),
    "ics": lambda text: Calendar.from_ical(text).walk("VEVENT"),
    "jsonld": lambda text: json.loads(text)["@graph"],
}
FEEDS = ("jsonl", "json", "csv", "xml")


def assert_sound(path):
    """It is UTF-8, holds one record, and has no control character and no formula."""
    text = path.read_bytes().decode()
    (record,) = READERS[path.suffix[1:]](text)
    assert "A1" in text
    assert not {"\x00", "\x1b"} & set(text), path.name
    assert "\\u0000" not in text
    if path.suffix == ".csv":
        assert not [cell for cell in [*record, *record.values()] if cell.startswith("=")]


def crawl_hostile(town, database, event):
    row = {"text": TEXT, "when": "2027-04-01 20:00", "link": f"/x/{TEXT}", "map": {TEXT: TEXT}}
    unreadable = [row | {"when": TEXT, "text": f"2{TEXT}"}] if event else []
    town.site["/api"] = Reply([row | {TEXT: TEXT}, *unreadable], headers={"ETag": "\x01\xff"})
    town.forks.recipe("odd", HEAD.format(url=town.site.url) + ROWS + event[1:])
    feeds = [word for name in FEEDS for word in ("-O", f"feed.{name}")]
    ended = town.crawl(database, slug="odd", feed=feeds)
    assert (ended.status, "\x1b" in ended.log) == (0, False), ended.log
    for name in FEEDS:
        assert_sound(town.forks.folder / f"feed.{name}")


def test_in_every_field_through_every_feed_and_export(town, database):
    crawl_hostile(town, database, EVERY_FIELD)
    database.check(town.lines())
    for name in ("jsonl", "json", "csv", "ics", "jsonld"):
        town.forks("export", "-o", f"out.{name}", env={"EVENTCRAWL_DATABASE_URL": database.url})
        assert_sound(town.forks.folder / f"out.{name}")


def test_in_flat_rows_and_their_keys(town, sqlite):
    crawl_hostile(town, sqlite, "")


def test_in_the_page_that_a_run_fails_on(town, database):
    town.site["/guide"] = Reply(
        TEXT.encode(errors="surrogatepass"), 400, {"Content-Type": "a\x00b"}
    )
    assert_failed(town.crawl(database), "http_error")
    assert database.last_run() == ("failed", "http_error")


# Each half is long enough to give the key away, and the middle is spelled in many ways.
HALVES = ("Zq81kTn4Vw7pLs20", "Hx55RbYe93JdMc61")
KEY = HALVES[0] + "/+=&é " + HALVES[1]
KEYED = """
secrets: [GUIDE_KEY]
headers: {X-Key: "{GUIDE_KEY}"}
endpoints:
  all:
    url: /api?key={GUIDE_KEY}
    format: json
    items: {container: shows}
    event:
      external_id: "{item.id}"
      title: "{item.title}"
      when: "{item.when}"
      description: "{item.text}"
      source_url: "{item.link}"
      metadata: {links: "{item.links}"}
      venue_data: Hall
"""
SPELLINGS = [
    KEY,
    html.escape(KEY),
    quote(KEY, safe=""),
    quote(KEY, safe="").replace("%2F", "%2f").replace("%2B", "%2b"),
    quote(quote(KEY, safe=""), safe=""),
    json.dumps(KEY)[1:-1].replace("/", "\\/"),
]


def echoes(hit):
    """Rows that repeat the key in every way, and where a message would be cut."""
    row = {"title": "Trio", "when": "2027-04-01 20:00", "text": " ".join(SPELLINGS)}
    row |= {"id": KEY, "link": hit.handler.path, "links": {KEY: SPELLINGS}}
    bad = [{"id": n, "title": KEY, "when": "x" * n + KEY, KEY: 1} for n in range(20, 80, 9)]
    body = json.dumps({"shows": [row, *bad]}).replace("/", "\\/")
    return Reply(
        body,
        headers={"Content-Type": f"application/json; key={SPELLINGS[2]}", "ETag": SPELLINGS[2]},
    )


LEAKS = {
    "echoed": echoes,
    "refused": lambda hit: Reply("x" * 140 + KEY + " ".join(SPELLINGS), 401),
    "failing": lambda hit: Reply(hit.handler.path, 503, {"Content-Type": f"a/{SPELLINGS[2]}"}),
    "not JSON": lambda hit: "x" * 60 + KEY,
    "reported": lambda hit: {"errors": ["x" * 180 + KEY]},
    "redirected": lambda hit: Reply("", 302, {"Location": f"/in?next={quote(hit.handler.path)}"}),
    "looping": lambda hit: Reply("", 302, {"Location": hit.handler.path}),
    "garbled": lambda hit: hit.handler.wfile.write(hit.handler.path.encode() + b"\r\n") and None,
}


def assert_no_secret(folder, *secrets):
    files = [path for path in folder.rglob("*") if path.is_file()]
    for secret in secrets:
        found = [path.name for path in files if secret.encode() in path.read_bytes()]
        assert not found, f"{secret} is in {found}"


@pytest.fixture
def keyed(town):
    town.forks.recipe("keyed", HEAD.format(url=town.site.url) + KEYED)
    town.forks.env["GUIDE_KEY"] = KEY


@pytest.mark.usefixtures("keyed")
@pytest.mark.parametrize("name", LEAKS)
def test_a_secret_reaches_no_log_feed_or_table(town, sqlite, name):
    town.site["/api"] = LEAKS[name]
    ended = town.crawl(sqlite, "-L", "DEBUG", "--logfile", "run.log", slug="keyed")
    assert (ended.status, town.site.pages[0].query["key"]) == (int(name != "echoed"), KEY)
    assert_no_secret(town.forks.folder, *HALVES)


@pytest.mark.usefixtures("keyed")
@pytest.mark.parametrize("command", ["record", "preview"])
def test_a_secret_reaches_no_fixture_or_preview(town, command):
    town.site["/api"] = echoes
    assert town.forks(command, "keyed", "-L", "DEBUG").status == 0
    assert_no_secret(town.forks.folder, *HALVES)


def test_the_databases_password_reaches_no_debug_log(town, postgres):
    url = postgres.new_database().replace("test@", f"test:{HALVES[0]}@")
    ended = town.forks(
        "crawl", "recipe", "-a", "name=guide", "-L", "DEBUG", "-s", f"EVENTCRAWL_DATABASE_URL={url}"
    )
    assert ended.status == 0
    assert_no_secret(town.forks.folder, HALVES[0])


@pytest.mark.parametrize("arguments", [("name=guide", "base_url="), ("city=Oslo", "url=")])
def test_a_password_in_an_address_is_refused_unseen(town, arguments):
    url = town.site.url.replace("//", f"//reader:{HALVES[0]}@")
    ended = town.forks(
        "crawl", "recipe", "-a", arguments[0], "-a", arguments[1] + url, "-L", "DEBUG"
    )
    assert (ended.status, "Authorization header" in ended.log, town.site.hits) == (1, True, [])
    assert_no_secret(town.forks.folder, HALVES[0])
