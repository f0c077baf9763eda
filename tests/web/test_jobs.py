"""result_mode=store, the job routes and webhooks."""

import hmac
from contextlib import suppress

import pytest

from tests.support.site import Reply, Site
from tests.support.town import html, tree
from tests.support.waiting import wait_until


def test_a_big_crawl_is_read_completely_while_it_runs_and_again_after(api, site):
    release = tree(site, 600, hold_from=300)
    job = api.job([f"{site.url}/0"])
    first = wait_until(
        lambda: (got := api.http.get(f"{job}/results?limit=70").json())["pages"] and got
    )
    assert (first["status"], first["done"]) == ("running", False)
    release.set()
    read, answer = first["pages"], first
    while not answer["done"]:
        answer = api.http.get(
            f"{job}/results", params={"cursor": answer["next_cursor"], "limit": 70}
        ).json()
        assert len(answer["pages"]) <= 70
        read += answer["pages"]
    assert sorted(page["title"] for page in read) == sorted(f"Page {n}" for n in range(600))
    assert answer["next_cursor"] is None
    assert api.http.get(f"{job}/results?limit=1000").json()["pages"] == read
    stats = api.stats(job)
    assert stats.pop("duration_seconds") > 0
    assert stats == {
        "api_version": "1",
        "job_id": job.removeprefix("/jobs/"),
        "status": "done",
        "pages_crawled": 600,
        "pages_failed": 0,
        "pages_disallowed": 0,
        "stop_reason": "finished",
        "domains": [site.url.removeprefix("http://")],
        "error": None,
        "created_at": "2027-03-01T09:00:00Z",
        "finished_at": "2027-03-01T09:00:00Z",
        "expires_at": "2027-03-08T09:00:00Z",
        "webhook": None,
    }


def test_results_give_the_fields_asked_for_and_name_those_never_stored(api, site):
    site["/"] = html("Hall")
    api.stats(job := api.job(site.url))
    answer = api.http.get(f"{job}/results?include=markdown,title,content&cursor=").json()
    (page,) = answer["pages"]
    assert (page["markdown"].strip(), page["title"], answer["not_stored"]) == (
        "# Hall",
        "Hall",
        ["content"],
    )
    assert "links" not in page and "content" not in page
    for query in ("cursor=2", "cursor=x", "limit=0", "include=colour", "order=url"):
        reply = api.http.get(f"{job}/results?{query}")
        assert (reply.status_code, reply.json()["error"]["details"]["field"]) == (
            400,
            query.partition("=")[0],
        )


def test_cancelling_keeps_the_pages_and_stops_the_requests(api, site):
    release = tree(site, 100_000, hold_from=20)
    job = api.job(f"{site.url}/0")
    api.stats(job, until=lambda stats: stats["pages_crawled"] == 20)
    stats = api.http.post(f"{job}/cancel").json()
    assert (stats["status"], stats["stop_reason"]) == ("canceled", "canceled")
    held = next(hit for hit in site.pages if int(hit.path[1:]) >= 20).handler.connection
    with suppress(ConnectionResetError):
        assert held.recv(1) == b""  # the crawl hangs up
    release.set()
    answer = api.http.get(f"{job}/results").json()
    assert (len(answer["pages"]), answer["done"]) == (20, True)
    assert api.http.post(f"{job}/cancel").json() == stats and len(site.pages) < 60


def test_a_job_that_got_nothing_fails_and_cannot_be_cancelled_after(api, site):
    stats = api.stats(job := api.job(site.url))
    assert (stats["status"], stats["error"]["code"]) == ("failed", "not_found")
    assert api.http.post(f"{job}/cancel").json()["status"] == "failed"


@pytest.mark.parametrize("call", ["GET stats", "GET results", "POST cancel", "POST webhook"])
def test_an_unknown_job_is_not_found(api, call):
    method, part = call.split()
    reply = api.http.request(method, f"/jobs/job_%00/{part}")
    assert (reply.status_code, reply.json()["error"]["code"]) == (404, "NOT_FOUND")


def test_a_webhook_is_signed_and_retried_and_its_secret_is_not_kept(api, site):
    release = tree(site, 2, hold_from=1)
    job = api.job(f"{site.url}/0")
    with Site() as receiver:
        receiver["/hook"] = lambda _: Reply(status=200 if len(receiver.hits) > 2 else 503)
        secret = api.http.post(f"{job}/webhook", json={"url": f"{receiver.url}/hook"}).json()[
            "secret"
        ]
        assert api.http.get(f"{job}/stats").json()["webhook"]["attempts"] == 0
        release.set()
        hook = api.stats(job, until=lambda stats: stats["webhook"]["state"] != "pending")["webhook"]
    assert hook == {
        "url": f"{receiver.url}/hook",
        "state": "delivered",
        "attempts": 3,
        "last_error": None,
    }
    hit = receiver.hits[-1]
    assert (hit.json["status"], hit.json["results_path"], len(receiver.hits)) == (
        "done",
        f"{job}/results",
        3,
    )
    signature = hmac.new(secret.encode(), hit.body, "sha256").hexdigest()
    assert hit.headers["X-Eventcrawl-Signature"] == f"sha256={signature}"
    files = [*api.cli.folder.glob("eventcrawl.db*"), api.cli.folder / "server.log"]
    assert not any(secret.encode() in file.read_bytes() for file in files)


def test_a_webhook_for_an_ended_job_is_called_at_once_and_follows_no_redirect(api, site):
    site["/hook"] = Reply(status=307, headers={"Location": "/elsewhere"})
    api.stats(job := api.job(site.url))
    api.http.post(f"{job}/webhook", json={"url": f"{site.url}/hook", "secret": "ours"})
    hook = api.stats(job, until=lambda stats: stats["webhook"]["last_error"])["webhook"]
    assert hook["last_error"] == "http_error: HTTP 307" and site.hits[-1].path == "/hook"
    assert site.hits[-1].json["status"] == "failed"
    site["/hook"] = "thanks"
    api.stats(job, until=lambda stats: stats["webhook"]["state"] == "delivered")
