"""Unpacking that refuses a cut or damaged body. Scrapy would pass on its first part in silence."""

from __future__ import annotations

import sys
import zlib
from typing import Any, Self

import brotli  # type: ignore[import-untyped]
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.responsetypes import responsetypes

from eventcrawl.model.failures import Cause, CrawlError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_STREAMS = 2000
_ENCODINGS = (b"gzip", b"deflate", b"br", b"zstd")
_MAGIC = {b"gzip": b"\x1f\x8b", b"zstd": b"\x28\xb5\x2f\xfd"}


class CompressionMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COMPRESSION_ENABLED"):
            raise NotConfigured
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        request.headers.setdefault("Accept-Encoding", b", ".join(_ENCODINGS))

    def process_response(self, request: Request, response: Response) -> Response:
        if not response.body or b"Content-Encoding" not in response.headers:
            return response
        named = b",".join(response.headers.getlist("Content-Encoding")).lower().split(b",")
        encodings = [name.strip().removeprefix(b"x-") for name in named]
        body, max_size = response.body, request.meta.get("download_maxsize", self._max_size)
        try:
            while encodings and encodings[-1] in _ENCODINGS:
                body = _unpack(body, encodings.pop(), max_size)
        except OverflowError:
            message = f"{response.url} unpacks to more than DOWNLOAD_MAXSIZE"
            raise CrawlError(Cause.TOO_LARGE, message) from None
        except (EOFError, zlib.error, brotli.error, zstd.ZstdError):
            if response.status >= 300:  # its status says more
                return response.replace(body=b"")
            message = f"the compressed body of {response.url} is cut short or damaged"
            raise CrawlError(Cause.CONNECTION, message) from None
        response.headers["Content-Encoding"] = encodings
        if not encodings:
            del response.headers["Content-Encoding"]
        kind = responsetypes.from_args(headers=response.headers, url=response.url, body=body)
        afresh = {"encoding": None} if issubclass(kind, TextResponse) else {}
        return response.replace(cls=kind, body=body, **afresh)


def _unpack(body: bytes, encoding: bytes, max_size: int) -> bytes:
    """Raise OverflowError past `max_size` (0 is no limit), and EOFError if the body is cut."""
    room = max_size or sys.maxsize - 1
    if encoding == b"br":
        reader = brotli.Decompressor()
        whole: bytes = reader.process(body, output_buffer_limit=room + 1)
        _check(room - len(whole), reader.is_finished())
        return whole
    parts = []
    for _ in range(MAX_STREAMS):
        stream = _reader(encoding, body)
        parts.append(stream.decompress(body, room + 1))
        room -= len(parts[-1])
        _check(room, stream.eof)
        body = stream.unused_data
        # Another stream may follow. Anything else is a stray line from the site's program.
        if encoding not in _MAGIC or not body.startswith(_MAGIC[encoding]):
            return b"".join(parts)
    raise OverflowError


def _reader(encoding: bytes, body: bytes) -> Any:
    if encoding == b"zstd":
        return zstd.ZstdDecompressor()
    has_header = (head := int.from_bytes(body[:2])) & 0x0F00 == 0x0800 and head % 31 == 0
    # Some servers send "deflate" without zlib's header.
    return zlib.decompressobj(-15 if encoding == b"deflate" and not has_header else 47)


def _check(room: int, finished: bool) -> None:
    if room < 0:
        raise OverflowError
    if not finished:
        raise EOFError
