"""Stored crawls: their pages, their state, cancelling them and hearing of their end."""

from __future__ import annotations

import asyncio
import secrets
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Query, Response
from pydantic import Field

from eventcrawl.engine.site.options import FieldNames, Options, SiteOptions, Url, Whole
from eventcrawl.engine.site.reading import without
from eventcrawl.model.api import API_VERSION, OPTIONAL_FIELDS, Job, JobResults
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.text import shorten
from eventcrawl.storage.crawls.jobs import OPEN, StoredJob
from eventcrawl.web.api import webhooks
from eventcrawl.web.api.parameters import api_router
from eventcrawl.web.errors import Json, Refusal, invalid
from eventcrawl.web.service import Asker, Served

router = api_router("jobs")


class ResultsQuery(Options):
    cursor: str | None = Field(None, description="The `next_cursor` of the previous answer.")
    limit: Whole = Field(100, ge=1, le=1000)
    include: FieldNames | None = None
    exclude: FieldNames = []


class WebhookRequest(Options):
    url: Url
    secret: str | None = Field(None, max_length=500, description="Default: a random one.")


def _own_job(job_id: str, service: Served, caller: Asker) -> StoredJob:
    job = service.jobs.get(job_id)
    if job is None or job.owner != caller.name:
        raise Refusal(404, "NOT_FOUND", f"there is no job {shorten(job_id)}, or it has expired")
    return job


OwnJob = Annotated[StoredJob, Depends(_own_job)]


@router.get("/jobs/{job_id}/results", response_model=JobResults)
def results(job: OwnJob, asked: Annotated[ResultsQuery, Query()], service: Served) -> Response:
    """Pages in the order stored. Follow `next_cursor` until `done`, during the crawl or after."""
    cursor = asked.cursor or "0"
    if not (cursor.isdecimal() and len(cursor) < 10 and int(cursor) <= job.page_count):
        raise invalid("cursor", "it is not one that this job gave")
    # The job was read first, so a page stored since then waits for the next call.
    pages = service.jobs.pages(job.id, int(cursor), min(asked.limit, job.page_count - int(cursor)))
    reached = int(cursor) + len(pages)
    done = job.status not in OPEN and reached == job.page_count
    options = SiteOptions.model_construct(**job.options)
    wanted = options.wanted if asked.include is None else set(OPTIONAL_FIELDS) & {*asked.include}
    dropped = {*OPTIONAL_FIELDS} - wanted | {*asked.exclude, *options.exclude}
    answer: JobResults = {
        "api_version": API_VERSION,
        "job_id": job.id,
        "status": job.status,
        "pages": [without(page, dropped) for page in pages],
        "next_cursor": None if done else str(reached),
        "done": done,
        "not_stored": sorted(wanted - options.wanted),
    }
    return Json(answer)


@router.get("/jobs/{job_id}/stats", response_model=Job)
def stats(job: OwnJob, service: Served) -> Response:
    """The status, and the totals so far."""
    return Json(describe_job(job, service.retention))


@router.post("/jobs/{job_id}/cancel", response_model=Job)
async def cancel(job: OwnJob, service: Served, caller: Asker) -> Response:
    """Stop the job and keep its pages. One that has ended stays as it is."""
    await asyncio.to_thread(service.jobs.end, job.id, "canceled", "canceled", None, service.now())
    service.jobs_changed.set()
    return stats(await asyncio.to_thread(_own_job, job.id, service, caller), service)


@router.post("/jobs/{job_id}/webhook")
async def webhook(job: OwnJob, asked: WebhookRequest, service: Served) -> dict[str, str]:
    """Have `url` called when the job ends, or now if it has. This replaces an earlier webhook."""
    await webhooks.check_address(service.policy, asked.url)
    secret = asked.secret or secrets.token_urlsafe(32)
    await asyncio.to_thread(webhooks.register, service.jobs, job.id, asked.url, secret)
    service.jobs_changed.set()
    return {"api_version": API_VERSION, "job_id": job.id, "url": asked.url, "secret": secret}


def describe_job(job: StoredJob, retention: timedelta) -> Job:
    end = job.finished_at
    return {
        "api_version": API_VERSION,
        "job_id": job.id,
        "status": job.status,
        **job.stats,
        "created_at": format_instant(job.created_at),
        "finished_at": format_instant(end) if end else None,
        "expires_at": format_instant(end + retention) if end else None,
        "webhook": webhooks.describe(job.webhook) if job.webhook else None,
    }
