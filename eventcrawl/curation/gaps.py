"""Add to a merged event what no source claimed: that it is a notice, a category, a price."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from eventcrawl.curation.categories import Model, Texts, choose_category, guess_category
from eventcrawl.curation.notices import is_notice
from eventcrawl.model.event import Event
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.categories import OTHER, categories_of, category_of
from eventcrawl.parsing.stated_prices import stated_price

GUESSED = "guess"
"""The provenance of a category that no source gave."""

DESCRIBED = "description"
"""The provenance of a price that was read from a description."""


def fill_gaps(event: Event, ranked: Sequence[Listing], model: Model | None = None) -> None:
    """Complete an event in place. `ranked` holds its listings, the most trusted first."""
    chosen = event.chosen
    is_show = chosen.movie or chosen.ticket_url or chosen.min_price or chosen.max_price
    event.notice = not is_show and is_notice(chosen.title, chosen.venue_data.name)
    if event.notice:
        return
    if chosen.category in (None, OTHER):
        _guess_category(event, ranked, model)
    elif not chosen.movie:
        _narrow_category(event, ranked, model)
    if chosen.min_price is None and chosen.max_price is None and not chosen.is_free:
        _take_price(event, ranked)


def _guess_category(event: Event, ranked: Sequence[Listing], model: Model | None) -> None:
    if any(listing.category == OTHER for listing in ranked):
        return  # our own word, as a recipe gives it to ask for no guess
    guesses = (guess_category(Texts.of(listing), model) for listing in ranked)
    if category := next(filter(None, guesses), None):
        event.chosen.category = category
        event.provenance["category"] = GUESSED


def _narrow_category(event: Event, ranked: Sequence[Listing], model: Model | None) -> None:
    """Where a source's category stands for several of ours, take the one that the event shows."""
    giver = next(x for x in ranked if category_of(x.category) == event.chosen.category)
    if len(among := categories_of(giver.category)) > 1:
        texts = Texts.of(replace(giver, category=None))
        event.chosen.category = choose_category(texts, among, model) or event.chosen.category


def _take_price(event: Event, ranked: Sequence[Listing]) -> None:
    stated = (stated_price(x.description, x.venue_data.country) for x in ranked if x.description)
    prices = list(filter(None, stated))
    if len({price.is_free for price in prices}) != 1:
        return  # none says, or one says free and another paid
    for field in ("min_price", "max_price", "currency", "is_free"):
        value = getattr(prices[0], field)
        if value is not None and value is not False:
            setattr(event.chosen, field, value)
            event.provenance[field] = DESCRIBED
