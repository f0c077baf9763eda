"""Dead workers, restarts, overload, shared rate limits, and jobs on scrapyd."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import psutil

from tests.support.scrapyd import Scrapyd
from tests.support.server import Server
from tests.support.town import html, tree
from tests.support.waiting import wait_until


def has_pages(count):
    return lambda stats: stats["pages_crawled"] == count


def are_gone(processes):
    return not any(
        each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes
    )


def test_killed_workers_fail_their_crawls_and_are_replaced(tmp_path, site):
    release = tree(site, 50, hold_from=6)
    with Server(tmp_path, EVENTCRAWL_WORKERS="2") as api:
        api.stats(job := api.job(f"{site.url}/0"), until=has_pages(6))
        queued = api.job(f"{site.url}/0")
        with api.http.stream("POST", f"/spider?result_mode=stream&seeds={site.url}/0") as reply:
            lines = map(json.loads, reply.iter_lines())
            next(lines)

            refused = api.http.post("/extract", json={"url": f"{site.url}/0"})
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "5")
            assert api.http.get(f"{queued}/stats").json()["status"] == "queued"

            for worker in api.workers:
                worker.kill()
            last = [*lines][-1]
        assert (last["type"], last["data"]["pages_crawled"]) == ("stats", 6)
        stats = api.stats(job)
        assert stats["error"]["code"] == last["data"]["error"]["code"] == "process_died"
        assert (stats["status"], len(api.http.get(f"{job}/results").json()["pages"])) == (
            "failed",
            6,
        )
        release.set()
        assert api.stats(queued)["pages_crawled"] == 50


def test_jobs_outlive_the_server_until_they_expire(tmp_path, site, postgres):
    release = tree(site, 50, hold_from=6)
    env = {"EVENTCRAWL_WORKERS": "2", "EVENTCRAWL_DATABASE_URL": postgres.new_database()}
    with Server(tmp_path, **env) as api:
        api.stats(done := api.job(f"{site.url}/0", depth=1))
        pages = api.http.get(f"{done}/results").json()["pages"]
        api.stats(running := api.job(f"{site.url}/0"), until=has_pages(6))
        queued = api.job(f"{site.url}/0")
        for process in api.family:
            process.kill()

    with Server(tmp_path, **env, EVENTCRAWL_NOW="2027-03-02T09:00:00Z") as api:
        assert len(pages) == 6 and api.http.get(f"{done}/results").json()["pages"] == pages
        assert api.stats(running)["error"]["code"] == "process_died"
        api.stats(queued, until=has_pages(6))
        with api.http.stream("POST", f"/spider?result_mode=stream&seeds={site.url}/0") as reply:
            family = api.family
            api.process.terminate()
            assert json.loads([*reply.iter_lines()][-1])["data"]["error"]["code"] == "interrupted"
        wait_until(lambda: are_gone(family))
        assert "Traceback" not in api.log

    with Server(tmp_path, **env, EVENTCRAWL_NOW="2027-03-08T10:00:00Z") as api:
        wait_until(lambda: api.http.get(f"{done}/results").status_code == 404)
        assert api.stats(queued)["error"]["code"] == "interrupted"
        family = api.family
        api.process.kill()
        wait_until(lambda: are_gone(family))
    release.set()


def test_crawls_of_one_host_share_its_rate_limit(tmp_path, site):
    site["*"] = html("Hall")
    with Server(tmp_path, EVENTCRAWL_RATE_LIMIT="300ms") as api, ThreadPoolExecutor() as threads:
        api.cli.recipe(
            "hall",
            f"base_url: {site.url}\nendpoints: {{read: {{items: {{fields: {{title: h1}}}}}}}}",
        )
        urls = [f"{site.url}/{n}" for n in range(3)]
        job = api.job(urls)
        batch = threads.submit(api.http.post, "/extract/batch", json={"urls": urls})
        assert all(api.http.get("/recipes/hall/read").is_success for _ in range(3))
        assert batch.result().is_success and api.stats(job)["pages_crawled"] == 3
        times = sorted(hit.at for hit in site.hits)
        # Summed, because a busy machine can deliver one request late and so close to the next.
        assert len(site.pages) == 9
        assert sum(later - first for first, later in pairwise(times)) > 0.3 * (len(times) - 3)

        site.hits.clear()
        for url in urls:
            api.http.post("/extract", json={"url": url})
        assert len(site.pages) == 3 and len(site.hits) < 6  # robots.txt is remembered


def test_jobs_run_on_scrapyd_when_there_are_nodes(tmp_path, site, cli):
    release = tree(site, 50, hold_from=6)
    database = {"EVENTCRAWL_DATABASE_URL": f"sqlite:///{tmp_path / 'shared.db'}"}
    with (
        Scrapyd(tmp_path / "node", cli.env | database) as node,
        Server(tmp_path, EVENTCRAWL_SCRAPYD=node.url, **database) as api,
    ):
        stats = api.stats(api.job(f"{site.url}/0", depth=1))
        assert (stats["status"], stats["pages_crawled"]) == ("done", 6)
        wait_until(lambda: [job["id"] for job in node.jobs("finished")] == [stats["job_id"]])
        api.stats(job := api.job(f"{site.url}/0"), until=has_pages(6))
        node.kill()
        assert api.stats(job)["error"]["code"] == "process_died"
    release.set()


def test_a_job_that_a_node_cannot_begin_fails_and_names_the_node(tmp_path, site, cli):
    stray = cli.env | {"EVENTCRAWL_DATABASE_URL": "sqlite:///stray.db"}
    with (
        Scrapyd(tmp_path / "node", stray) as node,
        Server(tmp_path, EVENTCRAWL_SCRAPYD=node.url) as api,
    ):
        error = api.stats(api.job(f"{site.url}/0"))["error"]
    assert (error["code"], site.hits) == ("process_died", [])
    assert f"{node.url} before its run began" in error["message"]
