"""The limit: titles and links with aiohttp and selectolax, 16 at a time, and nothing else."""

import asyncio
import json
import sys
from pathlib import Path
from urllib.parse import urljoin

import aiohttp
import timing
from selectolax.lexbor import LexborHTMLParser


async def crawl(base: str, output) -> None:
    queue: asyncio.Queue[str] = asyncio.Queue()
    queue.put_nowait(f"{base}/events/0")
    seen = {"/events/0"}

    async def work(session: aiohttp.ClientSession) -> None:
        while True:
            url = await queue.get()
            timing.begin(url)
            async with session.get(url) as response:
                tree = LexborHTMLParser(await response.text())
            links = [node.attrs["href"] for node in tree.css("a[href]")]
            for link in links:
                if link not in seen and link.startswith("/events/"):
                    seen.add(link)
                    queue.put_nowait(urljoin(url, link))
            line = {"url": url, "title": tree.css_first("title").text(), "links": links}
            output.write(json.dumps(line) + "\n")
            timing.end(url)
            queue.task_done()

    async with aiohttp.ClientSession() as session, asyncio.TaskGroup() as group:
        workers = [group.create_task(work(session)) for _ in range(16)]
        await queue.join()
        for worker in workers:
            worker.cancel()


with Path("out.jsonl").open("w") as file:
    asyncio.run(crawl(sys.argv[1], file))
