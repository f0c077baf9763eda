"""Synthetic listing pages, and the recipes that read them."""

import json

LIST_RECIPE = """
endpoints:
  events:
    url: {url}
    render: false
    items:
      container: .show
      fields:
        id: {{attribute: data-id}}
        title: h2
        when: time
    event:
      external_id: "{{item.id}}"
      title: "{{item.title}}"
      when: "{{item.when}}"
      venue_data: Hall
"""
BANDS = (
    "Amber Foxes, Quiet Harbour, Neon Orchard, Paper Comets, Velvet Engine, Iron Meadow, "
    "Glass Bison, Midnight Ferry, Copper Choir, Wild Lanterns, Salt Cathedral, Ochre Parade"
).split(", ")


def list_recipe(url="/", top="", endpoint=""):
    return top + LIST_RECIPE.format(url=json.dumps(url)) + (f"    {endpoint}\n" if endpoint else "")


def show(number, when=None, title=None):
    when = f"2027-04-{number % 28 + 1:02} 20:00" if when is None else when
    title = title or BANDS[number % len(BANDS)]
    return f'<div class="show" data-id="{number}"><h2>{title}</h2><time>{when}</time></div>'


def shows(numbers, tail=""):
    return f"<html><body>{''.join(map(show, numbers))}{tail}</body></html>"


def json_ld(name, start, url=None, **more):
    event = {
        "@context": "https://schema.org",
        "@type": "MusicEvent",
        "name": name,
        "startDate": start,
    }
    event |= {"location": {"@type": "Place", "name": "Hall"}} | ({"url": url} if url else {}) | more
    return f'<script type="application/ld+json">{json.dumps(event)}</script>'
