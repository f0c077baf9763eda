"""A synthetic event site with three links a page and slow replies. It prints its address.

/events/N  one event, as HTML and as JSON-LD; all are reachable from /events/0
/list/N    the Nth page of a plain list, a hundred rows a page
"""

import argparse
import asyncio
import json
import random
from datetime import UTC, datetime, timedelta

from aiohttp import web

WORDS = "brass choir cello dub folk opera organ puppet reading salsa swing tango waltz".split()
FIRST_START = datetime(2027, 1, 1, 18, tzinfo=UTC)


def facts(number: int) -> tuple[str, str, str]:
    title = " ".join(random.Random(number).choices(WORDS, k=4)).title()
    start = FIRST_START + timedelta(minutes=30 * number)
    return f"{title} {number}", start.isoformat(), f"Stage {number % 150}"


def event_page(number: int, count: int) -> str:
    title, start, venue = facts(number)
    rng = random.Random(-number)
    data = {
        "@context": "https://schema.org",
        "@type": "Event",
        "name": title,
        "startDate": start,
        "url": f"/events/{number}",
        "location": {"@type": "Place", "name": venue, "address": {"addressLocality": "Berlin"}},
        "offers": {"@type": "Offer", "price": "12.00", "priceCurrency": "EUR"},
    }
    text = "".join(f"<p>{' '.join(rng.choices(WORDS, k=60))}.</p>" for _ in range(50))
    linked = (other for other in (0, 2 * number + 1, 2 * number + 2) if other < count)
    links = "".join(f'<a href="/events/{other}">More</a>' for other in linked)
    return f"""<!DOCTYPE html><html lang="en"><head><title>{title}</title>
<script type="application/ld+json">{json.dumps(data)}</script></head><body><main>
<h1 class="event-title">{title}</h1><img class="event-image" src="/poster.png" alt="">
<time class="event-start" datetime="{start}">{start[:10]}</time>
<span class="event-venue">{venue}</span><span class="event-city">Berlin</span>
<span class="event-price">12.00</span><p class="event-summary">Synthetic.</p>
{text}</main><nav>{links}</nav></body></html>"""


def list_page(first: int, count: int) -> str:
    rows = "".join(
        f'<li class="row"><a href="/events/{number}">{title}</a>'
        f'<time datetime="{start}"></time><span>{venue}</span></li>'
        for number in range(first, first + count)
        for title, start, venue in [facts(number)]
    )
    return f"<!DOCTYPE html><title>Programme</title><ul>{rows}</ul>"


async def serve(count: int, latency: float) -> None:
    pages = {f"/events/{number}": event_page(number, count) for number in range(count)}
    for first in range(0, count, 100):
        pages[f"/list/{first // 100 + 1}"] = list_page(first, min(100, count - first))

    async def answer(request: web.BaseRequest) -> web.Response:
        await asyncio.sleep(latency)
        if request.path not in pages:
            return web.Response(status=404)
        return web.Response(text=pages[request.path], content_type="text/html")

    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=2000)
    parser.add_argument("--latency", type=float, default=0.05)
    options = parser.parse_args()
    asyncio.run(serve(options.events, options.latency))
