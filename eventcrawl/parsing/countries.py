"""Countries and time zones, as sources name them."""

from __future__ import annotations

from functools import cache, lru_cache
from importlib.resources import files

from anyascii import anyascii

from eventcrawl.parsing.words import languages, written_table

MAX_LENGTH = 200

# Countries whose other zones keep the same time today, or hold almost nobody.
_MAIN_ZONES = {
    "AR": "America/Argentina/Buenos_Aires",
    "CN": "Asia/Shanghai",
    "CY": "Asia/Nicosia",
    "DE": "Europe/Berlin",
    "KZ": "Asia/Almaty",
    "MH": "Pacific/Majuro",
    "MY": "Asia/Kuala_Lumpur",
    "NZ": "Pacific/Auckland",
    "PS": "Asia/Hebron",
    "UA": "Europe/Kyiv",
    "UZ": "Asia/Tashkent",
    "XK": "Europe/Belgrade",
}


@lru_cache(maxsize=2048)
def country_code(text: str | None, spoken: tuple[str, ...] | None = None) -> str | None:
    """Return the ISO 3166-1 alpha-2 code for a two- or three-letter code or a country's name.

    Each language of names takes some milliseconds to load; `spoken` limits them to those given.
    """
    key = _name_key(text) if text and len(text) <= MAX_LENGTH else ""
    if not key:
        return None
    if code := _english_names().get(key):
        return code
    if len(key) <= 3:
        return _three_letter_codes().get(key)
    for language in _name_languages():
        if (spoken is None or language in spoken) and (code := _names_in(language).get(key)):
            return code
    return None


@lru_cache(maxsize=1024)
def zone_name(text: str | None) -> str | None:
    """Return the IANA name for one in any letter case, a Windows name or a prefixed TZID."""
    if not text or len(text) > MAX_LENGTH:
        return None
    key = text.strip().strip("\"'").lower()
    parts = key.replace(" ", "_").split("/")
    # Calendar programs put their own name first: /mozilla.org/20050126_1/Europe/Berlin.
    for start in range(len(parts)):
        if name := _zones().get("/".join(parts[start:])):
            return name
    return "UTC" if key == "z" else _windows_zones().get(parts[-1].replace("_", " "))


def zone_names() -> list[str]:
    """Return every IANA name."""
    return list(_zones().values())


def zone_at(latitude: float, longitude: float) -> str | None:
    """Return the zone at a position; None on the open sea and for impossible coordinates."""
    if not (-90 <= latitude <= 90 and -180 <= longitude <= 180):
        return None
    from tzfpy import get_tz

    name = get_tz(longitude, latitude)
    return None if name.startswith("Etc/") else zone_name(name)


@lru_cache(maxsize=512)
def zone_of_country(code: str | None) -> str | None:
    """Return the country's zone, if in practice it has only one."""
    country = country_code(code) or ""
    zones = [row[2] for row in _tzdata_table("zone.tab") if row[0] == country]
    return zones[0] if len(zones) == 1 else _MAIN_ZONES.get(country)


def country_of_zone(zone: str) -> str | None:
    """Return the country that an IANA zone is named for."""
    return next((row[0] for row in _tzdata_table("zone.tab") if row[2] == zone), None)


def _name_key(text: str) -> str:
    words = anyascii(text).lower().replace("&", " and ").strip().removeprefix("the ")
    return "".join(filter(str.isalnum, words))


@cache
def _tzdata_table(name: str) -> list[list[str]]:
    lines = (files("tzdata") / "zoneinfo" / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


@cache
def _english_names() -> dict[str, str]:
    """Return the codes by English name, without loading Babel."""
    names = {_name_key(name): row[0] for row in _tzdata_table("iso3166.tab") for name in row}
    return names | _informal_names("en")


def _informal_names(language: str) -> dict[str, str]:
    names = written_table(language, "countries")
    return {_name_key(name): code for code in names for name in names[code]}


@cache
def _name_languages() -> list[str]:
    """Return the languages with a [countries] section. Loading every language would be slow."""
    asking = [language for language in languages() if written_table(language, "countries")]
    return sorted(asking, key=lambda language: language != "en")


@cache
def _three_letter_codes() -> dict[str, str]:
    from babel.core import get_global

    return {
        alias.lower(): codes[0]
        for alias, codes in get_global("territory_aliases").items()
        if len(alias) == 3 and alias.isalpha() and len(codes) == 1
        if codes[0].lower() in _english_names()
    }


@cache
def _names_in(language: str) -> dict[str, str]:
    from babel import Locale, localedata

    official = Locale(language).territories if localedata.exists(language) else {}
    return _informal_names(language) | {
        _name_key(name): code
        for code, name in official.items()
        if _english_names().get(code.lower()) == code
    }


@cache
def _zones() -> dict[str, str]:
    names = (files("tzdata") / "zones").read_text("utf-8").split()
    return {name.lower(): name for name in names if name != "Factory"}


@cache
def _windows_zones() -> dict[str, str]:
    from babel.core import get_global

    return {name.lower(): zone for name, zone in get_global("windows_zone_mapping").items()}
