"""Crawlee's ParselCrawler with memory storage: follow the event links, extract eight fields."""

import asyncio
import json
import sys
from pathlib import Path

import timing
from crawlee import Glob
from crawlee.crawlers import ParselCrawler
from crawlee.storage_clients import MemoryStorageClient
from fields import EVENT_PAGE


async def crawl(base: str, output) -> None:
    crawler = ParselCrawler(storage_client=MemoryStorageClient())

    @crawler.pre_navigation_hook
    async def before(context) -> None:
        timing.begin(context.request.url)

    @crawler.router.default_handler
    async def handle(context) -> None:
        line = {name: context.selector.css(query).get() for name, query in EVENT_PAGE.items()}
        output.write(json.dumps(line | {"url": context.request.url}) + "\n")
        timing.end(context.request.url)
        await context.enqueue_links(include=[Glob(f"{base}/events/*")])

    await crawler.run([f"{base}/events/0"])


with Path("out.jsonl").open("w") as file:
    asyncio.run(crawl(sys.argv[1], file))
