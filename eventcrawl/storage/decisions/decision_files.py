"""Decisions as JSON lines, to keep in version control or to carry to another database."""

from __future__ import annotations

import json
import re
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any, get_args

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.dates import parse_instant
from eventcrawl.parsing.text import clean, shorten
from eventcrawl.storage.decisions.claims import CLAIMED
from eventcrawl.storage.decisions.corrections import save
from eventcrawl.storage.decisions.in_force import Decision, Kind, SeriesTarget
from eventcrawl.storage.decisions.overrides import read_fields
from eventcrawl.storage.sql.encoding import EVENT_PREFIX

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

MAX_TARGETS = 1000

_OPTIONAL = ("series", "claims")
_DECISION_ID = re.compile("dec_[0-9a-z]{1,40}")
_TARGET_ID = re.compile("(evt|ven)_[0-9a-f]{16}")


def to_json(decision: Decision) -> dict[str, Any]:
    line = {key: value for key, value in asdict(decision).items() if value or key not in _OPTIONAL}
    return line | {
        "made_at": format_instant(decision.made_at),
        "revoked_at": decision.revoked_at and format_instant(decision.revoked_at),
    }


def load(store: Store, content: bytes, name: str, *, now: datetime) -> tuple[int, int]:
    """Store a file's decisions, all or none. Return how many it has and how many were new.

    A decision about listings that are not stored yet takes effect when they arrive.
    """
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise CrawlError(Cause.BAD_INPUT, f"{name} is not UTF-8; save it as UTF-8") from None
    found = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            if line.strip():
                found.append(_from_json(json.loads(line)))
        except (ValueError, RecursionError, CrawlError) as error:
            problem = error if isinstance(error, CrawlError) else "it is not one JSON object"
            message = f"{name}, line {number}: {problem}; nothing was loaded"
            raise CrawlError(Cause.BAD_INPUT, message) from None
    return len(found), store.database.write(lambda connection: save(connection, found, now))


def _from_json(line: Any) -> Decision:
    _require(isinstance(line, dict), "it is not one JSON object")
    unknown = sorted(line.keys() - set(Decision.__slots__))
    _require(not unknown, f"a decision has no key {shorten(''.join(unknown[:1]))!r}")
    _require(_DECISION_ID.fullmatch(str(line.get("id"))), "id must be like dec_3fa9c1d07b")
    kind = line.get("kind")
    _require(kind in get_args(Kind), f"kind must be one of {', '.join(get_args(Kind))}")
    targets = _ids(line, "targets")
    others = _ids(line, "others") if kind in ("same", "different") else []
    _require(len({each[:4] for each in targets + others}) == 1, "it mixes events and venues")
    fields = {}
    if kind == "override":
        _require(isinstance(line.get("fields"), dict), "fields must be an object")
        subject = "event" if targets[0].startswith(EVENT_PREFIX) else "venue"
        fields = read_fields(subject, line["fields"])
    return Decision(
        id=line["id"],
        kind=kind,
        targets=targets,
        others=others,
        fields=fields,
        about=clean(str(line.get("about") or "")),
        reason=clean(str(line.get("reason") or "")),
        made_at=_instant(line, "made_at"),
        revoked_at=_instant(line, "revoked_at") if line.get("revoked_at") else None,
        series=_series(line["series"]) if line.get("series") else None,
        claims=_claims(line["claims"]) if line.get("claims") else None,
    )


def _claims(given: Any) -> dict[str, list[str]]:
    is_sound = isinstance(given, dict) and all(isinstance(x, list) for x in given.values())
    _require(is_sound, "claims must give a list for each field")
    return {name: [clean(str(x)) for x in given[name]] for name in CLAIMED if name in given}


def _series(given: Any) -> SeriesTarget:
    _require(isinstance(given, dict), "series must be an object")
    titles = given.get("titles")
    _require(
        isinstance(titles, list) and 0 < len(titles) <= MAX_TARGETS,
        f"titles must be a list of 1 to {MAX_TARGETS} texts",
    )
    return {"venues": _ids(given, "venues"), "titles": [clean(str(title)) for title in titles]}


def _ids(line: dict[str, Any], key: str) -> list[str]:
    ids: Any = line.get(key)
    _require(
        isinstance(ids, list)
        and 0 < len(ids) <= MAX_TARGETS
        and all(_TARGET_ID.fullmatch(str(each)) for each in ids),
        f"{key} must be a list of 1 to {MAX_TARGETS} ids like evt_… or ven_…",
    )
    return list(ids)


def _instant(line: dict[str, Any], key: str) -> datetime:
    when = parse_instant(str(line.get(key)), "UTC")
    if when is None:
        raise CrawlError(Cause.BAD_INPUT, f"{key} must be like 2027-03-05T19:00:00Z")
    return when.starts_at


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise CrawlError(Cause.BAD_INPUT, problem)
