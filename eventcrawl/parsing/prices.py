"""Ticket prices as people write them."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Price:
    min_price: float | None = None
    max_price: float | None = None
    currency: str | None = None
    is_free: bool = False


def currency_of(country: str | None) -> str | None:
    from babel.numbers import get_territory_currencies

    return next(iter(get_territory_currencies(country or "")), None)


def parse_price(text: str, *, country: str | None = None) -> Price:
    amounts = [float(number.replace(",", ".")) for number in re.findall(r"\d+(?:[.,]\d\d)?", text)]
    return Price(min(amounts), max(amounts), currency_of(country)) if amounts else Price()
