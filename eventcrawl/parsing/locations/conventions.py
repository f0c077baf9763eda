"""How one country writes its addresses."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from i18naddress import load_validation_data

from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import keys, languages, listed, written_table

_ANY_POSTCODE = (
    r"\d{5}(?:-\d{4})?|\d\d-\d{3}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d"
)
# The library's patterns check a whole field. These also find a postcode among other words.
_POSTCODES = {
    "GB": r"[A-Z]{1,2}\d[A-Z\d]?(?: ?\d[A-Z]{2})?",
    "IE": r"[A-Z]\d[\dW] ?(?=[A-Z]*\d|[A-Z]{4})[\dA-Z]{4}",
    "FR": r"\d{5}",
    "NL": r"\d{4}(?: ?[A-Z]{2})?",
    "US": r"\d{5}(?:-\d{4})?",
}


@dataclass(frozen=True, slots=True, eq=False)
class Conventions:
    """`regions` maps the folded names and abbreviations of postal regions to one abbreviation."""

    country: str | None
    languages: tuple[str, ...]
    postcode: re.Pattern[str]
    postcode_first: bool
    regions: dict[str, str]
    region_postcodes: dict[str, str]

    @property
    def number_last(self) -> bool:
        """Whether a house number may follow its street."""
        return self.country not in _english_speaking()

    def words(self, *keys: str) -> frozenset[str]:
        """Return the folded words under keys of [addresses], in this country's languages."""
        return _address_words(self.languages, keys)

    def region_named(self, text: str) -> str | None:
        """Return the abbreviation of "IL", "Illinois", "Ill." or "N.C."."""
        key = fold(text)
        if code := self.regions.get(key) or self.regions.get(key.replace(" ", "")):
            return code
        is_cut = text.endswith(".") and len(key) > 2
        codes = {code for name, code in self.regions.items() if is_cut and name.startswith(key)}
        return codes.pop() if len(codes) == 1 else None

    def region_of(self, postcode: str) -> str | None:
        starts = self.region_postcodes.items()
        return next((code for code, start in starts if re.match(start, postcode.upper())), None)


@lru_cache(maxsize=64)
def conventions_of(country: str | None) -> Conventions:
    """Return conventions that fit most countries if `country` is None or unknown."""
    try:
        forms = load_validation_data(country) if country and len(country) == 2 else {}
    except ValueError:
        forms = {}
    form = forms.get(country, {})
    order = form.get("fmt", "%Z %C")
    postcode = _POSTCODES.get(country or "") or form.get("zip") or _ANY_POSTCODE
    codes = form.get("sub_keys", "").split("~")
    regions = {
        fold(name): code
        for key, variant in forms.items()
        if "/" not in key
        for names in ("sub_keys", "sub_names", "sub_lnames")
        for code, name in zip(
            *(variant.get(x, "").split("~") for x in ("sub_keys", names)), strict=False
        )
        if name
    }
    for code in set(keys("region_abbreviations")).intersection(codes):
        regions |= dict.fromkeys(listed("region_abbreviations", code), code)
    starts = zip(codes, form.get("sub_zips", "").split("~"), strict=False)
    spoken = [language for language in languages() if country in _countries(language)]
    return Conventions(
        country=country if form else None,
        languages=tuple(dict.fromkeys(("en", *(spoken or languages())))),
        postcode=re.compile(rf"(?:[A-Z]{{1,2}}-)?(?:{postcode})", re.IGNORECASE),
        postcode_first=order.find("%Z") < order.find("%C") or country == "HU",
        regions=regions,
        region_postcodes={code: start for code, start in starts if start},
    )


@cache
def _countries(language: str) -> list[str]:
    return written_table(language, "addresses").get("countries", [])


def _english_speaking() -> list[str]:
    return _countries("en")


@cache
def _address_words(spoken: tuple[str, ...], keys: tuple[str, ...]) -> frozenset[str]:
    tables = [written_table(language, "addresses") for language in spoken]
    return frozenset(fold(word) for table in tables for key in keys for word in table.get(key, ()))
