import json
import time

import psutil
import pytest
import pytest_twisted
from scrapy.utils.defer import deferred_from_coro

from eventcrawl.download.browser.chromium import CHROMIUM, find_chromium
from eventcrawl.model.failures import Cause, CrawlError
from tests.support.pages import BANDS, list_recipe, show, shows
from tests.support.site import Reply

pytestmark = pytest.mark.usefixtures("warm")


@pytest_twisted.async_yield_fixture(scope="module")
async def shared_browser(chromium):
    yield
    await deferred_from_coro(CHROMIUM.discard())


@pytest.fixture
def warm(shared_browser, crawls, chromium):
    crawls.settings |= {"EVENTCRAWL_KEEP_BROWSER": True, "EVENTCRAWL_CHROMIUM": chromium}


def scripted(html, script=""):
    """A page whose rows exist only after its script has run."""
    rows = json.dumps(html).replace("<", "\\u003c")
    add = "const add = html => document.body.insertAdjacentHTML('beforeend', html)"
    return f"<body><script>{add}; setTimeout(() => add({rows}), 30); {script}</script></body>"


def rendered(url="/", top="", endpoint=""):
    return list_recipe(url, top, endpoint).replace("render: false", "render: true")


def ids(result):
    return sorted(int(line["external_id"]) for line in result.lines)


@pytest.mark.parametrize(
    ("kind", "head"),
    [("text/html; charset=ISO-8859-1", ""), ("text/html", '<meta charset="ISO-8859-1">')],
)
async def test_a_script_may_add_letters_that_the_servers_charset_lacks(crawls, site, kind, head):
    page = head + "<body>" + show(1).replace(BANDS[1], "Café Noir")
    page += scripted(show(2).replace(BANDS[2], "Noc w Łodzi"))
    site["/"] = Reply(page.encode("latin-1"), headers={"Content-Type": kind})
    result = await crawls(rendered(endpoint="actions: [{type: wait, selector: .show ~ .show}]"))
    assert (result.titles, result.cause) == (["Café Noir", "Noc w Łodzi"], None)


async def test_each_action(crawls, site):
    row = {n: json.dumps(show(n)) for n in range(2, 7)}
    site["/"] = scripted(
        show(1) + '<input id="q"><button id="go">Go</button><div style="height: 9000px"></div>',
        f"""
        addEventListener('click', () => q.value == 'jazz' && add({row[2]}));
        let low, far;
        addEventListener('scroll', () => {{
            if (scrollY == 500 && !low) {{ low = 1; add({row[3]}) }}
            if (scrollY > 5000 && !far) {{ far = 1; add({row[4]}) }}
        }});
        const late = () => setTimeout(() => add({row[5]}), 100);
        """,
    )
    actions = """actions:
      - {type: wait, selector: .show, timeout: 9000}
      - {type: type, selector: "#q", text: "{query}"}
      - {type: click, selector: "#go"}
      - {type: scroll, direction: down, amount: 800}
      - {type: scroll, direction: up, amount: 300}
      - {type: wait, selector: '[data-id="3"]'}
      - {type: scroll, direction: down, amount: bottom}
      - {type: wait, selector: '[data-id="4"]'}
      - {type: evaluate, script: late()}
      - {type: sleep, ms: 600}"""
    assert ids(await crawls(rendered(endpoint=actions), q="jazz")) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("pagination", "pages"),
    [
        ("{type: page_param, param: p}", ["1", "2", "3"]),
        ("{type: offset_param, param: p, start: 0, step: 20}", ["0", "20", "40"]),
        ("{type: next_link, selector: a.next}", ["1", "b"]),
    ],
)
async def test_each_kind_of_pagination(crawls, site, pagination, pages):
    bodies = [show(1) + '<img src="/poster.png"><a class="next" href="?p=b">more</a>', show(2), ""]
    site["/"] = lambda hit: scripted(bodies[pages.index(hit.query["p"])])
    result = await crawls(rendered("/?p={page}", endpoint=f"pagination: {pagination}"))
    assert (ids(result), result.cause) == ([1, 2], None)
    assert [hit.query.get("p") for hit in site.pages] == pages  # and no image
    assert all(hit.headers["User-Agent"].startswith("eventcrawl/") for hit in site.pages)
    assert result.spider.crawler.stats.get_value("playwright/page_count") == 1


async def test_a_wait_past_the_last_page_is_the_end_of_the_list(crawls, site):
    site["/"] = lambda hit: scripted(show(1) if hit.query["p"] == "1" else "")
    result = await crawls(
        rendered("/?p={page}", endpoint="actions: [{type: wait, selector: .show, timeout: 1500}]")
    )
    assert (ids(result), result.cause) == ([1], None)


