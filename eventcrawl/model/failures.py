"""Why a run failed, and why a row was rejected."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum


class Cause(StrEnum):
    """The named causes of a failed or suspect run. The values are stored and shown."""

    BLOCKED = "blocked"
    ROBOTS = "robots_txt"
    DNS = "dns"
    TLS = "tls"
    CONNECTION = "connection"
    TIMEOUT = "timeout"
    NOT_FOUND = "not_found"
    UNAUTHORIZED = "unauthorized"
    RATE_LIMITED = "rate_limited"
    HTTP_ERROR = "http_error"
    API_ERROR = "api_error"
    REDIRECTS = "too_many_redirects"
    TOO_LARGE = "too_large"
    FORBIDDEN_ADDRESS = "forbidden_address"
    WRONG_FORMAT = "wrong_format"
    NO_MATCH = "selector_matched_nothing"
    DATES_UNREADABLE = "dates_unreadable"
    ROWS_REJECTED = "rows_rejected"
    ALL_PAST = "all_past"
    EMPTY = "really_empty"
    EXPECTATION = "expectation_missed"
    BROWSER = "browser"
    LANGUAGE_MODEL = "language_model"
    SCRAPER = "scraper_error"
    QUOTA = "quota_exceeded"
    DEADLINE = "deadline"
    INTERRUPTED = "interrupted"
    LOST = "process_died"
    OVERDUE = "overdue"
    UNKNOWN_RECIPE = "unknown_recipe"
    UNKNOWN_ENDPOINT = "unknown_endpoint"
    BAD_RECIPE = "bad_recipe"
    DISABLED = "disabled"
    ALREADY_RUNNING = "already_running"
    BAD_INPUT = "bad_input"
    MISSING_SECRET = "missing_secret"
    DATABASE = "database"
    FEED = "feed"
    INTERNAL = "internal_error"


class CrawlError(Exception):
    """A failure to show to the user. The message names the place and the fix."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message


class FinalError(CrawlError):
    """A failure that another attempt would only repeat, whatever its cause."""


class TooSoon(FinalError):
    """A host or a subscription may not be asked again before `until`."""

    def __init__(self, message: str, until: datetime) -> None:
        super().__init__(Cause.RATE_LIMITED, message)
        self.until = until


class Rejected(Exception):
    """One row cannot become a listing. `reason` is a short key to count by, such as `no_title`."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason
