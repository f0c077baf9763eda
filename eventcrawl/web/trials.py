"""Running a recipe for a caller who waits. Nothing is stored."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any

from starlette.requests import Request

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations.sources.adding import TRIAL_SECONDS
from eventcrawl.runner import tasks
from eventcrawl.runner.worker import Task
from eventcrawl.web.access import Caller, note
from eventcrawl.web.disconnects import while_connected
from eventcrawl.web.errors import Refusal
from eventcrawl.web.service import Service, service_of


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
    work = run_task(
        service_of(request), caller, seconds, task, *arguments, begun=lambda: note(request, pages=1)
    )
    return await while_connected(request, work)


async def run_task(
    service: Service,
    caller: Caller,
    seconds: float,
    task: Task,
    *arguments: Any,
    begun: Callable[[], None] = lambda: None,
) -> Any:
    """As `ask_worker`, for work that goes on after its request has been answered."""
    with service.quotas.crawling(caller):
        await service.quotas.take_page(caller)
        try:
            async with service.worker(task, *arguments, browser=True) as worker:
                begun()
                async with asyncio.timeout(seconds):
                    return await worker.result()
        except TimeoutError:
            raise CrawlError(Cause.TIMEOUT, f"not done after {seconds:g}s") from None
        except Refusal:  # no worker came free
            await service.quotas.give_back_page(caller)
            raise
