import pytest

from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.fixture import FixtureFolder
from eventcrawl.recipe.platforms import known_platforms
from tests.support.cli import ROOT, read_lines

FIXTURES = sorted(index.parent for index in (ROOT / "fixtures").glob("*/fixture.json"))


def by_id(lines):
    """An event's id depends on which of its listings came first, so it is left out."""
    return {line["external_id"]: line | {"event_id": None} for line in lines}


@pytest.mark.parametrize("folder", FIXTURES, ids=lambda folder: folder.name)
async def test_a_fixture_replays_to_its_expected_lines(crawls, folder):
    result = await crawls.run(replay=str(folder))
    assert result.cause is None
    assert by_id(result.lines) == by_id(read_lines(folder / "expected.jsonl"))


def test_every_shipped_recipe_has_a_fixture():
    assert set(Catalog().recipes()) <= {folder.name for folder in FIXTURES}


def test_every_platform_that_an_address_can_lead_to_has_a_fixture():
    proposed = {x.slug for x in known_platforms(Catalog()) if not all(y.feed for y in x.signs)}
    assert proposed == {FixtureFolder.open(x).fixture.platform for x in FIXTURES} - {None}
