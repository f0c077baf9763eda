"""A loopback web site whose routes a test fills in. Everything it serves is synthetic."""

import json
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    """`body` is text (HTML), bytes, or a list or dict (JSON)."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes
    at: float
    handler: BaseHTTPRequestHandler

    @property
    def json(self):
        return json.loads(self.body)


class Site:
    """`site["/path"] = reply`: a Reply, a body, or a function from a Hit to either.

    A function that returns None has answered by itself, through `hit.handler`.
    The route "*" answers every other path but /robots.txt.
    """

    def __init__(self, tls=None):
        self.routes = {}
        self.hits = []
        self.server = _Server(("127.0.0.1", 0), _Handler)
        self.server.site = self
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server.server_port}"

    def __setitem__(self, path, reply):
        self.routes[path] = reply

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    @property
    def pages(self):
        """The hits so far, without those for robots.txt and the favicon."""
        return [hit for hit in self.hits if hit.path not in ("/robots.txt", "/favicon.ico")]

    def answer(self, hit):
        self.hits.append(hit)
        missing = Reply("Not found", 404)
        other = missing if hit.path == "/robots.txt" else self.routes.get("*", missing)
        reply = self.routes.get(hit.path, other)
        if callable(reply):
            reply = reply(hit)
        return reply if reply is None or isinstance(reply, Reply) else Reply(reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        hit = Hit(self.command, url.path, query, self.headers, body, time.monotonic(), self)
        try:
            reply = self.server.site.answer(hit)
            if reply is None:
                self.close_connection = True
            else:
                self.send(reply)
        except ConnectionError:
            self.close_connection = True

    do_POST = do_GET

    def send(self, reply):
        body, kind = reply.body, "text/html; charset=utf-8"
        if isinstance(body, list | dict):
            body, kind = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in (
            {"Content-Type": kind, "Content-Length": len(body)} | reply.headers
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
