"""What a run reports to storage when it begins and ends, and what storage answers."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from eventcrawl.model.failures import Cause

Fold = Literal["repeated", "day_only", "moved"]
"""Why a row is one listing with another: it says the same, or only its day, or its old date."""

DUE_JOB, ASKED_JOB = LEASED_JOBS = ("schedule-", "now-")
"""How the ids of the schedule's jobs begin."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RunStart:
    source: str
    name: str
    priority: int
    started_at: datetime
    params: dict[str, str] = field(default_factory=dict)  # what chose the listings; no secrets
    window: tuple[datetime, datetime] | None = None  # the starts asked for; None is all
    deadline_at: datetime | None = None
    job_id: str | None = None  # given by scrapyd or the schedule

    @property
    def is_scheduled(self) -> bool:
        return (self.job_id or "").startswith(LEASED_JOBS)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rejection:
    """A row that did not become a listing."""

    reason: str
    detail: str
    url: str
    row: dict[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class FailedResponse:
    """The response that a run failed on, shortened, with secrets masked."""

    url: str
    status: int
    content_type: str
    body: str


@dataclass(slots=True, kw_only=True)
class Fetch:
    """One request and the listings that it gave, kept so that a later run can skip it."""

    key: str  # a hash of the recipe, the request and the row that led to it
    fetched_at: datetime
    external_ids: list[str] = field(default_factory=list)
    etag: str | None = None
    last_modified: str | None = None
    digest: str | None = None  # of the reply, if it was a calendar


@dataclass(slots=True, kw_only=True)
class RunReport:
    """A run's outcome and counts. With no `cause`, or with `really_empty`, it is healthy."""

    cause: Cause | None = None
    message: str = ""
    complete: bool = True  # False if a cap, a chosen page or a lost request left part unread
    # requests, rows, processed, created, updated, unchanged, venues_created, repeated, past,
    # private, skipped_fresh, not_modified
    counts: Counter[str] = field(default_factory=Counter)
    rejected: Counter[str] = field(default_factory=Counter)  # by reason
    rejections: list[Rejection] = field(default_factory=list)  # the first of them
    folded: Counter[str] = field(default_factory=Counter)  # the `repeated` rows, by `Fold`
    removed_ids: set[str] = field(default_factory=set)  # the source says that they are gone
    unreadable_ids: set[str] = field(default_factory=set)  # still listed, so not missing
    filled: Counter[str] = field(default_factory=Counter)  # listings that have each field
    start_hours: Counter[int] = field(default_factory=Counter)  # timed listings by local hour
    shifts: Counter[int] = field(default_factory=Counter)  # moved starts, by minutes moved
    furthest: datetime | None = None
    not_before: datetime | None = None  # the source may not be asked again sooner
    warnings: list[str] = field(default_factory=list)  # what a healthy run could not read
    evidence: FailedResponse | None = None
    unread_pages: list[FailedResponse] = field(default_factory=list)  # that its rows led to
    fetches: list[Fetch] = field(default_factory=list)
    stale_fetches: set[str] = field(default_factory=set)  # keys whose listings have been replaced

    @property
    def failed(self) -> bool:
        return self.cause not in (None, Cause.EMPTY)


@dataclass(frozen=True, slots=True)
class Written:
    """What storing one listing did."""

    event_id: str
    change: Literal["created", "updated", "unchanged"]
    venue_created: bool = False
    shift_minutes: int = 0  # how far its start moved


@dataclass(frozen=True, slots=True)
class Settlement:
    """What the end of a run did to the listings that it did not see."""

    missing: int = 0
    withdrawn: int = 0
    held: int = 0  # part of a mass disappearance, so left alone
