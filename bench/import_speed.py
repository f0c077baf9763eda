"""How fast `eventcrawl import` is, against one ORM commit per item, and as the database grows.

    python bench/import_speed.py                    # 10,000 listings, and the ORM baseline
    python bench/import_speed.py --size 1000000     # and the cost per listing at that size
    python bench/import_speed.py --postgresql       # on a private server

The listings are synthetic and come in no order. Each 10,000 fill a year in one city, with 200
venues and 5 sources; a third of the shows are listed by several sources, in different words.
`--cities` packs them into fewer cities. Both programs run as whole processes.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

BASE_SIZE = 10_000
FIRST_DAY = datetime(2027, 1, 2, tzinfo=UTC)
SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "el", "or")]
KINDS = ["Hall", "Club", "Theatre", "Bar", "Arena", "Gallery", "Studio", "House"]
CATEGORIES = ["Concerts", "Theatre", "Comedy", "Nightlife", "Arts"]
SHUFFLED_TOGETHER = 50_000


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def name(chance, words):
    return " ".join(
        "".join(chance.choices(SYLLABLES, k=chance.randint(2, 3))).title() for _ in range(words)
    )


def make_venues(chance, number):
    city = name(chance, 1) + "burg"
    latitude, longitude = 45 + number % 10, 5 + number // 10 % 20
    return [
        {
            "name": f"{name(chance, 1)} {chance.choice(KINDS)}",
            "address": f"{name(chance, 1)} Street {chance.randint(1, 90)}",
            "city": city,
            "country": "DE",
            "latitude": round(latitude + chance.uniform(0.01, 0.11), 6),
            "longitude": round(longitude + chance.uniform(0.01, 0.16), 6),
        }
        for _ in range(200)
    ]


def make_listings(size, city_count):
    chance = random.Random(1)
    cities = [make_venues(chance, number) for number in range(city_count)]
    made = 0
    while True:
        city = chance.randrange(city_count)
        venue, act = chance.choice(cities[city]), name(chance, 2)
        start = FIRST_DAY + timedelta(days=chance.randrange(360), hours=chance.randint(12, 21))
        for source in chance.sample(range(5), chance.choice([1, 1, 1, 1, 2, 3])):
            if made == size:
                return
            made += 1
            doors = timedelta(minutes=30 if source == 1 else 0)
            unplaced = {"latitude": None, "longitude": None} if source == 2 else {}
            yield {
                "source": f"city{city}_source{source}",
                "external_id": str(made),
                "title": [act, act.upper(), f"{act} + support", f"{act} live", act][source],
                "starts_at": f"{start - doors:%Y-%m-%dT%H:%M:%SZ}",
                "timezone": "Europe/Berlin",
                "venue_data": venue | unplaced,
                "description": f"An evening with {act} at {venue['name']}. " * 3,
                "source_url": f"https://source{source}.example/events/{made}",
                "category": chance.choice(CATEGORIES),
                "min_price": chance.randint(5, 60),
                "currency": "EUR",
                "performers": [{"name": act}],
            }


def write_listings(path, size, city_count):
    chance, waiting = random.Random(2), []
    with path.open("w") as file:
        for number, listing in enumerate(make_listings(size, city_count), 1):
            waiting.append(json.dumps(listing) + "\n")
            if len(waiting) == SHUFFLED_TOGETHER or number == size:
                chance.shuffle(waiting)
                file.writelines(waiting)
                waiting.clear()


def orm_import(path, url):
    """The usual Scrapy pipeline: get or create the venue, upsert the event, commit."""
    from sqlalchemy import JSON, ForeignKey, UniqueConstraint, create_engine, event, select
    from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

    class Base(DeclarativeBase):
        pass

    class Venue(Base):
        __tablename__ = "venues"
        __table_args__ = (UniqueConstraint("name", "city"),)
        id: Mapped[int] = mapped_column(primary_key=True)
        name: Mapped[str]
        city: Mapped[str]

    class Event(Base):
        __tablename__ = "events"
        __table_args__ = (UniqueConstraint("source", "external_id"),)
        id: Mapped[int] = mapped_column(primary_key=True)
        source: Mapped[str]
        external_id: Mapped[str]
        title: Mapped[str]
        starts_at: Mapped[datetime]
        venue_id: Mapped[int] = mapped_column(ForeignKey("venues.id"))
        payload: Mapped[dict] = mapped_column(JSON)

    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg2:"))
    if url.startswith("sqlite"):
        pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"
        event.listen(engine, "connect", lambda connection, _: connection.executescript(pragmas))
    Base.metadata.create_all(engine)
    with Session(engine) as session, Path(path).open() as file:
        for line in map(json.loads, file):
            place = {key: line["venue_data"][key] for key in ("name", "city")}
            venue = session.scalar(select(Venue).filter_by(**place))
            if venue is None:
                session.add(venue := Venue(**place))
                session.flush()
            key = {"source": line["source"], "external_id": line["external_id"]}
            row = session.scalar(select(Event).filter_by(**key)) or Event(**key)
            row.title, row.venue_id, row.payload = line["title"], venue.id, line
            row.starts_at = datetime.fromisoformat(line["starts_at"])
            session.add(row)
            session.commit()


def measure(command, url):
    environment = os.environ | {"EVENTCRAWL_DATABASE_URL": url, "EVENTCRAWL_NOW": "2027-01-01"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    began = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - began, cpu, usage.ru_maxrss / 1024)


def show(label, size, cost):
    print(
        f"{label:<34} {size / cost.wall:>7,.0f} listings/s  {cost.wall:>7.1f} s wall"
        f"  {cost.cpu:>7.1f} s CPU  {cost.megabytes:>4.0f} MB",
        flush=True,
    )


def compare(folder, new_database, size, cities):
    def ours(count, url):
        path = folder / f"{count}.jsonl"
        if not path.exists():
            write_listings(path, count, cities or max(1, count // BASE_SIZE))
        return measure([sys.executable, "-m", "eventcrawl", "import", path], url)

    ours(1, new_database())  # compiles the bytecode
    start_up = ours(1, new_database())
    url = new_database()
    small = ours(BASE_SIZE, url)
    show(f"import, {BASE_SIZE:,}", BASE_SIZE, small)
    show("the same again, unchanged", BASE_SIZE, ours(BASE_SIZE, url))
    url = new_database()
    orm = measure([sys.executable, __file__, "--orm", folder / f"{BASE_SIZE}.jsonl", url], url)
    show("one ORM commit each, no matching", BASE_SIZE, orm)
    print(f"speed against the ORM: {orm.wall / small.wall:.2f} wall, {orm.cpu / small.cpu:.2f} CPU")
    if size > BASE_SIZE:
        large = ours(size, new_database())
        show(f"import, {size:,}", size, large)
        wall, cpu = (
            (large[n] - start_up[n]) / size / ((small[n] - start_up[n]) / BASE_SIZE) for n in (0, 1)
        )
        print(
            f"cost per listing against {BASE_SIZE:,}, less start-up: {wall:.2f} wall, {cpu:.2f} CPU"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--size", type=int, default=BASE_SIZE)
    parser.add_argument("--cities", type=int)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--orm", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.orm:
        orm_import(*options.orm)
        return
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))

        def new_database():
            return f"sqlite:///{folder / os.urandom(4).hex()}.db"

        if options.postgresql:
            sys.path.insert(0, str(Path(__file__).parents[1]))
            from tests.support.postgres import Postgres

            new_database = stack.enter_context(Postgres()).new_database
        compare(folder, new_database, options.size, options.cities)


if __name__ == "__main__":
    main()
