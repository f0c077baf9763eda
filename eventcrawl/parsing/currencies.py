"""Which currency a country uses, and which a sign stands for."""

from __future__ import annotations

from functools import cache, lru_cache

from eventcrawl.parsing import words
from eventcrawl.parsing.countries import country_code

# A shared sign means the country's own currency if that is listed, else the first ("" is unknown).
_SHARED_SIGNS = {
    "$": "USD CAD AUD NZD MXN ARS CLP COP UYU DOP CUP SGD HKD TWD BRL JMD TTD BBD BSD FJD NAD XCD",
    "£": "GBP EGP GIP",
    "¥": "JPY CNY",
    "元": "CNY TWD HKD",
    "kr": " SEK NOK DKK ISK",
    "fr": "CHF XOF XAF XPF",
    "rs": "INR PKR LKR NPR",
    "lei": "RON MDL",
    "r": " ZAR",
}
_SIGNS = {
    "€": "EUR", "us$": "USD", "u$s": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD",
    "nz$": "NZD", "mx$": "MXN", "r$": "BRL", "hk$": "HKD", "s$": "SGD", "nt$": "TWD", "₹": "INR",
    "₩": "KRW", "원": "KRW", "円": "JPY", "₽": "RUB", "₴": "UAH",
    "₺": "TRY", "tl": "TRY", "₪": "ILS", "฿": "THB", "₱": "PHP", "₫": "VND", "₦": "NGN",
    "ft": "HUF", "лв": "BGN", "din": "RSD", "rm": "MYR", "rp": "IDR",
}  # fmt: skip
# Other codes count only in capitals: "all", "try" and "top" are currencies too.
_CODES_IN_ANY_CASE = "EUR USD GBP CHF PLN CZK SEK NOK DKK HUF RON AUD NZD MXN BRL JPY".split()
_CODES_THAT_ARE_WORDS = {"ALL", "TOP", "CUP", "SOS", "MAD", "BOB", "GEL", "PEN", "MOP", "BAM"}


@lru_cache(maxsize=512)
def currency_of(country: str | None) -> str | None:
    """Return the ISO 4217 code of the money in use in a country, given by code or name."""
    code = country_code(country)
    if code is None:
        return None
    from babel.core import get_global

    history = get_global("territory_currencies").get(code, ())
    current = [
        (start or (), name) for name, start, end, is_tender in history if is_tender and not end
    ]
    return max(current)[1] if current else None


@cache
def signs() -> dict[str, str]:
    """Return every folded sign and word for money, each with its code or its shared sign."""
    table = words.merged_table("currencies", words.languages())
    names = {name: code for code, phrases in table.items() for name in phrases}
    codes = {code.lower(): code for code in _CODES_IN_ANY_CASE}
    return names | codes | _SIGNS | {sign: sign for sign in _SHARED_SIGNS}


def is_code(word: str, local: str | None) -> bool:
    """Whether three capitals name a currency."""
    return word == local or (word not in _CODES_THAT_ARE_WORDS and word in _current_codes())


def resolve_sign(sign: str, local: str | None) -> str | None:
    """Return the code for a value of `signs()`, where `local` is the country's currency."""
    if sign not in _SHARED_SIGNS:
        return sign
    codes = _SHARED_SIGNS[sign].split(" ")
    return local if local in codes else codes[0] or None


@cache
def _current_codes() -> frozenset[str]:
    from babel.core import get_global

    histories = get_global("territory_currencies").values()
    return frozenset(
        name
        for history in histories
        for name, _, end, is_tender in history
        if is_tender and not end
    )
