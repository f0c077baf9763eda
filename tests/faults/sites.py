"""The ways in which a site goes wrong, each tried on one page of a guide that was read before."""

import gzip
import lzma
import random
import re
import socket
import struct
import sys
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count

import brotli

from tests.faults.town import page
from tests.support.site import Reply

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

RIGHT = "the right result"
INCOMPLETE = "incomplete"
REJECTED = "rejected for garbled_text"

PACKERS = {
    "gzip": lambda body: gzip.compress(body, 6),
    "deflate": lambda body: zlib.compress(body, 6),
    "br": lambda body: brotli.compress(body, quality=1),
    "zstd": zstd.compress,
}
OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n"


@dataclass
class Scene:
    """The page that should have been sent, and a random share of it at which things go wrong."""

    shows: list
    share: float
    hit: object

    @property
    def body(self):
        return page(self.shows).encode()

    def part(self, content):
        return content[: int(len(content) * self.share)]

    def write(self, *chunks):
        self.hit.handler.wfile.write(b"".join(chunks))

    def for_ever(self, start, chunk, pause=0):
        self.write(start)
        while True:  # until the crawler hangs up
            self.write(chunk)
            time.sleep(pause)

    def reset(self, *chunks):
        self.write(*chunks)
        time.sleep(0.05)  # or the reset overtakes what was sent
        connection = self.hit.handler.connection
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        socket.close(connection.detach())


@dataclass
class Fault:
    reply: Callable
    ends: str  # RIGHT, a warning or a cause
    slow: bool = False  # only the timeout ends it


def _length(size):
    return b"Content-Length: %d\r\n\r\n" % size


def _packed(coding, body):
    return Reply(body, headers={"Content-Encoding": coding})


def _labelled(body, charset):
    return Reply(body, headers={"Content-Type": f"text/html; charset={charset}"})


def _moved(location):
    return Reply("", 302, {"Location": location})


def _cut(coding):
    return Fault(lambda s: _packed(coding, s.part(PACKERS[coding](s.body))), "connection")


def _bomb(coding):
    return Fault(lambda s: _packed(coding, _gigabyte(coding)), "too_large")


