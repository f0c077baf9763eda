"""CSV in which no scraped text becomes a formula: for exports, and for Scrapy's own feeds."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exporters import CsvItemExporter

from eventcrawl.exporters.fields import local_text
from eventcrawl.exporters.json_text import dumps
from eventcrawl.model.listing import is_approximate
from eventcrawl.parsing.text import printable

COLUMNS = (
    "id revision status title starts_at ends_at local_start local_end timezone all_day "
    "venue_id venue_name venue_address venue_city venue_country venue_latitude venue_longitude "
    "category performers is_free min_price max_price currency sold_out source_url ticket_url "
    "image_url sources series_id previous_starts_at merged_into description "
    "online venue_room venue_approximate tags venue_neighbourhood"
).split()
CHANGE_COLUMNS = ("change", "changed_fields")

# Spreadsheets for East Asian languages also act on the full-width signs.
_SIGN = r"[=+\-@＝＋－＠]"
_FORMULA = re.compile(rf"[\t\r\n]|\s*{_SIGN}")
# A spreadsheet that splits on semicolons or tabs ignores our quotes, so a cell may begin after one
# of those or after a line break.
_INNER_FORMULA = re.compile(rf'[;\t\r\n](?=(?:"|[^\S\t\r\n])*+{_SIGN})')


def cell(value: Any) -> str:
    """Return a cell's text. Text that would be run gains an apostrophe; numbers stay numbers."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, dict | list):
        return _INNER_FORMULA.sub(r"\\u003b", dumps(value)) if value else ""  # the same JSON
    text = _INNER_FORMULA.sub(r"\g<0>'", printable(str(value)))
    return "'" + text if _FORMULA.match(text) else text


def write_table(events: Iterable[dict[str, Any]]) -> Iterator[str]:
    rest = iter(events)
    first = list(islice(rest, 1))
    columns = COLUMNS + [name for name in CHANGE_COLUMNS if first and name in first[0]]
    yield _row(columns)
    for event in chain(first, rest):
        values = event | _derived(event)
        yield _row(values.get(column) for column in columns)


def _derived(event: dict[str, Any]) -> dict[str, Any]:
    sources = dict.fromkeys(listing["source"] for listing in event.get("listings") or ())
    return {f"venue_{key}": value for key, value in (event.get("venue_data") or {}).items()} | {
        "venue_approximate": is_approximate(event.get("venue_data") or {}),
        "local_start": local_text(event, "starts_at"),
        "local_end": local_text(event, "ends_at"),
        "performers": ", ".join(act["name"] for act in event.get("performers") or ()),
        "tags": ", ".join(event.get("tags") or ()),
        "sources": ", ".join(sources),
        "changed_fields": ", ".join(event.get("changed_fields") or ()),
    }


def _row(values: Iterable[Any]) -> str:
    text = StringIO()
    csv.writer(text).writerow(map(cell, values))
    return text.getvalue()


class SafeCsvItemExporter(CsvItemExporter):
    """Scrapy's CSV feed, with formulas made inert and nested values written as JSON."""

    def serialize_field(self, field: Any, name: str, value: Any) -> str:
        return cell(value)

    def export_item(self, item: Any) -> None:
        if not self.fields_to_export:  # a JSON source names the columns of its flat rows
            self.fields_to_export = {name: cell(name) for name in ItemAdapter(item)}
        super().export_item(item)
