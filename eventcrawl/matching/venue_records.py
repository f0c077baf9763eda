"""A source's venue, prepared for comparison and for finding candidates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from eventcrawl.matching import venue_names as venue_names
from eventcrawl.matching.positions import NEARBY, Position, cells_around, read_position
from eventcrawl.matching.street_addresses import Address, parse_address
from eventcrawl.matching.word_overlap import content_words
from eventcrawl.model.listing import VenueData
from eventcrawl.parsing.countries import country_code
from eventcrawl.parsing.locations.gazetteer import City, city_spelt, find_city
from eventcrawl.parsing.locations.localities import may_be_near
from eventcrawl.parsing.locations.placeholders import is_placeholder, speaks_of_no_place
from eventcrawl.parsing.names import (
    MAX_LENGTH,
    any_spelling,
    split_words,
    to_ascii,
    word_set,
    words,
)
from eventcrawl.parsing.text import fold

# One "to be announced" venue id serves unrelated places. These words are part of `venue_key`, so
# they stand here and not in the word lists, which grow.
_ID_IS_SHARED = re.compile(r"\b(?:tb[adc]|secret location|online)\b", re.IGNORECASE)
_VOWEL_OR_DOUBLE = re.compile(r"[aeiouy]|([a-z])(?=\1)")
_OF_A_CITY = re.compile(rf"(?<=[a-z]{{4}}){any_spelling('venues', 'city_endings')}$")
_PARTS = re.compile(rf"[,:;|()\[\]>@]| -+ | [/+] | {any_spelling('venues', 'within')} ")
_NAMED_AFTER = word_set("venues", "named_after")
_DEDICATION_ENDINGS = tuple(word_set("venues", "dedication_endings"))


class _Given(NamedTuple):
    name: str
    room: str | None
    external_id: str | None
    place_id: str | None
    address: str | None
    city: str | None
    country: str | None
    latitude: float | None
    longitude: float | None
    assumed: frozenset[str]
    keeps_town: bool = False  # in a name that has only common words without it


_GIVEN = attrgetter(*_Given._fields[:-1])


@dataclass(slots=True, eq=False)
class VenueRecord:
    """`words` name the building and `room` a part of it; neither holds the city's name.

    `place` is the name by which lessons know it, empty for a placeholder.
    `mentions` are the words by which a title may refer to the venue or its city.
    `anchors` are what another listing of the place is likely to share exactly.
    `assumed` holds "name" or "city" if the source's listings did not say it.
    """

    key: str
    source: str
    name: str
    external_id: str | None
    place_id: str | None
    city: str
    country: str | None
    placeholder: bool
    words: tuple[str, ...]
    place: str
    room: tuple[str, ...]
    kinds: frozenset[str]
    mentions: frozenset[str]
    address: Address | None
    address_words: tuple[str, ...]
    position: Position | None
    assumed: frozenset[str]
    given: _Given
    anchors: tuple[str, ...] = ()
    _index: tuple[tuple[int, ...], tuple[int, ...]] | None = None

    # Most records are made for a listing that has no candidates, and so need no keys.
    @property
    def keys(self) -> tuple[int, ...]:
        self._index = self._index or _keys_and_probes(self)
        return self._index[0]

    @property
    def probes(self) -> tuple[int, ...]:
        self._index = self._index or _keys_and_probes(self)
        return self._index[1]


def venue_key(source: str, venue: VenueData) -> str:
    """Identify a source's venue by its external id, else by name, address and position.

    Public ids and people's decisions are built on this key, so it must never change, and it
    depends on no word list that may grow.
    """
    venue = venue.as_written
    place = (venue.address, venue.city, venue.latitude, venue.longitude)
    return _identify(source, venue.name, venue.external_id, *place)


@lru_cache(maxsize=16_384)
def _identify(
    source: str,
    name: str,
    external_id: str | None,
    address: str | None,
    city: str | None,
    latitude: float | None,
    longitude: float | None,
) -> str:
    if external_id and not _ID_IS_SHARED.search(name):
        return f"{source}:{digest(external_id)}"
    described = [" ".join((text or "").casefold().split()) for text in (name, address, city)]
    where = [f"{degrees or 0:.4f}" for degrees in (latitude, longitude)]
    return f"{source}:{digest(*described, *where)}"


def prepare_venue(source: str, venue: VenueData, key: str | None = None) -> VenueRecord:
    """Read what matching needs from a venue.

    Pass `key` to keep the identity of a venue whose data a geocoder has since filled.
    """
    return _prepare(source, key or venue_key(source, venue), _Given(*_GIVEN(venue)))


def in_one_town(a: VenueRecord, b: VenueRecord) -> tuple[VenueRecord, VenueRecord]:
    """Return the two with an assumed town replaced by the other's, unless that is far away.

    A name such as "Otley Library" then keeps its town, which is all that tells it from others.
    """
    if a.city == b.city or "city" not in a.assumed | b.assumed:
        return a, b
    if not may_be_near(a.given.city, b.given.city, a.country or b.country):
        return a, b
    if all(x.given.city and fold(x.given.city) in fold(x.name) for x in (a, b)):
        return a, b  # Otley Hall is not Ilkley Hall
    moved = max((x for x in (a, b) if "city" in x.assumed), key=lambda x: (x.key, x.city))
    town = (b if moved is a else a).given.city
    here, there = (
        _prepare(x.source, x.key, x.given._replace(city=town, keeps_town=True)) for x in (a, b)
    )
    return here, there


@lru_cache(maxsize=16_384)
def _prepare(source: str, key: str, given: _Given) -> VenueRecord:
    name, address, country = given.name, given.address, given.country
    city, city_words = _read_city(given.city, country)
    plain = to_ascii(name[:MAX_LENGTH])
    written = split_words(plain)
    parts = [part for part in map(_spell, _PARTS.split(plain)) if part]
    street = parse_address(address) or parse_address(name, needs_type=True)
    position = read_position(given.latitude, given.longitude, city.centre)
    placeholder = _is_placeholder(written, address, street, position) or (
        not street and (city_words.issuperset(written) or _names_city(name, city.name, country))
    )
    whole, room = _split_room(_without_acronym(parts, city_words))
    building = [
        [
            word
            for word in _without_dedication(part)
            if word not in city_words and not _is_city(word, city.name, country)
            if _OF_A_CITY.sub("", word) not in city_words
        ]
        for part in whole
    ]
    name_words = content_words([word for part in building for word in part] or written)
    full_name = name_words
    if not _distinctive(name_words):
        full_name = content_words([word for part in whole for word in part] or written)
    if given.keeps_town:
        name_words = full_name
    record = VenueRecord(
        key=key,
        source=source,
        name=name,
        external_id=given.external_id,
        place_id=given.place_id,
        city=city.name,
        country=country,
        placeholder=placeholder,
        words=name_words,
        place="" if placeholder else " ".join(full_name),
        kinds=frozenset(filter(None, map(venue_names.KINDS.get, name_words))),
        room=content_words(room + _spell(to_ascii((given.room or "")[:MAX_LENGTH]))),
        mentions=city_words.union(written, name_words),
        address=street,
        address_words=tuple(_spell(to_ascii((address or "")[:MAX_LENGTH]))),
        position=position,
        assumed=given.assumed,
        given=given,
    )
    if not placeholder:
        record.anchors = _anchors(record, building, written)
    return record


def _is_placeholder(
    name: list[str], address: str | None, street: Address | None, position: Position | None
) -> bool:
    """Whether the name stands for no place, given any house number or exact coordinates."""
    if not is_placeholder(name):
        return False
    if address and speaks_of_no_place(address):
        return True
    located = bool(street and street.numbers) or (position is not None and position.error < NEARBY)
    return is_placeholder(name, located=located)


@lru_cache(maxsize=1024)
def _read_city(name: str | None, country: str | None) -> tuple[City, frozenset[str]]:
    city = find_city(name, country)
    return city, frozenset(words(name or "") + city.name.split() + _spell(city.name))


def digest(*texts: str) -> str:
    """Return a short, stable fingerprint."""
    joined = "\0".join(texts).encode(errors="surrogatepass")
    return blake2b(joined, digest_size=10).hexdigest()


def _spell(ascii_text: str) -> list[str]:
    return [venue_names.SPELLINGS.get(word, word) for word in split_words(ascii_text)]


def _names_city(name: str, city: str, country: str | None) -> bool:
    """Whether the name is "Krakau" or "Kraków, Poland", as against "Kraków, Tauron Arena"."""
    first, _, rest = name.partition(",")
    if not _is_city(" ".join(words(first)), city, country):
        return False
    return len(rest.strip()) < 3 or country_code(rest) is not None


def _is_city(word: str, city: str, country: str | None) -> bool:
    return len(word) > 3 and word[-1].isalpha() and city_spelt(word, country).name == city


def _without_dedication(part: list[str]) -> list[str]:
    """Shorten "Teatr im. Jana Kowalskiego" ("named after") as everyday speech does."""
    start = next((n for n, word in enumerate(part[1:-2], 1) if word in _NAMED_AFTER), None)
    if start is None or not part[-1].endswith(_DEDICATION_ENDINGS):
        return part
    name = part[:start]
    return name if _distinctive(tuple(name)) else [*name, part[-1]]


def _without_acronym(parts: list[list[str]], city: frozenset[str]) -> list[list[str]]:
    """Drop the "AGO" of "Art Gallery of Ontario (AGO)", if the words compared still give it."""
    if len(parts) != 2:
        return parts
    short, long = sorted(parts, key=len)
    compared = content_words(word for word in long if word not in city)
    return [long] if short == [_initials(compared)] else parts


def _initials(name: Sequence[str]) -> str:
    return "".join([word[0] for word in name])


def _split_room(parts: list[list[str]]) -> tuple[list[list[str]], list[str]]:
    """Return the parts that name the building, and the words of those that name a room."""
    if len(parts) == 1:
        whole = parts[0]
        for index, word in enumerate(whole[1:-1], 1):
            numbered = word in venue_names.ROOMS and whole[index + 1].isdigit()
            if numbered or word in venue_names.ROOM_OPENERS:
                return [whole[:index]], whole[index:]
        return parts, []
    for index, part in enumerate(parts[1:], 1):
        if not venue_names.ROOMS.isdisjoint(part):
            return parts[:index], [word for part in parts[index:] for word in part]
    if parts and parts[0][-1] in venue_names.ROOMS and venue_names.KINDS.keys() & parts[1]:
        return parts[1:], parts[0]
    return parts, []


def _anchors(record: VenueRecord, parts: list[list[str]], written: list[str]) -> tuple[str, ...]:
    distinctive = _distinctive(record.words)
    core = distinctive or list(record.words)
    names = ["".join(sorted(core)), "".join(core), "".join(core[:2]), "".join(core[-2:])]
    if len(parts) > 1:
        names += ["".join(_distinctive(content_words(part))) for part in parts[:3]]
    if distinctive and distinctive[-1] != record.words[-1]:
        names.append(distinctive[-1] + record.words[record.words.index(distinctive[-1]) + 1])
    if len(record.words) > 2:
        names.append(_initials(content_words(written)))
        names += [_initials(record.words), _initials(record.words[:-1]) + record.words[-1]]
    anchors = [f"{record.city}|{name}" for name in names if name]
    if record.address and record.address.numbers:
        street, numbers, _ = record.address
        anchors += [f"{record.city}|{street[-1]} {number}" for number in numbers[:2]]
    # Another listing's town may be only assumed, so two anchors hold in every town.
    spelt = content_words(venue_names.SPELLINGS.get(word, word) for word in written)
    anchors += [
        f"|{''.join(sorted(_distinctive(name)))}"
        for name in (record.words, spelt)
        if _distinctive(name)
    ]
    if record.place_id:
        anchors.append(f"place {record.place_id}")
    if position := record.position:
        # Sources disagree on whether a suburb is a city of its own.
        anchors.append(f"{position.latitude:.1f},{position.longitude:.1f}|{names[0]}")
    return tuple(dict.fromkeys(anchors))


def _keys_and_probes(record: VenueRecord) -> tuple[tuple[int, ...], tuple[int, ...]]:
    if record.placeholder:
        return (), ()
    core, position = _distinctive(record.words) or record.words, record.position
    cells = cells_around(position) if position and position.error < NEARBY else []
    beginnings = dict.fromkeys(word[:3] for word in (*record.words[:1], *core[:3]))
    own = [f"{cell}|{beginning}" for cell in cells[:1] for beginning in beginnings]
    near = [f"{cell}|{beginning}" for cell in cells[1:] for beginning in beginnings]
    # Spellings and transliterations of one name differ mostly in their vowels.
    if len(consonants := _VOWEL_OR_DOUBLE.sub("", "".join(core))) > 3:
        own.append(f"{record.city}|~{consonants}")
    keys = hash_keys([*record.anchors, *own])
    return keys, keys + hash_keys(near)


def _distinctive(name: tuple[str, ...]) -> list[str]:
    return [word for word in name if word not in venue_names.COMMON]


def hash_keys(texts: list[str]) -> tuple[int, ...]:
    """Return distinct 32-bit keys for texts of the form "area|name".

    The area gives the top bits, so a record's keys lie together in an index, and storing them
    rewrites few of its pages. A collision only costs a needless comparison.
    """
    encoded = [text.encode(errors="surrogatepass") for text in texts]
    return tuple({crc32(x.partition(b"|")[0]) & 0xFF000000 | crc32(x) >> 8: None for x in encoded})