@cache
def _gigabyte(coding):
    """Joined streams are one to gzip and zstd. The others are packed a piece at a time."""
    piece = bytes(1 << 20)
    if coding in ("gzip", "zstd"):
        return PACKERS[coding](piece) * 1024
    if coding == "br":
        packer = brotli.Compressor(quality=1)
        return b"".join(packer.process(piece) for _ in range(1024)) + packer.finish()
    packer = zlib.compressobj()
    first, later = (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + later * 1023


def _damaged(scene):
    packed = bytearray(PACKERS["gzip"](scene.body))
    packed[20 + int((len(packed) - 40) * scene.share)] ^= 0x55
    return _packed("gzip", bytes(packed))


_HOPS = count()
FAULTS = {
    "reset before the reply": Fault(lambda s: s.reset(), "connection"),
    "reset in the body": Fault(
        lambda s: s.reset(OK, _length(len(s.body)), s.part(s.body)), "connection"
    ),
    "reset in a body of no stated length": Fault(
        lambda s: s.reset(OK, b"\r\n", s.part(s.body)), INCOMPLETE
    ),
    "closed in a chunk": Fault(
        lambda s: s.write(
            OK, b"Transfer-Encoding: chunked\r\n\r\n%x\r\n" % len(s.body), s.part(s.body)
        ),
        "connection",
    ),
    "a page that its own program left unfinished": Fault(lambda s: s.part(s.body), INCOMPLETE),
    "not HTTP": Fault(lambda s: s.write(b"SSH-2.0-OpenSSH\r\n"), "connection"),
    "silence": Fault(lambda s: s.write(s.hit.handler.rfile.read(1)), "timeout", slow=True),
    "dripping headers": Fault(lambda s: s.for_ever(OK, b"X: y\r\n", 0.05), "timeout", slow=True),
    "endless headers": Fault(lambda s: s.for_ever(OK, b"X: %s\r\n" % (b"y" * 9000)), "too_large"),
    "an endless body": Fault(lambda s: s.for_ever(OK + b"\r\n", s.body * 100), "too_large"),
    "redirects to ever new addresses": Fault(
        lambda s: _moved(f"/guide?page=2&hop={next(_HOPS)}"), "too_many_redirects"
    ),
    "refreshes for ever": Fault(
        lambda s: page([], '<meta http-equiv="refresh" content="0; url=/guide?page=2">'),
        "too_many_redirects",
    ),
    "a page that reloads itself": Fault(
        lambda s: page(s.shows, '<meta http-equiv="refresh" content="60; url=/guide?page=2">'),
        RIGHT,
    ),
    "redirects to no address": Fault(lambda s: _moved("http://[oops/"), "wrong_format"),
    "redirects to another scheme": Fault(lambda s: _moved("gopher:nothing"), "wrong_format"),
    "a length too short": Fault(
        lambda s: s.write(OK, _length(len(s.part(s.body))), s.body), INCOMPLETE
    ),
    "a length of a terabyte": Fault(lambda s: s.write(OK, _length(10**12), s.body), "too_large"),
    "a length that is no number": Fault(
        lambda s: s.write(OK, b"Content-Length: lots\r\n\r\n", s.body), "connection"
    ),
    "no length": Fault(lambda s: s.write(OK, b"\r\n", s.body), RIGHT),
    "UTF-8 called Latin-1": Fault(lambda s: _labelled(s.body, "iso-8859-1"), REJECTED),
    "UTF-8 called UTF-16": Fault(lambda s: _labelled(s.body, "utf-16"), "wrong_format"),
    "a charset that is no charset": Fault(lambda s: _labelled(s.body, "rot13"), RIGHT),
    "Latin-2 called UTF-8": Fault(lambda s: page(s.shows).encode("iso-8859-2"), REJECTED),
    "plain text called gzip": Fault(lambda s: _packed("gzip", s.body), "connection"),
    "gzip called plain text": Fault(lambda s: PACKERS["gzip"](s.body), "wrong_format"),
    "an unknown compression": Fault(lambda s: _packed("xz", lzma.compress(s.body)), "wrong_format"),
    "damaged gzip": Fault(_damaged, "connection"),
    "gzip with a stray line after it": Fault(
        lambda s: _packed("gzip", PACKERS["gzip"](s.body) + b"<!-- cached -->"), RIGHT
    ),
    "deflate with no header": Fault(
        lambda s: _packed("deflate", zlib.compress(s.body, wbits=-15)), RIGHT
    ),
    "UTF-16 with a mark, called UTF-8": Fault(lambda s: page(s.shows).encode("utf-16"), RIGHT),
    "no end tags, as HTML allows": Fault(lambda s: s.body.removesuffix(b"</body></html>"), RIGHT),
    **{f"whole {c}": Fault(lambda s, c=c: _packed(c, PACKERS[c](s.body)), RIGHT) for c in PACKERS},
    **{f"{coding} cut short": _cut(coding) for coding in PACKERS},
    **{f"a {coding} bomb": _bomb(coding) for coding in PACKERS},
    "a bomb in a bomb": Fault(
        lambda s: _packed("gzip, gzip", PACKERS["gzip"](_gigabyte("gzip"))), "too_large"
    ),
}


def try_fault(town, filled, name, seed):
    """Crawl a copy of a `filled` database with the fault on page 2, and check how it ends."""
    fault, share = FAULTS[name], random.Random(f"{seed} {name}").uniform(0.1, 0.9)
    town.break_page(2, lambda hit: fault.reply(Scene(town.on_page(2), share, hit)))
    with filled.copy() as database:
        ended = town.crawl(database, env={"SCRAPE_TIMEOUT": "1s" if fault.slow else "60s"})
        assert "Traceback" not in ended.log, ended.log
        cause = re.search(r"guide failed \((\w+)\)", ended.log)
        warning = next((each for each in (INCOMPLETE, REJECTED) if each in ended.log), RIGHT)
        outcome = cause[1] if cause else warning
        assert (outcome, ended.status) == (fault.ends, int(bool(cause))), ended.log
        assert database.last_run() == (("failed", cause[1]) if cause else ("ok", None))
        assert database.state() == filled.state(), "the calendar changed"
        database.check(town.lines())
        assert outcome != RIGHT or len(town.lines()) == len(town.shows["guide"])
    return ended
