"""Real daily crawls of sources that keep changing, held to the truth that they were made from."""

from datetime import UTC
from random import Random

import pytest

from eventcrawl.storage.store import Store
from tests.identity.programme import ZONE, Programme, as_icalendar, as_page
from tests.support.listings import events
from tests.support.site import Reply

DAYS = 90


def feed(uid):
    def publish(site, name, shows, day):
        body = as_icalendar(shows, lambda number, show: uid(day, number, show))
        site[f"/{name}"] = Reply(body, headers={"Content-Type": "text/calendar"})
        return f"endpoints: {{events: {{url: /{name}}}}}"

    return publish


def pages(*, links):
    def publish(site, name, shows, _day):
        half = len(shows) // 2
        site[f"/{name}/a"] = as_page(shows[: half + 2], links=links)  # the pages overlap
        site[f"/{name}/b"] = as_page(shows[half:], links=links)
        return f"endpoints: {{events: {{for_each: {{part: [a, b]}}, url: '/{name}/{{part}}'}}}}"

    return publish


SOURCES = {
    "kept_uids": feed(lambda day, number, show: show.key),
    "new_uids": feed(lambda day, number, show: f"{day}-{number}"),
    "links": pages(links=True),
    "no_ids": pages(links=False),
}
TOWNS = dict(zip(SOURCES, ("Otley", "Wetherby", "Ilkley", "Skipton"), strict=True))


def facts(line):
    return line["title"], line["venue_data"]["name"], line["starts_at"], line["status"]


def true_facts(show):
    start = show.start.replace(tzinfo=ZONE).astimezone(UTC)
    return show.title, show.venue, f"{start:%Y-%m-%dT%H:%M:%SZ}", show.status


@pytest.mark.slow
async def test_the_calendar_follows_its_sources_with_stable_ids(crawls, site, database_url):
    crawls.settings["EVENTCRAWL_DATABASE_URL"] = database_url
    programmes = {name: Programme(Random(name), TOWNS[name]) for name in SOURCES}
    ids = {}
    for day in range(DAYS):
        for name, programme in programmes.items():
            programme.next_day(quiet=day >= DAYS - 2)  # what vanishes goes after two runs
            crawls.settings["EVENTCRAWL_NOW"] = programme.instant.isoformat()
            head = (
                f"base_url: {site.url}\ntimezone: Europe/Warsaw\ncity: {TOWNS[name]}\ncountry: GB\n"
            )
            recipe = head + SOURCES[name](site, name, programme.listed(), day)
            (crawls.folder.parent / f"{name}.yaml").write_text(recipe)
            result = await crawls.run(name=name)
            assert (result.cause, result.spider.run.settlement.held) == (None, 0), (name, day)
        with Store.open(database_url) as store:
            calendar = events(store, programme.instant)
        found = {facts(line): line["id"] for line in calendar}
        assert len(found) == len(calendar), day
        truth = {
            (name, key): true_facts(show)
            for name, programme in programmes.items()
            for key, show in programme.expected().items()
        }
        for key, wanted in truth.items():
            assert ids.setdefault(key, found.get(wanted)) == found.get(wanted, "absent"), (day, key)
    assert set(found) == set(truth.values())
    assert len(set(ids.values())) == len(ids) > 300
