import pytest

from eventcrawl.model.failures import Cause
from tests.support.pages import list_recipe, shows
from tests.support.site import Reply


def numbered(site, key="p", last=3, after=None, first=1, step=1):
    def answer(hit):
        number = (int(hit.query[key]) - first) // step
        return shows([2 * number, 2 * number + 1]) if number < last else after or shows([])

    site["/"] = answer


def asked(site, key="p"):
    return [hit.query.get(key) for hit in site.pages]


@pytest.mark.parametrize(
    "after", [shows([]), shows([4, 5]), Reply("", 404)], ids=["empty", "repeated", "404"]
)
async def test_a_numbered_list_ends(crawls, site, after):
    numbered(site, after=after)
    result = await crawls(list_recipe("/?p={page}"))
    assert (len(result.lines), result.cause, result.report.complete) == (6, None, True)
    assert asked(site) == ["1", "2", "3", "4"]


async def test_offsets(crawls, site):
    numbered(site, first=0, step=25)
    await crawls(
        list_recipe(
            "/?p={page}&z={page_zero}",
            endpoint="pagination: {type: offset_param, param: p, start: 0, step: 25}",
        )
    )
    assert (asked(site), asked(site, "z")) == (["0", "25", "50", "75"], ["0", "1", "2", "3"])


async def test_a_url_without_a_placeholder_is_fetched_once(crawls, site):
    site["/"] = shows([1])
    await crawls(list_recipe(endpoint="pagination: {type: page_param, param: p}"))
    assert [hit.query for hit in site.pages] == [{}]


def linked(site):
    site["/list/a"] = shows([1], '<a class="next" href="b">more</a>')
    site["/list/b"] = shows([2], '<a class="next" href="c">more</a>')
    site["/list/c"] = shows([3], '<a class="next" href="b">round again</a>')
    return list_recipe("/list/a", endpoint="pagination: {type: next_link, selector: a.next}")


async def test_next_links_resolve_against_their_page_and_never_loop(crawls, site):
    assert (len((await crawls(linked(site))).lines), len(site.pages)) == (3, 3)


async def test_one_page_of_a_linked_list(crawls, site):
    result = await crawls(linked(site), page=2)
    assert [line["external_id"] for line in result.lines] == ["2"]
    assert (result.spider.walk.paging.has_next, result.report.complete) == (True, False)


async def test_one_page_of_a_numbered_list(crawls, site):
    numbered(site)
    await crawls(list_recipe("/?p={page}"), page=3)
    assert asked(site) == ["3"]


async def test_a_lost_page_fails_the_run_and_keeps_the_others(crawls, site):
    numbered(site, last=1, after=Reply("", 500))
    result = await crawls(list_recipe("/?p={page}"))
    assert (len(result.lines), result.cause, result.report.complete) == (2, Cause.HTTP_ERROR, False)


async def test_max_pages_leaves_the_run_incomplete(crawls, site):
    numbered(site, last=1000)
    result = await crawls(list_recipe("/?p={page}", "max_pages: 2"))
    assert (asked(site), result.cause, result.report.complete) == (["1", "2"], None, False)


async def test_a_list_shorter_than_its_total_is_incomplete(crawls, site):
    site["/"] = lambda hit: shows(
        [1] if hit.query["p"] == "1" else [], '<b id="n">1 204 events</b>'
    )
    result = await crawls(list_recipe("/?p={page}", endpoint='pagination: {total: "#n"}'))
    assert list(result.spider.run.reporter.gaps) == ["the list ended after 1 of its 1204 rows"]


async def test_cursors_in_a_json_body(crawls, site):
    replies = {None: ([1, 2], "x{y}", True), "x{y}": ([3], "z", False)}

    def answer(hit):
        ids, cursor, more = replies[hit.json["after"]]
        return {"rows": [{"id": n} for n in ids], "end": cursor, "more": more}

    site["/api"] = answer
    result = await crawls("""
        endpoints:
          read:
            url: /api
            json: {after: "{cursor}"}
            items: {container: rows}
            pagination: {type: cursor, selector: end, more: more}
    """)
    assert (result.lines, len(site.pages)) == ([{"id": 1}, {"id": 2}, {"id": 3}], 2)
