"""The language model's part in a run: one page at a time, while downloads go on."""

from __future__ import annotations

import asyncio
import math
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING

from eventcrawl.spiders.run import Run

if TYPE_CHECKING:
    from eventcrawl.engine.auto import Found
    from eventcrawl.lookups.config import ModelConfig
    from eventcrawl.storage.store import Store


class AskedPages:
    """`store` keeps the answers. A trial has none of its own, and may be lent one."""

    def __init__(self, run: Run, config: ModelConfig, store: Store | None) -> None:
        from eventcrawl.lookups.pages import ModelReader

        ends = time.monotonic() + (run.seconds_allowed or math.inf)
        self._reader = ModelReader(
            config, store, lambda: run.clock, lambda: ends - time.monotonic()
        )
        self._thread = ThreadPoolExecutor(1, "eventcrawl-model")

    async def read(self, found: Found) -> Found:
        """Return the page with its final reading. Raise CrawlError if the model fails."""
        given = (found.page, found.context, found.reading)
        loop = asyncio.get_running_loop()
        return replace(
            found, reading=await loop.run_in_executor(self._thread, self._reader.read, *given)
        )
