"""Forms work only from the site's own pages, and what strangers wrote stays text."""

from collections import Counter, defaultdict

import pytest

from eventcrawl.model.failures import Cause
from eventcrawl.model.listing import Performer
from eventcrawl.model.run import FailedResponse, Rejection, RunReport
from eventcrawl.storage.decisions import corrections
from eventcrawl.web.status.routes import ROUTES
from tests.support.listings import NOW, begin, listing, put, venue
from tests.web.status.town import page_of
from tests.web.status.visitor import Visitor

MARKUP = '"><b id=planted>{{ 7*7 }}</b>'
SCRIPT_LINK = "javascript:void(0)"


@pytest.mark.parametrize("path", [path for method, path, _ in ROUTES if method == "POST"])
def test_no_form_works_without_its_token(visitor, path):
    visitor.open("/")
    reply = visitor.post(
        path.format_map(defaultdict(lambda: "hall")), data={"a": "hall:0", "days": "1"}
    )
    assert reply.status_code == 403 and "This form has expired" in reply.text


def test_a_form_works_only_in_its_own_browser_and_from_its_own_origin(visitor, town_store):
    before = corrections.history(town_store)
    page, button = visitor.open(page_of("hall", 0)), "Hide from the calendar"
    with Visitor(visitor.base_url) as stranger:
        assert stranger.press(page, button).status == 403
        assert stranger.press(page, button, csrf="").status == 403
    for headers in ({"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}):
        assert visitor.press(page, button, headers=headers).status == 403
    assert visitor.get("/site/hide", params=page.form(button)[1]).status_code == 404
    assert corrections.history(town_store) == before


@pytest.mark.parametrize("back", ["//other.example/", "/\\other.example", "https://other.example"])
def test_a_form_never_leads_to_another_site(visitor, back):
    _, hidden = visitor.open("/site/sources/hall").form("Snooze")
    data = hidden | {"back": back}
    reply = visitor.post("/site/sources/hall/wake", data=data, follow_redirects=False)
    assert reply.headers["Location"] == "/"


def test_without_tokens_another_host_is_refused_but_a_link_is_followed(visitor):
    assert visitor.get("/", headers={"Host": "other.example"}).status_code == 403
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert visitor.get("/", headers=foreign | {"Sec-Fetch-Dest": "iframe"}).status_code == 403
    assert visitor.get("/", headers=foreign | {"Sec-Fetch-Dest": "document"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/site/nowhere", "/site/runs/42/response"])
def test_no_reply_may_run_scripts_or_be_framed(visitor, path):
    headers = visitor.get(path).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "script-src" not in policy
    assert (headers["X-Content-Type-Options"], headers["Cache-Control"]) == ("nosniff", "no-store")


def test_scraped_and_typed_text_and_links_stay_inert(visitor, town_store):
    fields = dict.fromkeys(("source_url", "ticket_url", "image_url"), SCRIPT_LINK) | {
        "description": MARKUP,
        "performers": [Performer(name=MARKUP)],
        "venue_data": venue(MARKUP, address=MARKUP, city="Zamość"),
    }
    [event, _] = put(town_store, *(listing(s, MARKUP, MARKUP, **fields) for s in ("odd", "odder")))
    run_id = begin(town_store, "odd", name=MARKUP, params={MARKUP: MARKUP})
    report = RunReport(
        cause=Cause.ROWS_REJECTED,
        message=MARKUP,
        rejected=Counter([MARKUP]),
        rejections=[Rejection(reason=MARKUP, detail=MARKUP, url=SCRIPT_LINK, row={MARKUP: MARKUP})],
        evidence=FailedResponse(
            url=SCRIPT_LINK, status=200, content_type=MARKUP, body=f"</pre>{MARKUP}"
        ),
    )
    town_store.finish_run(run_id, report, now=NOW)

    joined = visitor.open(f"/site/events/{event}")
    paths = ("/", "/site/sources/odd", f"/site/runs/{run_id}", "/site/decisions")
    for page in (
        joined,
        visitor.press(joined, "Split off"),
        visitor.open(joined.link(f"{MARKUP}, Zamość")),
        visitor.open("/site/calendar", q=MARKUP),
        *map(visitor.open, paths),
    ):
        assert page.status == 200 and MARKUP in page.text, page.path
        assert not page.tree.css("#planted, script, main img, [style]"), page.path
        assert all(
            a.attributes["href"].startswith(("/", "#", "https://")) for a in page.tree.css("a")
        )
