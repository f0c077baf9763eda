"""Clients that stall, and the bounds on connections and on the log."""

import logging
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest

from eventcrawl.web.access import AUDITED_READS
from eventcrawl.web.log_limit import LINES_OF_A_KIND, LogLimit
from tests.support.server import Server
from tests.support.waiting import wait_until

FILES = 128
HEAD = "Host: localhost\r\nAuthorization: Bearer anns-secret\r\n"
STALLS = {
    "nothing": "",
    "half a head": f"GET /health HTTP/1.1\r\n{HEAD}",
    "half a body": f"POST /spider HTTP/1.1\r\n{HEAD}Content-Length: 99\r\n\r\n{{",
    "half a chunk": f"POST /extract HTTP/1.1\r\n{HEAD}Transfer-Encoding: chunked\r\n\r\n9\r\n{{",
    "half a form": f"POST /site/sign-in HTTP/1.1\r\n{HEAD}Content-Length: 99\r\n"
    "Content-Type: application/x-www-form-urlencoded\r\n\r\ntoken=",
    "half an unwanted body": f"GET /health HTTP/1.1\r\n{HEAD}Content-Length: 99\r\n\r\nx",
    "half a second request": f"GET /health HTTP/1.1\r\n{HEAD}\r\nGET /hea",
    "no reading": f"GET /openapi.json HTTP/1.1\r\n{HEAD}\r\n" * 60,
}


class SmallServer(Server):
    """It may open only FILES files."""

    def __init__(self, folder, **env):
        super().__init__(folder, EVENTCRAWL_API_TOKENS="ann:anns-secret", **env)
        self.cli.prepare = lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (FILES, FILES))

    @property
    def port(self):
        return httpx.URL(self.url).port

    @property
    def clients(self):
        """The ports of the clients whose connections the server holds."""
        held = psutil.Process(self.process.pid).net_connections("tcp")
        return {each.raddr.port for each in held if each.raddr and each.laddr.port == self.port}

    def connect(self, text):
        client = socket.socket()
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(120)
        client.connect(("127.0.0.1", self.port))
        client.sendall(text.encode())
        return client

    def health(self):
        """Ask on a new connection, which is accepted after all earlier ones."""
        with self.connect(f"GET /health HTTP/1.1\r\n{HEAD}\r\n") as client:
            return int(client.recv(100).split()[1])


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with SmallServer(tmp_path_factory.mktemp("small"), EVENTCRAWL_CLIENT_TIMEOUT="1s") as server:
        yield server


def test_every_kind_of_stalled_client_is_dropped_without_a_traceback(impatient):
    with ExitStack() as stack:
        for text in STALLS.values():
            stack.enter_context(impatient.connect(text))
        assert impatient.health() == 200
        wait_until(lambda: not impatient.clients)
    assert "Traceback" not in impatient.log and "error" not in impatient.log


def test_a_request_sent_byte_by_byte_gains_no_time(impatient):
    with impatient.connect("GET /health HTTP/1.1\r\nX-Slow: ") as client:
        assert impatient.health() == 200

        def drip():
            with suppress(OSError):
                client.send(b"x")
            return not impatient.clients

        wait_until(drip)


def test_a_slow_answer_is_not_the_clients_delay(impatient, site):
    def once_a_later_client_was_dropped(_):
        with impatient.connect("") as later:
            assert later.recv(1) == b""
        return "<title>Hall</title>"

    site["/"] = once_a_later_client_was_dropped
    reply = impatient.http.post("/extract", json={"url": site.url}, auth=("", "anns-secret"))
    assert reply.json()["metadata"]["title"] == "Hall"


def test_floods_lock_nobody_out_and_leave_a_short_log(tmp_path):
    stalls = [text for name, text in STALLS.items() if name != "no reading"]
    with SmallServer(tmp_path, EVENTCRAWL_CLIENT_TIMEOUT="1h") as server:
        with ExitStack() as stack:
            for number in range(FILES + 20):
                stack.enter_context(server.connect(stalls[number % len(stalls)]))
            assert server.health() == 200
            assert len(server.clients) <= FILES // 2
        with ThreadPoolExecutor(FILES) as callers:
            assert set(callers.map(lambda _: server.health(), range(2 * FILES))) == {200}
        for _ in range(AUDITED_READS + 30):
            assert server.http.get("/events").status_code == 401
            with server.connect("nonsense\r\n\r\n") as client:
                assert b" 400 " in client.recv(100)
        assert server.http.get("/events", auth=("", "anns-secret")).status_code == 200
    log = server.log
    assert "cannot accept" not in log and "Traceback" not in log
    assert log.count("warning: Invalid HTTP") == LINES_OF_A_KIND
    assert log.count('"token":null') == AUDITED_READS + 1
    assert "30 more lines were left out, such as: audit" in log
    assert '"token":"ann","status":200' in log


def test_a_line_counts_once_for_all_handlers_and_a_report_starts_a_new_count(caplog):
    limit = LogLimit()

    def passing(count, **extra):
        records = [logging.makeLogRecord({"msg": "x", "levelno": 30} | extra) for _ in range(count)]
        return sum(limit.filter(each) and limit.filter(each) for each in records)

    assert (passing(25), passing(25, limit=None), passing(25, kind="other", limit=2)) == (10, 25, 2)
    limit.report()
    assert [message.split()[0] for message in caplog.messages] == ["15", "23"]
    assert passing(25) == 10
