"""Measure `eventcrawl serve` on a synthetic event site, beside Crawl4AI.

    python bench/api.py [speed] [first] [memory]

It needs no outside data. Crawl4AI is installed under bench/.envs when it is first needed. It is
given the addresses and timed after its start-up, as the server is; eventcrawl must also find them.
Memory is the peak resident size of the server and its workers. See bench/README.md.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

import httpx
import psutil
from crawl.contenders import ENVIRONMENTS_FOLDER, SITE, Peers

from eventcrawl import Client

PROGRAM = str(Path(sys.executable).with_name("eventcrawl"))
ENV = os.environ | {"EVENTCRAWL_RATE_LIMIT": "0s", "EVENTCRAWL_ALLOW_NETWORKS": "127.0.0.1"}
FIELDS = "title,links,markdown"

PEER = """
import asyncio, json, sys, time
from crawl4ai import AsyncWebCrawler, CacheMode, CrawlerRunConfig
from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy
from crawl4ai.async_dispatcher import SemaphoreDispatcher

async def main(site, count):
    urls = [f"{site}/events/{n}" for n in range(count)]
    config = CrawlerRunConfig(cache_mode=CacheMode.BYPASS, verbose=False)
    async with AsyncWebCrawler(crawler_strategy=AsyncHTTPCrawlerStrategy()) as crawler:
        await crawler.arun(urls[0], config=config)
        wall, cpu = time.perf_counter(), time.process_time()
        pages = await crawler.arun_many(urls, config, SemaphoreDispatcher(semaphore_count=16))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    assert sum(bool(page.success and page.markdown and page.links) for page in pages) == count
    print(json.dumps([count / wall, 1000 * cpu / count]))

