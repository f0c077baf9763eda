"""The address guard: as a function, and between two loopback servers of which one is allowed."""

import ssl
import subprocess

import pytest

from eventcrawl.model.failures import CrawlError
from eventcrawl.parsing.networks import AddressPolicy
from tests.support.site import Reply, Site
from tests.support.town import html


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 224.0.0.1 "
    "255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: "
    "localhost 0x7f.1".split(),
)
def test_what_is_not_public_is_refused(address):
    assert not AddressPolicy().permits(address)


def test_public_and_allowed_addresses_are_permitted():
    assert all(
        map(
            AddressPolicy().permits, ("93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34")
        )
    )
    policy = AddressPolicy.parse("10.1.0.0/16, ::1")
    assert [
        policy.permits(each) for each in ("10.1.9.9", "::ffff:10.1.0.1", "::1", "10.2.0.1")
    ] == [True, True, True, False]
    with pytest.raises(CrawlError, match="EVENTCRAWL_ALLOW_NETWORKS: 'lan'"):
        AddressPolicy.parse("lan")


@pytest.fixture
def inner():
    """A server on a loopback address that is not allowed. No request may reach it."""
    site = Site()
    site.server.server_close()
    site.server = type(site.server)(("127.0.0.2", 0), site.server.RequestHandlerClass)
    site.server.site, site.url = site, f"http://127.0.0.2:{site.server.server_port}"
    site["*"] = html("Inner")
    with site:
        yield site
    assert site.hits == []


def code_for(api, url, **body):
    error = api.http.post("/extract", json={"url": url} | body).json()["error"]
    return error and error["code"]


@pytest.mark.parametrize("host", ["127.0.0.2", "2130706434", "0x7f.2", "[::ffff:127.0.0.2]"])
def test_a_seed_is_judged_by_the_address_that_it_resolves_to(api, inner, host):
    assert code_for(api, inner.url.replace("127.0.0.2", host)) == "forbidden_address"


def test_a_name_for_an_allowed_address_is_fetched(api, site):
    site["/"] = html("Hall")
    assert code_for(api, site.url.replace("127.0.0.1", "localhost")) is None


def test_redirects_and_links_are_judged(api, site, inner):
    site["/"] = html("Hall", inner.url, "/away")
    site["/away"] = Reply(status=302, headers={"Location": inner.url})
    stats = api.stats(job := api.job(site.url, scope="any"))
    errors = [page["fetch_error"] for page in api.http.get(f"{job}/results").json()["pages"][1:]]
    assert stats["pages_failed"] == 2 and all(
        error.startswith("forbidden_address") for error in errors
    )


def test_a_redirect_to_a_file_is_not_followed(api, site, tmp_path):
    (tmp_path / "own.html").write_text("on disk")
    site["/"] = Reply(status=302, headers={"Location": (tmp_path / "own.html").as_uri()})
    answer = api.http.post("/extract", json={"url": site.url}).json()
    assert answer["error"] and answer["markdown"] is None


def test_certificates_are_verified_behind_the_guard(api, site, tmp_path):
    pem = tmp_path / "synthetic.pem"
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
    )
    subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with Site(tls) as secure:
        assert code_for(api, secure.url) == "tls"
        api.http.post(f"{(job := api.job(site.url))}/webhook", json={"url": secure.url})
        api.stats(job, until=lambda stats: stats["webhook"]["last_error"])
    assert secure.hits == []


def test_robots_txt_is_judged(api, site, inner):
    site["/robots.txt"] = Reply(status=302, headers={"Location": f"{inner.url}/robots.txt"})
    assert code_for(api, site.url) == "forbidden_address"


def test_recipes_proposals_and_webhooks_are_judged(api, site, inner):
    api.cli.recipe("inner", f"base_url: {inner.url}\nendpoints: {{events: {{url: /}}}}")
    assert api.http.get("/recipes/inner/events").json()["error"]["details"] == {
        "cause": "forbidden_address"
    }
    assert (
        api.http.post("/propose", json={"url": inner.url}).json()["error"]["code"]
        == "forbidden_address"
    )
    reply = api.http.post(f"{api.job(site.url)}/webhook", json={"url": inner.url})
    assert (reply.status_code, reply.json()["error"]["details"]) == (400, {"field": "url"})


def test_whatever_the_browser_loads_is_judged(api, site, inner, chromium):
    site["/away"] = Reply(status=302, headers={"Location": inner.url})
    site["/own.js"] = Reply("document.title = 'Drawn'", headers={"Content-Type": "text/javascript"})
    site[
        "/"
    ] = f"""<title>Plain</title><script src="{inner.url}/a.js"></script><script src="/away"></script>
        <iframe src="{inner.url}/frame"></iframe><script src="/own.js"></script>
        <script>fetch("{inner.url}/data"); new WebSocket("{inner.url.replace("http", "ws")}/socket")</script>"""
    answer = api.http.post("/extract", json={"url": site.url, "render": True}).json()
    assert answer["metadata"]["title"] == "Drawn"
    assert code_for(api, f"{site.url}/away", render=True) == "forbidden_address"
