"""Crawling a site, and delivering the result in the mode that was asked for."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import Request, Response
from pydantic import Field

from eventcrawl.engine.site.options import AnyCase, Pattern, ScopedOptions, SiteOptions
from eventcrawl.engine.site.reading import PageCounts, without
from eventcrawl.model.api import API_VERSION, Job, SpiderResult
from eventcrawl.web.access import Caller, note
from eventcrawl.web.api.jobs import describe_job
from eventcrawl.web.api.live import CrawlStream, LiveCrawl, accepts_stream, admit, crawling
from eventcrawl.web.api.parameters import api_router
from eventcrawl.web.disconnects import while_connected
from eventcrawl.web.errors import Json, invalid, overloaded
from eventcrawl.web.service import Asker, service_of

MAX_PAGES_IN_RESPONSE = 1000
MAX_OPEN_JOBS = 100

router = api_router("crawling")


class SpiderRequest(ScopedOptions):
    result_mode: Annotated[Literal["stats", "urls", "pages", "stream", "store"], AnyCase] | None = (
        Field(None, description="Without it, an Accept header may ask for a stream.")
    )


class SpiderExtractRequest(SpiderRequest):
    detail_pattern: Pattern | None = Field(None, description="Addresses that are detail pages.")
    save: bool = Field(False, description="Put the detail pages' events in the calendar.")


@router.post("/spider", response_model=SpiderResult | Job)
async def spider(asked: SpiderRequest, request: Request, caller: Asker) -> Response:
    """Crawl from the seeds. The default mode is `stats`."""
    mode = asked.result_mode or ("stream" if accepts_stream(request) else "stats")
    # A job's reader chooses fields later, when it is too late to compute them.
    default = ["title", "links", "markdown"] if mode == "store" else None
    return await _deliver(request, caller, mode, _options(asked, default))


@router.post("/spider+extract", response_model=SpiderResult | Job)
async def spider_extract(asked: SpiderExtractRequest, request: Request, caller: Asker) -> Response:
    """Crawl, and extract only the detail pages. The default mode is `pages`."""
    mode = asked.result_mode or ("stream" if accepts_stream(request) else "pages")
    options = _options(asked, ["title"])
    options.details_only, options.include = True, [*(options.include or ()), "markdown"]
    return await _deliver(request, caller, mode, options)


def _options(asked: SpiderRequest, default_fields: list[str] | None) -> SiteOptions:
    given = {name: value for name, value in asked if name != "result_mode"}
    given["include"] = default_fields if asked.include is None else asked.include
    return SiteOptions.model_construct(**given)


async def _deliver(request: Request, caller: Caller, mode: str, options: SiteOptions) -> Response:
    most = service_of(request).max_pages
    if (options.max_pages or 0) > most:
        raise invalid("max_pages", f"this server allows {most} (EVENTCRAWL_MAX_PAGES)")
    if mode == "store":
        return await _store(request, caller, options)

    async def lines(crawl: LiveCrawl, patience: float | None) -> AsyncIterator[Any]:
        async for page in crawl.pages(patience):
            yield page and without(page, options.exclude)

    if mode == "stream":
        return CrawlStream(request, caller, options, lines)
    if mode != "pages":
        options.include = []
    elif (options.max_pages or 0) > MAX_PAGES_IN_RESPONSE:
        message = f"one response holds {MAX_PAGES_IN_RESPONSE} pages; use result_mode=store"
        raise invalid("max_pages", message)
    else:
        options.max_pages = options.max_pages or min(most, MAX_PAGES_IN_RESPONSE)
    return Json(await while_connected(request, _collect(request, caller, mode, options)))


async def _collect(request: Request, caller: Caller, mode: str, options: SiteOptions) -> Any:
    found: dict[str, Any] = {}
    async with crawling(request, caller, options) as crawl:
        if mode == "pages":
            found["pages"] = [without(page, options.exclude) for page in await crawl.gather()]
        else:
            urls = [page["url"] async for page in crawl.pages(None) if page]
            found |= {"discovered_urls": urls} if mode == "urls" else {}
    return {"api_version": API_VERSION} | crawl.stats() | found


async def _store(request: Request, caller: Caller, options: SiteOptions) -> Response:
    service = service_of(request)
    given = await admit(request, caller, options)
    waiting = await asyncio.to_thread(service.jobs.open)
    if sum(job.owner == caller.name for job in waiting) >= MAX_OPEN_JOBS:
        raise overloaded(f"{MAX_OPEN_JOBS} of your jobs are queued or running", seconds=60)
    job = await asyncio.to_thread(
        service.jobs.create, caller.name, given, PageCounts().stats(), service.now()
    )
    service.jobs_changed.set()
    note(request, job_id=job.id)
    return Json(describe_job(job, service.retention), headers={"Location": f"/jobs/{job.id}/stats"})