asyncio.run(main(sys.argv[1], int(sys.argv[2])))
"""


@contextmanager
def started(command, folder):
    """Yield a process, and the address that it prints."""
    log = Path(folder, "log")
    with log.open("w") as output:
        process = psutil.Popen(command, cwd=folder, env=ENV, stdout=output, stderr=output)
    try:
        while not (address := re.search(r"(http://\S+)\n", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        yield process, address[1]
    finally:
        process.terminate()
        process.wait()


@contextmanager
def event_site(script, events):
    command = [sys.executable, script.resolve(), "--events", str(events), "--listings", "0"]
    with tempfile.TemporaryDirectory() as folder, started(command, folder) as (_, address):
        yield address


@contextmanager
def server():
    with (
        tempfile.TemporaryDirectory() as folder,
        started([PROGRAM, "serve", "--port", "0"], folder) as (process, address),
        Client(address) as client,
    ):
        yield process, address, client


def summed(process, figure):
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            total += figure(each)
    return total


def cpu_seconds(process):
    return summed(process, lambda each: sum(each.cpu_times()[:2]))


def megabytes(process):
    return summed(process, lambda each: each.memory_info().rss) / 1e6


def largest(process):
    return (
        max(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6
    )


def speed(options):
    ours, theirs, gaps = [], [], []
    crawl4ai = not options.no_peers and (
        options.crawl4ai or Peers(options.peers).python("crawl4ai")
    )
    with event_site(options.site, options.pages) as site, server() as (process, _, client):
        for _ in range(options.rounds):
            wall, cpu, urls = time.perf_counter(), cpu_seconds(process), set()
            last = wall
            for line in map(json.loads, client.spider_stream(f"{site}/events/0", include=FIELDS)):
                if line["type"] == "page":
                    page = line["data"]
                    assert page["markdown"] and page["title"] and page["links"], page["url"]
                    urls.add(page["url"])
                    gaps.append(1000 * (time.perf_counter() - last))
                    last = time.perf_counter()
            assert len(urls) == line["data"]["pages_crawled"] == options.pages
            wall, cpu = time.perf_counter() - wall, cpu_seconds(process) - cpu
            ours.append((options.pages / wall, 1000 * cpu / options.pages))
            if crawl4ai:
                theirs.append(peer(crawl4ai, site, min(options.pages, 200)))
    rate, cpu = map(median, zip(*ours, strict=True))
    print(f"stream with markdown: {rate:.0f} pages/s, {cpu:.1f} CPU ms a page")
    print(f"  between lines: median {median(gaps):.1f} ms, 95% {quantiles(gaps, n=20)[-1]:.1f} ms")
    if theirs:
        peer_rate, peer_cpu = map(median, zip(*theirs, strict=True))
        print(f"Crawl4AI, HTTP strategy: {peer_rate:.1f} pages/s, {peer_cpu:.1f} CPU ms a page")
        print(f"  ratio: {rate / peer_rate:.1f}x by the clock, {peer_cpu / cpu:.1f}x by CPU")


def peer(python, site, count):
    with tempfile.TemporaryDirectory() as folder:
        env = ENV | {"CRAWL4_AI_BASE_DIRECTORY": folder, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        said = subprocess.check_output([python, "-c", PEER, site, str(count)], env=env, text=True)
    return json.loads(said.splitlines()[-1])


def first(options):
    """Each round has a server that has not crawled yet."""
    fresh, warm, cold = [], [], []
    with event_site(options.site, 200) as site, tempfile.TemporaryDirectory() as folder:
        seed = f"{site}/events/0"
        for _ in range(options.rounds):
            with server() as (_, _, client):
                for times in (fresh, warm):
                    began, lines = time.perf_counter(), client.spider_stream(seed, include=FIELDS)
                    assert json.loads(next(lines))["data"]["markdown"]
                    times.append(time.perf_counter() - began)
                    list(lines)
            began = time.perf_counter()
            command = [PROGRAM, "crawl", "site", "-a", f"seeds={seed}", "-a", "max_pages=1"]
            subprocess.run(command, cwd=folder, env=ENV, check=True, capture_output=True)
            cold.append(time.perf_counter() - began)
    fresh, warm, cold = (1000 * median(times) for times in (fresh, warm, cold))
    print(f"first line: {fresh:.0f} ms on a new server, then {warm:.0f} ms")
    print(f"  a cold crawl of one page: {cold:.0f} ms; ratio {fresh / cold:.2f}")


def memory(options):
    with event_site(options.site, 10 * options.pages) as site:
        seed = f"{site}/events/0"
        small, large = (stored(seed, count) for count in (options.pages, 10 * options.pages))
        print(f"  ratio: {large[0] / small[0]:.2f} in all, {large[1] / small[1]:.2f} the largest")
        with server() as (process, address, _):
            body = {"seeds": [seed], "result_mode": "stream", "include": FIELDS}
            with httpx.stream("POST", f"{address}/spider", json=body, trust_env=False):
                for seconds in (10, 30):
                    time.sleep(seconds)
                    fetched = httpx.get(f"{site}/hits", trust_env=False).json()["events"]
                    fetched -= 11 * options.pages
                    print(f"stalled {seconds} s more: {megabytes(process):.0f} MB, {fetched} pages")


def stored(seed, count):
    """Return the peaks, of all processes and of one, while a job is stored and then read."""
    with server() as (process, _, client):
        samples = []
        job_id = client.spider(seed, result_mode="store", max_pages=count, include=FIELDS)["job_id"]
        while not client.stats(job_id)["finished_at"]:
            samples.append((megabytes(process), largest(process)))
            time.sleep(0.25)
        urls = set()
        for page in client.fetch_results(job_id):
            urls.add(page["url"])
            if len(urls) % 200 == 0:
                samples.append((megabytes(process), largest(process)))
        assert len(urls) == count
        peaks = [max(column) for column in zip(*samples, strict=True)]
        print(f"{count} stored pages: {peaks[0]:.0f} MB in all, {peaks[1]:.0f} MB the largest")
        return peaks


def main():
    parts = {"speed": speed, "first": first, "memory": memory}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default all")
    parser.add_argument(
        "--site", type=Path, default=SITE, help="another program that serves the site"
    )
    parser.add_argument("--crawl4ai", metavar="PYTHON", help="an interpreter that has Crawl4AI")
    parser.add_argument("--no-peers", action="store_true", help="leave Crawl4AI out")
    parser.add_argument(
        "--peers", type=Path, default=ENVIRONMENTS_FOLDER, help="where to install it"
    )
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(
            f"no part is named {', '.join(sorted(unknown))}; choose from {', '.join(parts)}"
        )
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
