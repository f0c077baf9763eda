"""Serve a synthetic event site on loopback, and print its address.

/events/N  one event, as HTML and as JSON-LD; all are reachable from /events/0
/list/N    the Nth page of a plain list, a hundred rows a page
/app/N     fifty cards that a script draws
/hits      the requests answered so far, by the first part of their path
"""

import argparse
import asyncio
import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from aiohttp import web

WORDS = "brass choir cello dub folk opera organ puppet reading salsa swing tango waltz".split()
FIRST_START = datetime(2027, 1, 1, 18, tzinfo=UTC)
SLOTS = 30_000
"""Half-hours that the starts go round: 625 days, as a listing two years ahead is rejected."""
ROWS, CARDS, PARAGRAPHS = 100, 50, 50
POSTER = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>'
DRAW_CARDS = """document.querySelector("main").innerHTML = shows.map(show => `<article class="card">
<img src="/poster.svg" alt=""><h2 class="title">${show.title}</h2>
<time datetime="${show.starts_at}">${show.starts_at.slice(0, 10)}</time>
<span class="venue">${show.venue}</span><span class="city">Berlin</span>
<span class="price">12 €</span><p class="summary">Synthetic.</p>
<a class="more" href="/events/${show.number}">More</a></article>`).join("")"""


class Event(NamedTuple):
    number: int
    title: str
    starts_at: str
    venue: str


def make_event(number: int) -> Event:
    words = " ".join(random.Random(number).choices(WORDS, k=4)).title()
    start = FIRST_START + timedelta(minutes=30 * (number % SLOTS))
    return Event(number, f"{words} {number}", start.isoformat(), f"Stage {number % 150}")


def teaser(event: Event) -> str:
    return f"""<li class="teaser teaser--small" data-show="{event.number}">
<a class="teaser__link" href="/events/{event.number}">
<img class="teaser__poster" src="/poster.svg" alt="" width="96" height="96" loading="lazy">
<span class="teaser__text"><strong class="teaser__title">{event.title}</strong>
<small class="teaser__place">{event.venue}, Berlin</small></span></a></li>"""


class Site:
    """Pages are put together on request from ready parts, which takes little time or memory."""

    def __init__(self, events: int, links: int, listings: int) -> None:
        self.events = [make_event(number) for number in range(events)]
        self.teasers = [teaser(event) for event in self.events]
        chance = random.Random(0)
        self.prose = [f"<p>{' '.join(chance.choices(WORDS, k=60))}.</p>" for _ in range(1000)]
        self.links = links
        self.routes = {f"/events/{n}": (self.event_page, n) for n in range(events)}
        for first in range(0, events, ROWS):
            self.routes[f"/list/{first // ROWS + 1}"] = (self.list_page, first)
        for number in range(listings):
            self.routes[f"/app/{number}"] = (self.cards_page, number * CARDS)

    def event_page(self, number: int) -> str:
        _, title, start, venue = self.events[number]
        place = {"@type": "Place", "name": venue, "address": {"addressLocality": "Berlin"}}
        data = {
            "@context": "https://schema.org",
            "@type": "Event",
            "name": title,
            "startDate": start,
            "url": f"/events/{number}",
            "location": place,
            "offers": {"@type": "Offer", "price": "12.00", "priceCurrency": "EUR"},
        }
        chance = random.Random(-number)
        text = "".join(chance.choices(self.prose, k=PARAGRAPHS))
        # The first three make a tree of all pages; the rest lead anywhere.
        links = [self.teasers[0], *self.teasers[2 * number + 1 : 2 * number + 3]]
        links += chance.choices(self.teasers, k=self.links - 3)
        return f"""<!DOCTYPE html><html lang="en"><head><title>{title}</title>
<script type="application/ld+json">{json.dumps(data)}</script></head><body><main>
<h1 class="event-title">{title}</h1><img class="event-image" src="/poster.svg" alt="">
<time class="event-start" datetime="{start}">{start[:10]}</time>
<span class="event-venue">{venue}</span><span class="event-city">Berlin</span>
<span class="event-price">12.00</span><p class="event-summary">Synthetic.</p>
{text}</main><aside><h2>Also on</h2><ul>{"".join(links)}</ul></aside></body></html>"""

    def list_page(self, first: int) -> str:
        rows = "".join(
            f'<li class="row"><a href="/events/{number}">{title}</a>'
            f'<time datetime="{start}"></time><span>{venue}</span></li>'
            for number, title, start, venue in self.events[first : first + ROWS]
        )
        return f"<!DOCTYPE html><title>Programme</title><ul>{rows}</ul>"

    def cards_page(self, first: int) -> str:
        shows = json.dumps([make_event(n)._asdict() for n in range(first, first + CARDS)])
        script = f"const shows = {shows};\n{DRAW_CARDS}"
        return f"<!DOCTYPE html><title>Programme</title><main></main><script>{script}</script>"


async def serve(site: Site, latency: float) -> None:
    hits: Counter[str] = Counter()

    async def answer(request: web.BaseRequest) -> web.Response:
        await asyncio.sleep(latency)
        if request.path == "/hits":
            return web.json_response(hits)
        if request.path == "/poster.svg":
            return web.Response(text=POSTER, content_type="image/svg+xml")
        if request.path not in site.routes:
            return web.Response(status=404)
        hits[request.path.split("/")[1]] += 1
        page, number = site.routes[request.path]
        return web.Response(text=page(number), content_type="text/html")

    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--events", type=int, default=2000)
    parser.add_argument("--links", type=int, default=99, help="on an event's page; at least 3")
    parser.add_argument("--listings", type=int, default=60, help="pages under /app")
    parser.add_argument("--latency", type=float, default=0, help="seconds before each answer")
    options = parser.parse_args()
    asyncio.run(serve(Site(options.events, options.links, options.listings), options.latency))
