"""Crawl speed beside other crawlers, on loopback.

It needs no outside data. The other crawlers are installed under bench/.envs when they are first
needed, and the part `rendered` needs `chromium` on the PATH. See bench/README.md.
"""

import argparse
import runpy
import sys
from collections.abc import Callable
from pathlib import Path

import contenders as commands
from race import Work, race, serving
from synthetic_site import CARDS, ROWS, make_event

PARTS = ("dense", "sparse", "rendered", "scaling", "startup")
Commands = dict[str, list[str]]


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.pages = options.pages
        self.peers = commands.Peers(options.peers)
        self.dense_event = runpy.run_path(str(options.site))["make_event"]

    def dense(self) -> None:
        with self._dense_site(self.pages) as base:
            work = _work(self.pages, self.pages, self.dense_event)
            self._static("99 links a page, no latency", base, work)

    def sparse(self) -> None:
        with _sparse_site(self.pages, 0.05) as base:
            self._static("3 links a page, 50 ms latency", base, _work(self.pages, self.pages))

    def rendered(self) -> None:
        listings, script = self.options.listings, self.peers.script
        with self._dense_site(100) as base:
            self._race(
                f"{listings} script-rendered listings of {CARDS} cards",
                _work(listings, CARDS * listings, self.dense_event),
                self._ours("eventcrawl recipe", commands.our_recipe("cards", base)),
                lambda: {
                    "Playwright, a call a field": script(
                        "bare", "playwright_fields", base, listings
                    ),
                    "Crawlee PlaywrightCrawler": script(
                        "crawlee", "crawlee_playwright", base, listings
                    ),
                },
            )

    def scaling(self) -> None:
        few, many = self.pages, 10 * self.pages
        with _sparse_site(few, 0) as small, _sparse_site(many, 0) as large:
            for title, per_page, command in (
                ("events, one a page", 1, lambda base, _: commands.our_follower(base)),
                (f"events, {ROWS} a page", ROWS, lambda base, _: commands.our_recipe("rows", base)),
                ("titles and links", 1, commands.our_site),
            ):
                entrants = {
                    name: (each, _work(-(-count // per_page), count))
                    for count, base in {few: small, many: large}.items()
                    for name, each in self._ours(str(count), command(base, count)).items()
                }
                race(f"Ten times the {title}", entrants, self.options.runs)

    def startup(self) -> None:
        with _sparse_site(20, 0) as base:
            ours = self._ours("eventcrawl, new database", commands.our_recipe("rows", base))
            entrants = {name: (each, _work(1, 20)) for name, each in ours.items()}
            if not self.options.no_peers:
                empty = self.peers.spider(commands.PEERS / "empty_spider.py")
                entrants["empty Scrapy spider"] = (empty, Work(0, {}))
            race("A static crawl of 20 rows, start to exit", entrants, 3 * self.options.runs)

    def _static(self, site: str, base: str, work: Work) -> None:
        self._race(
            f"Events of {work.pages} pages: {site}",
            work,
            self._ours("eventcrawl, matched and stored", commands.our_follower(base)),
            lambda: {
                "plain Scrapy spider": self.peers.spider(self.options.spider, "-a", f"base={base}"),
                "Crawlee ParselCrawler": self.peers.script("crawlee", "crawlee_parsel", base),
            },
        )
        self._race(
            f"Titles and links of {work.pages} pages: {site}",
            work,
            self._ours("eventcrawl site", commands.our_site(base, work.pages)),
            lambda: {"aiohttp and selectolax": self.peers.script("bare", "aiohttp_limit", base)},
        )

    def _ours(self, name: str, arguments: list[str]) -> Commands:
        found = {name: [sys.executable, *arguments]}
        if self.options.against:
            # Not resolved: a virtual environment's interpreter is a link to the system's.
            found[f"{name} (other)"] = [str(self.options.against.absolute()), *arguments]
        return found

    def _race(self, title: str, work: Work, ours: Commands, peers: Callable[[], Commands]) -> None:
        """`peers` is called only if they take part, since that installs them."""
        entrants = ours if self.options.no_peers else ours | peers()
        race(title, {name: (each, work) for name, each in entrants.items()}, self.options.runs)

    def _dense_site(self, events: int):
        listings = self.options.listings
        return serving(
            sys.executable, self.options.site, "--events", events, "--listings", listings
        )


def _sparse_site(events: int, latency: float):
    shape = ("--events", events, "--links", 3, "--latency", latency)
    return serving(sys.executable, commands.SITE, *shape)


def _work(pages: int, events: int, make: Callable = make_event) -> Work:
    return Work(pages, {event.title: event.starts_at for event in map(make, range(events))})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "site",
        type=Path,
        nargs="?",
        default=commands.SITE,
        help="another link-heavy site's program",
    )
    add(
        "spider",
        type=Path,
        nargs="?",
        default=commands.PEERS / "stock_spider.py",
        help="another plain Scrapy spider",
    )
    add("--only", nargs="+", choices=PARTS, default=PARTS)
    add("--runs", type=int, default=3, help="of each contender, in turn")
    add("--pages", type=int, default=2000, help="of a static site")
    add("--listings", type=int, default=60, help="of the script-rendered site")
    add("--against", type=Path, metavar="PYTHON", help="also run this interpreter's eventcrawl")
    add("--no-peers", action="store_true", help="leave the other crawlers out")
    add("--peers", type=Path, default=commands.ENVIRONMENTS_FOLDER, help="where to install them")
    options = parser.parse_args()
    benchmark = Benchmark(options)
    for part in options.only:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
