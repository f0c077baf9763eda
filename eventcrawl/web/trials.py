"""Running a recipe for a caller who waits. Nothing is stored."""

from __future__ import annotations

import asyncio
from typing import Any

from starlette.requests import Request

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.runner import tasks
from eventcrawl.runner.worker import Task
from eventcrawl.web.access import Caller, note
from eventcrawl.web.disconnects import while_connected
from eventcrawl.web.service import service_of

TRIAL_SECONDS = 120


async def try_address(
    request: Request, caller: Caller, arguments: dict[str, Any], summarise: tasks.Summarise
) -> Any:
    """Read the first page at `arguments["url"]`, and return what `summarise` makes of it.

    Raises CrawlError for a bad argument or a timeout, and Refusal if there is no room.
    """
    note(request, urls=[arguments["url"].partition("?")[0]])
    return await ask_worker(request, caller, TRIAL_SECONDS, tasks.try_recipe, arguments, summarise)


async def ask_worker(
    request: Request, caller: Caller, seconds: float, task: Task, *arguments: Any
) -> Any:
    """Return a task's result. It counts as one page."""
    service = service_of(request)

    async def ask() -> Any:
        await service.quotas.allowance(caller, 1)
        with service.quotas.crawling(caller):
            async with service.worker(task, *arguments, browser=True) as worker:
                await service.quotas.charge(caller, 1)
                try:
                    async with asyncio.timeout(seconds):
                        return await worker.result()
                except TimeoutError:
                    raise CrawlError(Cause.TIMEOUT, f"not done after {seconds:g}s") from None

    return await while_connected(request, ask())
