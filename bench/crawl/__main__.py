"""Crawl speed beside other crawlers, on loopback. See docs/performance.md."""

import argparse
import runpy
import sys
from pathlib import Path

import contenders as commands
from race import Work, race, serving
from sparse_site import facts

PAGES = 2000
LISTINGS = 60
PARTS = ("dense", "sparse", "rendered", "scaling", "startup")


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.peers = commands.Peers(options.peers)
        self.make_event = runpy.run_path(str(options.site))["make_event"]

    def dense(self) -> None:
        with self._dense_site(PAGES) as base:
            self._static("99 links a page, no latency", base, self._dense_work(PAGES, PAGES))

    def sparse(self) -> None:
        with self._sparse_site(PAGES, 0.05) as base:
            self._static("3 links a page, 50 ms latency", base, _sparse_work(PAGES, PAGES))

    def rendered(self) -> None:
        with self._dense_site(100) as base:
            script = self.peers.script
            self._race(
                f"{LISTINGS} script-rendered listings of 50 cards",
                self._dense_work(LISTINGS, 50 * LISTINGS),
                {
                    "eventcrawl recipe": commands.our_recipe("cards", base),
                    "Playwright, a call a field": script(
                        "bare", "playwright_fields", base, LISTINGS
                    ),
                    "Crawlee PlaywrightCrawler": script(
                        "crawlee", "crawlee_playwright", base, LISTINGS
                    ),
                },
            )

    def scaling(self) -> None:
        # The link-heavy site's events run past the two years that validation allows.
        with self._sparse_site(PAGES, 0) as small, self._sparse_site(10 * PAGES, 0) as large:
            for title, per_page, command in (
                ("events, one a page", 1, lambda base, _: commands.our_follower(base)),
                ("events, 100 a page", 100, lambda base, _: commands.our_recipe("rows", base)),
                ("titles and links", 1, commands.our_site),
            ):
                entrants = {
                    f"{count}": (command(base, count), _sparse_work(count // per_page, count))
                    for count, base in {PAGES: small, 10 * PAGES: large}.items()
                }
                race(f"Ten times the {title}", entrants, self.options.runs)

    def startup(self) -> None:
        with self._sparse_site(20, 0) as base:
            empty = self.peers.spider(commands.PEERS / "empty_spider.py")
            entrants = {
                "empty Scrapy spider": (empty, Work(0, {})),
                "eventcrawl, new database": (
                    commands.our_recipe("rows", base),
                    _sparse_work(1, 20),
                ),
            }
            race("A static crawl of 20 rows, start to exit", entrants, 3 * self.options.runs)

    def _static(self, site: str, base: str, work: Work) -> None:
        plain = self.peers.spider(self.options.plain_spider, "-a", f"base={base}")
        events = {
            "eventcrawl, matched and stored": commands.our_follower(base),
            "plain Scrapy spider": plain,
            "Crawlee ParselCrawler": self.peers.script("crawlee", "crawlee_parsel", base),
        }
        self._race(f"Events of {work.pages} pages: {site}", work, events)
        pages = {
            "eventcrawl site": commands.our_site(base, work.pages),
            "aiohttp and selectolax": self.peers.script("bare", "aiohttp_limit", base),
        }
        self._race(f"Titles and links of {work.pages} pages: {site}", work, pages)

    def _race(self, title: str, work: Work, entrants: dict[str, list[str]]) -> None:
        race(title, {name: (each, work) for name, each in entrants.items()}, self.options.runs)

    def _dense_site(self, events: int):
        return serving(
            sys.executable, self.options.site, "--events", events, "--listings", LISTINGS
        )

    def _sparse_site(self, events: int, latency: float):
        site = commands.HERE / "sparse_site.py"
        return serving(sys.executable, site, "--events", events, "--latency", latency)

    def _dense_work(self, pages: int, events: int) -> Work:
        made = map(self.make_event, range(events))
        return Work(pages, {event.title: event.starts_at for event in made})


def _sparse_work(pages: int, events: int) -> Work:
    return Work(pages, {title: start for title, start, _ in map(facts, range(events))})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="the program that serves the link-heavy site")
    parser.add_argument("plain_spider", type=Path, help="an untuned Scrapy spider for that site")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--runs", type=int, default=3, help="of each contender, in turn")
    parser.add_argument(
        "--peers", type=Path, default=commands.HERE.parent / ".envs", help="their environments"
    )
    options = parser.parse_args()
    benchmark = Benchmark(options)
    for part in options.only:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
