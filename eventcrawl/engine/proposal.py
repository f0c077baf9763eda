"""The shortest recipe that gives what a trial crawl of a bare address found."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from eventcrawl.engine.auto import Found
from eventcrawl.engine.recognition import Recognised
from eventcrawl.extract.discovery import find_next, site_name
from eventcrawl.extract.dom import is_selector, select_in_page, visible_text
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import MODEL_READER
from eventcrawl.model.listing import ONLINE, UNNAMED, Listing
from eventcrawl.parsing.links import web_url
from eventcrawl.recipe.plan import Plan
from eventcrawl.recipe.schema import PLACE_NAMES

_WATCHED_FIELDS = ("source_url", "image_url", "description", "min_price")


def propose(plan: Plan, found: Found, listings: list[Listing]) -> str:
    """`found` is the page or feed that the listings came from. The slug stays the address's own,
    so that the recipe takes over whatever `-a url=` has stored."""
    recipe = plan.recipe
    name = found.context.venue or found.context.site or site_name(found.page) or recipe.name
    data: dict[str, Any] = {"name": name, "slug": recipe.slug, "base_url": recipe.base_url}
    data |= {key: value for key in PLACE_NAMES if (value := getattr(recipe, key))}
    selectors = _selectors(found, listings)
    venues = {listing.venue_data.name for listing in listings}
    if found.context.venue:
        data["venue"] = found.context.venue
    elif found.context.site and found.reading.organiser:  # the feed alone would not tell it
        data["venue"] = found.reading.organiser
    elif selectors and "venue_data" not in selectors["event"]:
        data["venue"] = min(venues)
    data["expect"] = _expectations(listings)

    asked = recipe.endpoints["events"]
    url = found.step.url if found.step.role == "feed" and found.step.url else asked.url
    local = url.startswith(recipe.base_url + "/")
    endpoint: dict[str, Any] = {"url": url.removeprefix(recipe.base_url) if local else url}
    endpoint |= {"render": True} if found.step.render else {}
    endpoint |= {"follow": asked.follow} if asked.follow else {}
    data["endpoints"] = {"events": endpoint | (selectors or {})}
    return write_yaml(data)


def propose_empty(plan: Plan) -> str:
    """The recipe of an address that says that it has no events: it expects none."""
    recipe = plan.recipe
    data: dict[str, Any] = {"name": recipe.name, "slug": recipe.slug, "base_url": recipe.base_url}
    data |= {key: value for key in PLACE_NAMES if (value := getattr(recipe, key))}
    return write_yaml(data | {"endpoints": {"events": {"url": recipe.endpoints["events"].url}}})


def propose_platform(plan: Plan, platform: Recognised, listings: list[Listing]) -> str:
    """The recipe of an address on a platform. `plan` is the address's own."""
    recipe = plan.recipe
    venues = {listing.venue_data.name for listing in listings} - {UNNAMED, ONLINE}
    name = platform.name or (venues.pop() if len(venues) == 1 else recipe.name)
    data: dict[str, Any] = {"name": name, "slug": recipe.slug} | platform.lines
    data |= {key: value for key in PLACE_NAMES if (value := getattr(recipe, key))}
    data |= {"expect": _expectations(listings)} if listings else {}
    return "".join(f"# {' '.join(note.split())}\n" for note in platform.notes) + write_yaml(data)


def write_yaml(data: dict[str, Any]) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = 1000
    yaml.dump(_styled(data, 0), text)
    return text.getvalue()


def _styled(value: Any, depth: int) -> Any:
    """A field's options, and other small mappings deep in the recipe, go on one line."""
    if not isinstance(value, dict):
        return value
    styled = CommentedMap((key, _styled(inner, depth + 1)) for key, inner in value.items())
    if depth >= 5 or value.keys() & {"min_events", "first_of", "type"}:
        styled.fa.set_flow_style()
    return styled


def _expectations(listings: list[Listing]) -> dict[str, Any]:
    """Loose enough for a quiet month, tight enough to notice a redesign."""
    expect: dict[str, Any] = {"min_events": max(1, len(listings) // 3)}
    shares = {
        name: sum(getattr(x, name) is not None for x in listings) / len(listings)
        for name in _WATCHED_FIELDS
    }
    filled = {name: "50%" for name, share in shares.items() if share >= 0.9 and len(listings) >= 5}
    return expect | ({"filled": filled} if filled else {})


def _selectors(found: Found, listings: list[Listing]) -> dict[str, Any] | None:
    """The induced blocks, if they alone give these listings. Otherwise the readers stay at work."""
    induced = found.reading.induced
    on_page = {(listing.title, listing.starts_at) for listing in found.reading.listings}
    if (
        induced is None
        or {listing.metadata.get("reader") for listing in listings} - {"plain", MODEL_READER}
        or len(induced.drafts) < len(listings)
        or on_page != {(listing.title, listing.starts_at) for listing in listings}
    ):
        return None
    blocks = {"items": induced.items, "event": induced.event}
    if "venue_data" in induced.event and not all(
        draft.get("venue_data") for draft in induced.drafts
    ):
        return None
    paging = paging_for(found.page)
    return None if paging is None else blocks | paging


def paging_for(page: Page) -> dict[str, Any] | None:
    """Return the `pagination` key, if the page needs one; None if no selector finds its link."""
    if not (following := find_next(page)):
        return {}
    selector = next(_link_selectors(page, following), None)
    return {"pagination": {"type": "next_link", "selector": selector}} if selector else None


def _link_selectors(page: Page, url: str) -> Iterator[str]:
    """Yield the selectors whose first match links to `url`, and that suit the next page too."""

    def leads_there(href: str | None) -> bool:
        return web_url(href or "", page.base_url) == url

    for node in page.tree.css("a[href], link[href]"):
        if not leads_there(node.attributes["href"]):
            continue
        options = [f"{node.tag}[rel~=next]"]
        for holder, tail in ((node, ""), (node.parent, " a")):
            classes = (holder and holder.attributes.get("class")) or ""
            options += [f".{name}{tail}" for name in classes.split() if "next" in name.lower()]
        words = visible_text(node)
        if words and not any(map(str.isdigit, words)) and '"' not in words:
            options.append(f'a:has-text("{words}")')
        for selector in filter(is_selector, options):
            first = select_in_page(page.tree, selector)[:1]
            if first and leads_there(first[0].attributes.get("href")):
                yield selector
