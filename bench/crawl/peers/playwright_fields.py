"""Playwright with a call for each field of each card, four pages at a time."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

import timing
from fields import CARD
from playwright.async_api import async_playwright


async def crawl(urls, output) -> None:
    async def work(context) -> None:
        for url in urls:
            timing.begin(url)
            page = await context.new_page()
            await page.goto(url)
            await page.wait_for_selector(".card")
            for card in await page.query_selector_all(".card"):
                line = {}
                for name, (selector, attribute) in CARD.items():
                    node = await card.query_selector(selector)
                    value = node.get_attribute(attribute) if attribute else node.text_content()
                    line[name] = await value
                output.write(json.dumps(line) + "\n")
            await page.close()
            timing.end(url)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = await browser.new_context()
        await asyncio.gather(*(work(context) for _ in range(4)))
        await browser.close()


with Path("out.jsonl").open("w") as file:
    asyncio.run(crawl((f"{sys.argv[1]}/app/{n}" for n in range(int(sys.argv[2]))), file))
