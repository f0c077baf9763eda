"""Crawlee's PlaywrightCrawler, four pages at a time, each read from `page.content()`."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

import timing
from crawlee import ConcurrencySettings
from crawlee.crawlers import PlaywrightCrawler
from crawlee.storage_clients import MemoryStorageClient
from fields import CARD
from selectolax.lexbor import LexborHTMLParser


async def crawl(urls: list[str], output) -> None:
    crawler = PlaywrightCrawler(
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(
            min_concurrency=4, desired_concurrency=4, max_concurrency=4
        ),
        # Playwright runs Chromium without its sandbox for the other contenders too.
        browser_launch_options={
            "executable_path": shutil.which("chromium"),
            "chromium_sandbox": False,
        },
    )

    @crawler.pre_navigation_hook
    async def before(context) -> None:
        timing.begin(context.request.url)

    @crawler.router.default_handler
    async def handle(context) -> None:
        await context.page.wait_for_selector(".card")
        for card in LexborHTMLParser(await context.page.content()).css(".card"):
            line = {
                name: node.attrs[attribute] if attribute else node.text()
                for name, (selector, attribute) in CARD.items()
                for node in [card.css_first(selector)]
            }
            output.write(json.dumps(line) + "\n")
        timing.end(context.request.url)

    await crawler.run(urls)


with Path("out.jsonl").open("w") as file:
    asyncio.run(crawl([f"{sys.argv[1]}/app/{n}" for n in range(int(sys.argv[2]))], file))
