"""The settings that turn lookups on."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings

from eventcrawl.lookups.services import google_places, nominatim, photon, tmdb
from eventcrawl.lookups.services.base import LookupService
from eventcrawl.lookups.services.geocoding import Geocoder
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.durations import parse_duration

GEOCODERS = {
    geocoder.service.name: geocoder
    for geocoder in (google_places.GEOCODER, nominatim.GEOCODER, photon.GEOCODER)
}
_OFF = ("", "off", "none")
_ADDRESS = re.compile(
    r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?(?:/[\w./~%-]*)?", re.A | re.I
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ServiceConfig:
    """The address, rate limit and key that the settings give for a service."""

    service: LookupService
    url: str
    pause: float
    user_agent: str
    key: str = field(default="", repr=False)


def choose_geocoder(settings: BaseSettings) -> tuple[Geocoder, ServiceConfig] | None:
    """Return None if geocoding is off; raise CrawlError if it is set up wrongly."""
    written = str(settings.get("EVENTCRAWL_GEOCODER") or "")
    name = re.sub(r"[ -]", "_", written.strip().lower())
    if name in _OFF:
        return None
    if (geocoder := GEOCODERS.get(name)) is None:
        message = f"EVENTCRAWL_GEOCODER is {written!r}; give one of {', '.join(GEOCODERS)}"
        raise CrawlError(Cause.BAD_INPUT, message)
    key = ""
    if geocoder.key_setting and not (key := _key(settings, geocoder.key_setting)):
        raise CrawlError(Cause.MISSING_SECRET, f"{name} needs a key; set {geocoder.key_setting}")
    return geocoder, _config(settings, "EVENTCRAWL_GEOCODER", geocoder.service, key)


def tmdb_config(settings: BaseSettings) -> ServiceConfig | None:
    key = _key(settings, "TMDB_KEY")
    return _config(settings, "EVENTCRAWL_TMDB", tmdb.SERVICE, key) if key else None


def seconds(settings: BaseSettings, name: str, default: float) -> float:
    if settings.get(name) in (None, ""):
        return default
    try:
        return parse_duration(settings[name]).total_seconds()
    except ValueError as error:
        raise CrawlError(Cause.BAD_INPUT, f"{name}: {error}") from None


def _key(settings: BaseSettings, name: str) -> str:
    key = str(settings.get(name) or os.environ.get(name, "")).strip()
    if not re.fullmatch(r"[\w.-]*", key, re.A):
        message = f"{name} holds a space, a quote or another character that no key has"
        raise CrawlError(Cause.BAD_INPUT, message)
    return key


def _config(settings: BaseSettings, prefix: str, service: LookupService, key: str) -> ServiceConfig:
    url = str(settings.get(f"{prefix}_URL") or service.url).strip().rstrip("/")
    if not (address := _ADDRESS.fullmatch(url)) or int(address[1] or 0) > 65535:
        message = f"{prefix}_URL must be like {service.url}, with no password or query"
        raise CrawlError(Cause.BAD_INPUT, message)
    pause = seconds(settings, f"{prefix}_RATE_LIMIT", service.pause)
    if urlsplit(url).hostname == urlsplit(service.url).hostname:
        pause = max(pause, service.pause)
    return ServiceConfig(
        service=service, url=url, pause=pause, user_agent=settings["USER_AGENT"], key=key
    )
