"""The register over random histories of a site, with rows in any order and no database."""

from dataclasses import replace
from datetime import UTC
from random import Random

import pytest

from eventcrawl.identity.ids import assign_ids
from eventcrawl.identity.occurrences import Occurrence
from eventcrawl.identity.pairing import Known
from eventcrawl.identity.register import Register, RunRow
from eventcrawl.storage.sql.encoding import dump
from tests.identity.programme import ZONE, Programme
from tests.support.listings import listing, venue

MARKS = {
    "own ids": lambda show, day, number: {"external_id": show.key},
    "one id a series": lambda show, day, number: {"external_id": show.link},
    "one id for all": lambda show, day, number: {"external_id": "noreply"},
    "new ids each day": lambda show, day, number: {"external_id": f"{day}-{number}"},
    "ids by position": lambda show, day, number: {"external_id": str(number)},
    "links": lambda show, day, number: {"source_url": f"https://hall.example/{show.link}"},
    "one link for all": lambda show, day, number: {"source_url": "https://hall.example/"},
    "nothing": lambda show, day, number: {},
}


def rows_of(programme, marks, day):
    """Return (key, listing) for two pages, each of which gets its ids alone."""
    rows = [
        (
            show.key,
            listing(
                title=show.title,
                starts_at=show.start.replace(tzinfo=ZONE).astimezone(UTC),
                venue_data=venue(show.venue),
                status=show.status,
                **{"external_id": ""} | marks(show, day, number),
            ),
        )
        for number, show in enumerate(programme.listed())
    ]
    for page in (rows[::2], rows[1::2]):
        assign_ids([row for _, row in page])
    return rows


def run(rows, stored, now):
    """Return each key's listing, as a complete run would store it."""
    register, candidates = Register(), []
    register.learn([Known(Occurrence.of(each)) for each in stored.values()])
    for key, row in rows:
        text = dump(row.to_json())
        candidates.append(candidate := RunRow(replace(row), (len(text), text), key))
        if stored.get(row.external_id) == row:
            assert register.admit_unchanged(candidate)
        else:
            register.waiting.append(candidate)
        if len(register.waiting) >= 5:
            register.release_unrelated()
    register.release_all(now, now.date())
    assert not register.folds
    return {candidate.origin: candidate.listing for candidate in candidates}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("marks", MARKS)
def test_every_occurrence_keeps_an_id_of_its_own(marks, seed):
    random = Random(f"{marks} {seed}")
    programme, stored, ids = Programme(random, "Otley"), {}, {}
    for day in range(40):
        programme.next_day()
        rows = rows_of(programme, MARKS[marks], day)
        found = run(rows, stored, programme.instant)
        for key, row in found.items():
            assert ids.setdefault(key, row.external_id) == row.external_id, (day, key)
            stored[row.external_id] = row
        assert len(set(ids.values())) == len(ids), day
        assert run(random.sample(rows, len(rows)), stored, programme.instant) == found, day
