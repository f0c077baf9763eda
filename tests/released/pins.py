"""Recorded values that may change only together with a version."""

import json
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

RECORDED = Path(__file__).with_name("recorded")
RECORD = "`python -m tests.released.record`"


class Refused(Exception):
    pass


def digest(value):
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()


def read_table(path):
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def write_table(path, table):
    """One entry a line, so that a diff shows what changed."""
    rows = (json.dumps({name: value}, ensure_ascii=False)[1:-1] for name, value in table.items())
    path.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


def changes(recorded, current):
    """Describe the recorded entries that are gone or different. A new entry is no change."""
    return [
        f"{name}\n    was {value!r}\n    now {current.get(name, 'gone')!r}"
        for name, value in recorded.items()
        if name not in current or current[name] != value
    ]


def within(current, recorded):
    """Return a JSON value less the keys that the recorded one lacks, as new fields are no change."""
    if isinstance(current, dict) and isinstance(recorded, dict):
        return {key: within(current[key], recorded[key]) for key in recorded if key in current}
    if isinstance(current, list) and isinstance(recorded, list) and len(current) == len(recorded):
        return list(map(within, current, recorded))
    return current


@dataclass
class Pins:
    """NAME.json holds the values, and NAME.versions.json their digest at each version."""

    name: str
    advice: str  # what a change requires
    folder: Path = RECORDED

    def problem(self, current, version):
        """Say what to do unless exactly these values are recorded, at this version."""
        if refusal := self._refusal(current, version):
            return refusal
        if read_table(self._versions).get(str(version)) != digest(current):
            return f"The {self.name} of version {version} are not all recorded. Run {RECORD}."
        return None

    def record(self, current, version):
        """Raise Refused if a recorded value has changed and the version has not risen."""
        if refusal := self._refusal(current, version):
            raise Refused(refusal)
        write_table(self._values, current)
        write_table(self._versions, read_table(self._versions) | {str(version): digest(current)})

    def _refusal(self, current, version):
        recorded, versions = read_table(self._values), read_table(self._versions)
        if not versions:
            return None
        newest = max(versions, key=int)
        if digest(recorded) != versions[newest]:
            return f"{self._values.name} was edited or removed. Restore it, and run {RECORD}."
        if int(version) < int(newest):
            return (
                f"Version {newest} of the {self.name} is recorded; it cannot go back to {version}."
            )
        if int(version) == int(newest) and (changed := changes(recorded, current)):
            heading = f"{len(changed)} of the {self.name} of version {version} changed."
            return "\n".join([f"{heading} {self.advice} Then run {RECORD}.", *changed[:12]])
        return None

    @property
    def _values(self):
        return self.folder / f"{self.name}.json"

    @property
    def _versions(self):
        return self.folder / f"{self.name}.versions.json"


IDS = Pins(
    "ids",
    "Stored listings, people's decisions and subscribers' calendars depend on them. Undo the change,"
    " or add a migration to eventcrawl/storage/migrations/versions that carries stored rows over.",
)
KEYS = Pins(
    "keys",
    "A stored database would stop matching, in silence. If the change is meant, raise KEYS_VERSION"
    " in eventcrawl/matching/__init__.py, which has every database derived again.",
)