async def test_an_empty_static_page_gets_one_try_in_the_browser(crawls, site):
    site["/"] = lambda hit: scripted(show(min(int(hit.query["p"]), 2)))
    result = await crawls(list_recipe("/?p={page}").replace("    render: false\n", ""))
    assert (ids(result), [hit.query["p"] for hit in site.pages]) == ([1, 2], ["1", "1", "2", "3"])


async def test_a_required_field_that_a_script_fills_is_rendered(crawls, site):
    fill = "setTimeout(() => document.querySelector('h2').textContent = 'Amber Foxes', 30)"
    site["/"] = f"<div class=show><h2></h2><p>Hall</p></div><script>{fill}</script>"
    recipe = "endpoints: {read: {items: {container: .show, fields: {title: h2, place: p}}}}"
    assert (await crawls(recipe)).lines == [{"title": "Amber Foxes", "place": "Hall"}]
    site["/"] = "<div class=show><h2></h2><p>Hall</p></div><script>let idle</script>"
    assert (await crawls(recipe)).lines == [{"title": "", "place": "Hall"}]


async def test_an_error_page_is_named_and_not_waited_on(crawls, site):
    site["/"] = Reply("<h1>No</h1>", 403)
    result = await crawls(rendered(endpoint="actions: [{type: wait, selector: .show}]"))
    assert (result.cause, len(site.pages)) == (Cause.BLOCKED, 1)


async def test_a_numbered_list_may_end_with_a_404_that_has_no_body(crawls, site):
    site["/1"] = scripted(show(1))
    site["/2"] = Reply("", 404)
    result = await crawls(rendered("/{page}"))
    assert (ids(result), result.cause) == ([1], None)


@pytest.mark.parametrize("headers", ["{}", "{X-Key: abc}"])
async def test_the_browser_sends_the_recipes_headers(crawls, site, headers):
    site["/"] = scripted(show(1), "fetch('/extra')")
    await crawls(rendered(top=f"language: pl\nheaders: {headers}"))
    sent = site.pages[0].headers
    assert sent["User-Agent"].startswith("eventcrawl/") and sent["Accept-Language"][:2] == "pl"
    assert sent["X-Key"] == ("abc" if "abc" in headers else None)
    assert not any(hit.headers["X-Key"] for hit in site.pages[1:])


async def test_an_action_that_times_out_fails_after_three_attempts(crawls, site):
    site["/"] = shows([1])
    result = await crawls(
        rendered(endpoint="actions: [{type: wait, selector: .absent, timeout: 100}]")
    )
    assert (result.cause, len(site.pages)) == (Cause.TIMEOUT, 3)
    assert ".absent" in result.report.message


async def test_a_stuck_script_costs_a_retry(crawls, site):
    crawls.settings["SCRAPE_TIMEOUT"] = "4"
    site["/"] = lambda hit: scripted(show(1), "while (true) {}" if len(site.pages) == 1 else "")
    result = await crawls(rendered())
    assert (ids(result), result.cause) == ([1], None)


@pytest.mark.parametrize("victim", ["chrom", "run-driver"])
async def test_a_killed_browser_or_driver_costs_a_retry(crawls, site, victim):
    killed = []

    def answer(hit):
        if not killed:
            family = psutil.Process().children(recursive=True)
            alive = [child for child in family if child.status() != psutil.STATUS_ZOMBIE]
            killed.extend(child for child in alive if victim in " ".join(child.cmdline()))
            killed[0].kill()
            time.sleep(0.2)
        return scripted(show(1))

    site["/"] = answer
    result = await crawls(rendered(top="timeout: 8s"))
    assert (ids(result), result.cause, len(site.pages) > 1) == ([1], None, True)


SCRAPER = """
from eventcrawl import BaseScraper, ScrapeResult

class Scraper(BaseScraper):
    async def read(self, page, params):
        blank = page.url
        await page.goto(f"{params['base_url']}/?p={params['page']}")
        items = [{"title": await page.text_content("h2"), "began": blank}]
        return ScrapeResult(items=items, has_next=params["page"] < 2)

    async def broken(self, page, params):
        return 1 / 0
"""


async def test_scraper_py_and_the_fall_back_to_yaml(crawls, site):
    (crawls.folder / "scraper.py").write_text(SCRAPER)
    site["/"] = lambda hit: scripted(show(0, title=f"Page {hit.query.get('p')}"))
    recipe = """
        endpoints:
          read: {}
          broken: {}
          search: {requires_query: true, url: "/?p={query}", items: {container: .show, fields: {title: h2}}}
    """
    assert (await crawls(recipe)).lines == [
        {"title": f"Page {n}", "began": "about:blank"} for n in (1, 2)
    ]
    assert (await crawls(recipe, q="x")).lines == [{"title": "Page x"}]
    failed = await crawls(recipe, endpoint="broken")
    assert (failed.cause, "ZeroDivisionError" in failed.report.message) == (Cause.SCRAPER, True)


def test_without_a_browser_the_error_says_how_to_get_one(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CrawlError, match="playwright install chromium"):
        find_chromium(None)
