"""The addresses that someone wants as sources, from a spreadsheet or as typed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.countries import country_code, zone_name, zone_of_country
from eventcrawl.parsing.links import web_url, without_tracking
from eventcrawl.parsing.locations.reading import towns_meant
from eventcrawl.parsing.spreadsheets import SheetRow, read_sheet, sheet_text
from eventcrawl.parsing.text import clean, shorten
from eventcrawl.recipe.schema import PLACE_NAMES

MAX_PROSPECTS = 2000
DETAILS = ("name", *PLACE_NAMES, "category", "tags")
"""What may be said about a source besides its address."""

_BARE_ADDRESS = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]\S*)?")


@dataclass(frozen=True, slots=True)
class Prospect:
    """An address to try. With a `problem` it is not tried, and `url` is what was written."""

    url: str
    details: dict[str, str] = field(default_factory=dict)
    line: int | None = None
    problem: str = ""

    @property
    def tags(self) -> list[str]:
        return list(filter(None, map(clean, re.split("[,;|]", self.details.get("tags", "")))))

    @property
    def place(self) -> dict[str, str]:
        """Its place, with the country and the zone that its town implies where they are needed."""
        place = {name: value for name, value in self.details.items() if name in PLACE_NAMES}
        country, zone = country_code(place.get("country")), zone_name(place.get("timezone"))
        towns = towns_meant(place.get("city"), country, zone)
        countries, zones = {town.country for town in towns}, {town.zone for town in towns}
        if len(zones) == 1 and "timezone" not in place:
            if "country" not in place:
                place["country"] = country = countries.pop()
            if not zone_of_country(country):
                place["timezone"] = zones.pop()
        return place

    def check_place(self) -> None:
        """Raise CrawlError if only its country would give the zone, and its town is elsewhere."""
        city, typed = self.details.get("city"), self.details.get("country")
        if typed and not country_code(typed):
            raise CrawlError(Cause.BAD_INPUT, f"{typed!r} is not a country code such as PL")
        if typed and "timezone" not in self.details and not towns_meant(city, country_code(typed)):
            for town in towns_meant(city, None):
                problem = f"{town.name} is in {town.country}, and none is known in {typed}"
                raise CrawlError(
                    Cause.BAD_INPUT, f"{problem}; correct the country, or give a time zone"
                )


def prospect_for(address: str, details: Mapping[str, str], line: int | None = None) -> Prospect:
    """Return the prospect for an address as it was typed or pasted."""
    given = {name: text for name in DETAILS if (text := shorten(details.get(name) or "", 200))}
    if url := as_address(address):
        return Prospect(without_tracking(url), given, line)
    written = shorten(address, 200)
    problem = f"{written!r} is not an http, https or webcal address"
    return Prospect(written, given, line, problem if written else "the row has no address")


def as_address(text: str) -> str | None:
    """Return the web address that a text is, with https:// if it has no scheme."""
    text = clean(text).removeprefix("<").removesuffix(">")
    if len(re.findall(r"(?:^|[\s,;])(?:https?|webcal)://", text, re.I)) > 1:
        return None
    return web_url(f"https://{text}" if _BARE_ADDRESS.fullmatch(text) else text)


def read_prospects(
    content: bytes, name: str, defaults: Mapping[str, str], encoding: str = "utf-8"
) -> tuple[list[Prospect], list[str]]:
    """Return a list's prospects, and the headings that were ignored.

    The list is a spreadsheet, or an address on each line. `defaults` fill its empty cells.
    Raises CrawlError if it is neither.
    """
    text = sheet_text(content, name, encoding)
    sheet = read_sheet(text, name, "source_columns", "url")
    rows = sheet.rows if sheet else _bare_rows(text, name)
    if len(rows) > MAX_PROSPECTS:
        raise CrawlError(Cause.TOO_LARGE, f"{name} has over {MAX_PROSPECTS:,} rows; split it")
    prospects = [
        Prospect(shorten(row.cells.get("url", ""), 200), {}, row.line, row.problem)
        if row.problem
        else prospect_for(row.cells.get("url", ""), {**defaults, **row.cells}, row.line)
        for row in rows
    ]
    return prospects, sheet.ignored if sheet else []


def _bare_rows(text: str, name: str) -> list[SheetRow]:
    lines = ((number, line.strip(' \t",;')) for number, line in enumerate(text.splitlines(), 1))
    rows = [SheetRow(n, {"url": line}) for n, line in lines if line and not line.startswith("#")]
    for row in rows:
        # With several cells, nothing says which is the name and which the town.
        if re.search(r"[\s,;]", row.cells["url"]) or not as_address(row.cells["url"]):
            problem = f"{name} has no column named url, and line {row.line} is not one address"
            fix = f"head its columns url and, if you like, {', '.join(DETAILS)}"
            raise CrawlError(Cause.WRONG_FORMAT, f"{problem}; {fix}")
    return rows
