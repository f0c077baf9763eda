"""The JSON shapes of the HTTP API and the site crawl: pages, totals, jobs and errors."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic cannot read the standard one before 3.12

API_VERSION = "1"

OPTIONAL_FIELDS = ("title", "links", "content", "markdown", "metadata", "events")
"""Computed only when asked for."""

JobStatus = Literal["queued", "running", "done", "failed", "canceled"]


class CrawledPage(TypedDict, total=False):
    """One requested address. A field that was not asked for is absent; an unknown one is null."""

    url: str
    final_url: str | None
    canonical_url: str | None
    depth: int
    status_code: int | None
    mime: str | None
    charset: str | None
    fetch_time_ms: int | None
    truncated: bool
    robots_obeyed: bool
    disallowed: bool
    fetch_error: str | None
    parse_error: str | None
    title: str | None
    links: list[str]
    content: str | None
    markdown: str | None
    metadata: dict[str, str]
    events: list[dict[str, Any]]
    is_detail: bool


class Problem(TypedDict):
    code: str
    message: str
    details: NotRequired[dict[str, Any] | None]


class CrawlStats(TypedDict):
    """`stop_reason` is null while the crawl goes on; `error` says why one failed."""

    pages_crawled: int
    pages_failed: int
    pages_disallowed: int
    duration_seconds: float
    stop_reason: str | None
    domains: list[str]
    error: Problem | None
    saved: NotRequired[dict[str, int]]


class SpiderResult(CrawlStats):
    api_version: str
    discovered_urls: NotRequired[list[str]]
    pages: NotRequired[list[CrawledPage]]


class Webhook(TypedDict):
    url: str
    state: Literal["pending", "delivered", "failed"]
    attempts: int
    last_error: str | None


class Job(CrawlStats):
    api_version: str
    job_id: str
    status: JobStatus
    created_at: str
    finished_at: str | None
    expires_at: str | None
    webhook: Webhook | None


class JobResults(TypedDict):
    api_version: str
    job_id: str
    status: JobStatus
    pages: list[CrawledPage]
    next_cursor: str | None
    done: bool
    not_stored: list[str]


class Extraction(TypedDict):
    """`metadata` has the page's title, description and the facts of its fetch."""

    api_version: str
    url: str
    title: NotRequired[str | None]
    markdown: NotRequired[str | None]
    content: NotRequired[str | None]
    links: NotRequired[list[str] | None]
    events: NotRequired[list[dict[str, Any]] | None]
    metadata: dict[str, Any]
    error: Problem | None


class Proposal(TypedDict):
    api_version: str
    url: str
    recipe: str | None
    events: list[dict[str, Any]]
    confidence: float
    warnings: list[dict[str, str]]
    error: Problem | None
