"""Synthetic sites for the site spider to walk."""

import threading

from tests.support.pages import json_ld

SHOWS = {"1": "Amber Foxes", "2": "Quiet Harbour", "3": "Neon Orchard"}
PLACE = {"timezone": "Europe/Warsaw", "city": "Kraków", "country": "PL"}


def html(title, *links, body=""):
    anchors = "".join(f'<a href="{link}">more</a> ' for link in links)
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1>{body}{anchors}</body></html>"


def venue(site):
    """A home page that lists three shows, each with a page of its own. Return all the addresses."""
    marks = {
        number: json_ld(name, f"2027-04-0{number}T20:00:00+02:00", f"{site.url}/shows/{number}")
        for number, name in SHOWS.items()
    }
    site["/"] = html("Hall", *(f"/shows/{n}" for n in SHOWS), body="".join(marks.values()))
    for number, name in SHOWS.items():
        text = f"<p>Doors open on {number} April 2027.</p>{marks[number]}"
        site[f"/shows/{number}"] = html(name, "/", body=text)
    return [f"{site.url}/", *(f"{site.url}/shows/{number}" for number in SHOWS)]


def tree(site, count, padding=0, hold_from=None):
    """Pages /0 to /count-1, each linking to five more. Return the event that releases held pages."""
    released = threading.Event()

    def page(hit):
        number = int(hit.path[1:])
        if hold_from is not None and number >= hold_from:
            released.wait(120)
        links = (f"/{n}" for n in range(5 * number + 1, min(5 * number + 6, count)))
        return html(f"Page {number}", *links, body=f"<p>{'word ' * (padding // 5)}</p>")

    site["*"] = page
    return released
