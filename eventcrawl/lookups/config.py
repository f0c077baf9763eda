"""The settings that turn lookups on."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings

from eventcrawl.lookups.services import google_places, language_model, nominatim, photon, tmdb
from eventcrawl.lookups.services.base import LookupService
from eventcrawl.lookups.services.geocoding import Geocoder
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.durations import parse_duration
from eventcrawl.parsing.settings import count_setting
from eventcrawl.recipe.secrets import hide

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


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelConfig:
    """A language model, and the most that one run may ask of it."""

    server: ServiceConfig
    model: str
    max_calls: int
    max_tokens: int  # of one reply
    timeout: float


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


def model_config(settings: BaseSettings) -> ModelConfig:
    """Raise CrawlError if the language model is set up wrongly."""
    url = str(settings.get("EVENTCRAWL_LLM_URL") or "").strip()
    model = str(settings.get("EVENTCRAWL_LLM_MODEL") or "").strip()
    if not (url and model):
        message = "set both EVENTCRAWL_LLM_URL and EVENTCRAWL_LLM_MODEL, or neither"
        raise CrawlError(Cause.BAD_INPUT, message)
    hide(key := _key(settings, "EVENTCRAWL_LLM_KEY"))
    service = language_model.SERVICE
    url = _address("EVENTCRAWL_LLM_URL", url, service).removesuffix("/chat/completions")
    url += "" if urlsplit(url).path else "/v1"
    agent = settings["USER_AGENT"]
    return ModelConfig(
        server=ServiceConfig(service=service, url=url, pause=0, user_agent=agent, key=key),
        model=model,
        max_calls=count_setting(settings, "EVENTCRAWL_LLM_MAX_CALLS", 10),
        max_tokens=count_setting(settings, "EVENTCRAWL_LLM_MAX_TOKENS", 2000),
        timeout=seconds(settings, "EVENTCRAWL_LLM_TIMEOUT", 120),
    )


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


def _address(name: str, written: str, service: LookupService) -> str:
    url = written.strip().rstrip("/")
    if not (address := _ADDRESS.fullmatch(url)) or int(address[1] or 0) > 65535:
        message = f"{name} must be like {service.url}, with no password or query"
        raise CrawlError(Cause.BAD_INPUT, message)
    return url


def _config(settings: BaseSettings, prefix: str, service: LookupService, key: str) -> ServiceConfig:
    url = _address(f"{prefix}_URL", str(settings.get(f"{prefix}_URL") or service.url), service)
    pause = seconds(settings, f"{prefix}_RATE_LIMIT", service.pause)
    if urlsplit(url).hostname == urlsplit(service.url).hostname:
        pause = max(pause, service.pause)
    return ServiceConfig(
        service=service, url=url, pause=pause, user_agent=settings["USER_AGENT"], key=key
    )
