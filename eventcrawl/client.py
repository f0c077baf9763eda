"""A client for the HTTP API."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, Self, Unpack, cast, overload
from urllib.parse import quote

import httpx
from typing_extensions import TypedDict

from eventcrawl.model.api import CrawledPage, Extraction, Job, JobResults, Proposal, SpiderResult
from eventcrawl.parsing.retry_after import parse_retry_after

Strings = str | Sequence[str]
Format = Literal["markdown", "html", "events"]

_POLL_SECONDS = 0.25


class Place(TypedDict, total=False):
    timezone: str
    language: str
    city: str
    country: str


class PageOptions(Place, total=False):
    include: Strings
    max_content_bytes: int
    render: bool


class CrawlOptions(PageOptions, total=False):
    scope: str | dict[str, Any]
    depth: int
    max_pages: int
    exclude: Strings


class ApiError(Exception):
    """A refusal, a failed job, or a server out of reach. The last two have no `status`."""

    def __init__(
        self, code: str, message: str, status: int | None = None, retry_after: int | None = None
    ) -> None:
        super().__init__(code, message, status, retry_after)
        self.code, self.message, self.status, self.retry_after = code, message, status, retry_after

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Client:
    """Calls the HTTP API and returns its JSON. A failure raises ApiError.

    `timeout` is the longest wait for more data, in seconds; None waits without limit.
    """

    def __init__(
        self,
        base_url: str = "http://127.0.0.1:8000",
        token: str | None = None,
        *,
        timeout: float | None = None,
    ) -> None:
        self._http = httpx.Client(
            base_url=base_url,
            headers={"Authorization": f"Bearer {token.strip()}"} if token else None,
            timeout=httpx.Timeout(timeout, connect=10),
            mounts=dict.fromkeys(("all://127.0.0.1", "all://localhost")),  # never through a proxy
        )

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @overload
    def spider(
        self, seeds: Strings, *, result_mode: Literal["store"], **options: Unpack[CrawlOptions]
    ) -> Job: ...

    @overload
    def spider(
        self,
        seeds: Strings,
        *,
        result_mode: Literal["stats", "urls", "pages"] = "stats",
        **options: Unpack[CrawlOptions],
    ) -> SpiderResult: ...

    def spider(
        self, seeds: Strings, *, result_mode: str = "stats", **options: Unpack[CrawlOptions]
    ) -> Any:
        if result_mode == "stream":
            raise ValueError("for a stream, call spider_stream")
        return self._post("/spider", seeds=seeds, result_mode=result_mode, **options)

    def spider_stream(
        self,
        seeds: Strings,
        *,
        result_mode: Literal["stream"] = "stream",
        **options: Unpack[CrawlOptions],
    ) -> Iterator[str]:
        """Yield each line as JSON text, the last being `stats`. Closing it stops the crawl."""
        body = {"seeds": seeds, "result_mode": result_mode, **options}
        with self._open("POST", "/spider", json=body) as response:
            line = "{}"
            for line in filter(None, response.iter_lines()):
                yield line
        if json.loads(line).get("type") != "stats":
            raise ApiError("CONNECTION", "the stream ended before its stats line")

    def results(
        self,
        job_id: str,
        cursor: str | None = None,
        limit: int | None = None,
        include: Strings | None = None,
    ) -> JobResults:
        given = {"cursor": cursor, "limit": limit, "include": include}
        query = {name: value for name, value in given.items() if value is not None}
        return cast(JobResults, self._ask("GET", _job(job_id, "results"), params=query))

    def stats(self, job_id: str) -> Job:
        return cast(Job, self._ask("GET", _job(job_id, "stats")))

    def cancel(self, job_id: str) -> Job:
        return cast(Job, self._post(_job(job_id, "cancel")))

    def extract(
        self, url: str, format: Format = "markdown", **options: Unpack[PageOptions]
    ) -> Extraction:
        """Return one page. If it cannot be fetched, the answer has an `error`; nothing raises."""
        return cast(Extraction, self._post("/extract", url=url, format=format, **options))

    def extract_batch(
        self, urls: Strings, format: Format = "markdown", **options: Unpack[PageOptions]
    ) -> list[Extraction]:
        """Return one answer for each address, in their order."""
        answers = self._post("/extract/batch", urls=urls, format=format, **options)
        return cast(list[Extraction], answers)

    def propose_sources(self, urls: Strings, **place: Unpack[Place]) -> list[Proposal]:
        """Return each address's events, and a recipe that reads them. Nothing is stored."""
        return [self._post("/propose", url=url, **place) for url in _each(urls)]

    def crawl_sources(
        self,
        seeds: Strings,
        *,
        save: bool = False,
        detail_pattern: str | None = None,
        **options: Unpack[CrawlOptions],
    ) -> list[Job]:
        """Start a job for each source, which extracts its detail pages and their events.

        With `save`, the events also go into the calendar.
        """
        body = {
            "include": "title,events",
            **options,
            "save": save,
            "detail_pattern": detail_pattern,
        }
        return [
            self._post("/spider+extract", seeds=[seed], result_mode="store", **body)
            for seed in _each(seeds)
        ]

    def fetch_results(self, job_id: str, include: Strings | None = None) -> Iterator[CrawledPage]:
        """Yield every page of a job, waiting for those to come. Then raise if the job failed."""
        cursor = None
        while True:
            answer = self.results(job_id, cursor, 200, include)
            yield from answer["pages"]
            if answer["done"]:
                break
            cursor = answer["next_cursor"]
            if not answer["pages"]:
                time.sleep(_POLL_SECONDS)
        if answer["status"] == "failed" and (error := self.stats(job_id)["error"]):
            raise ApiError(error["code"], error["message"])

    def _post(self, path: str, /, **body: Any) -> Any:
        return self._ask("POST", path, json=body)

    def _ask(self, method: str, path: str, **request: Any) -> Any:
        with self._open(method, path, **request) as response:
            return json.loads(response.read())

    @contextmanager
    def _open(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, path, **request) as response:
                if not response.is_success:
                    raise _refusal(response)
                yield response
        except httpx.TransportError as error:
            server = self._http.base_url.copy_with(userinfo=b"")
            reason = str(error) or type(error).__name__
            raise ApiError("CONNECTION", f"{server}: {reason}") from error


def _each(urls: Strings) -> Sequence[str]:
    return [urls] if isinstance(urls, str) else urls


def _job(job_id: str, part: str) -> str:
    return f"/jobs/{quote(job_id, safe='')}/{part}"


def _refusal(response: httpx.Response) -> ApiError:
    try:
        error = json.loads(response.read())["error"]
        code, message = error["code"], error["message"]
    except (ValueError, KeyError, TypeError):  # a proxy's page
        code, message = "HTTP_ERROR", f"HTTP {response.status_code} {response.reason_phrase}"
    wait = parse_retry_after(response.headers.get("Retry-After"))
    return ApiError(code, message, response.status_code, None if wait is None else math.ceil(wait))
