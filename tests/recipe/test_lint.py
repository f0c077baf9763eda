import json
import textwrap

import jsonschema
import pytest

from eventcrawl.engine.lint import lint
from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.document import Document
from eventcrawl.recipe.loading import load_recipe
from eventcrawl.recipe.schema import json_schema
from tests.support.cli import ROOT

GOOD = """\
base_url: https://hall.example
timezone: Europe/Oslo
city: Oslo
country: NO
rate_limit: 2s
endpoints:
  events:
    url: /shows?p={page}
    items:
      container: .show
      fields:
        title: h2
        day: {selector: time, transform: strip}
    event:
      title: "{item.title}"
      when: "{item.day} 19:30"
      metadata: {doors: 19:00, since: 2027-01-01, room: 007}
"""


@pytest.fixture
def save(tmp_path):
    def save(content, slug="hall"):
        (tmp_path / slug).mkdir(exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        (tmp_path / slug / "recipe.yaml").write_bytes(data)
        catalog = Catalog(str(tmp_path))
        return catalog.find(slug), catalog

    return save


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("rate_limit:", "rate_limt:", "5: rate_limt: unknown key; did you mean rate_limit?"),
        ("2s", "2", "5: rate_limit: 2 is not a duration; give a unit"),
        ("Europe/Oslo", "Europe/Olso", "2: timezone: 'Europe/Olso' is not a time zone"),
        ("https://", "", "1: base_url: 'hall.example' must start with https://"),
        (
            "container:",
            "contianer:",
            "10: endpoints.events.items.contianer: unknown key; did you mean container?",
        ),
        (
            ".show",
            "'div[=a]'",
            '10: endpoints.events.items.container: "div[=a]" is not'.replace('"', "'"),
        ),
        (
            "title: h2",
            "title: h2::text",
            "12: endpoints.events.items.fields.title: 'h2::text' is not a CSS",
        ),
        (
            "{selector:",
            "{selctor:",
            "13: endpoints.events.items.fields.day.selctor: unknown key; did you mean selector?",
        ),
        (
            "strip}",
            "stirp}",
            "13: endpoints.events.items.fields.day.transform: 'stirp' is unknown; did you mean strip?",
        ),
        ("{page}", "{pgae}", "8: endpoints.events.url: {pgae} is unknown here; did you mean page?"),
        (
            "{item.title}",
            "{item.titel}",
            "15: endpoints.events.event.title: {item.titel} is no field of item; did you mean title?",
        ),
        ('"{item.title}"', "{item.title}", "15: put quotes around a placeholder"),
        (
            "metadata:",
            "metadta:",
            "17: endpoints.events.event.metadta: unknown key; did you mean metadata?",
        ),
        ("      when:", "      ends_at:", "14: endpoints.events.event: add when"),
        (
            "    url:",
            "    for_each: {x: events}\n    url:",
            "8: endpoints.events.for_each.x: events would wait for its own rows",
        ),
        (
            "    url:",
            "    actions: [{type: click}]\n    url:",
            "8: endpoints.events.actions.0: a click action needs selector",
        ),
        ("    url:", "\turl:", "8: YAML cannot take a tab here"),
        ("city: Oslo", "city:\xa0Oslo", "3: this line has a no-break space"),
        ("    url:", "\xa0\xa0\xa0\xa0url:", "8: this line has a no-break space"),
        ('"{item.title}"', "“{item.title}”", "15: YAML takes curly quotes as text"),
        ("base_url", "```yaml\nbase_url", "1: remove the ``` lines"),
        ("city: Oslo", "city: Oslo\ncity: Bergen", "4: city is given twice"),
        (
            "city: Oslo",
            "extends: squarspace",
            "3: extends: cannot extend 'squarspace'; did you mean squarespace?",
        ),
        ("city: Oslo", "schedule: [{twon: Oslo}]", "3: schedule.0: twon is no argument"),
    ],
)
def test_a_mistake_is_reported_with_file_line_and_fix(save, old, new, finding):
    errors = lint(*save(GOOD.replace(old, new))).errors
    assert f"hall/recipe.yaml:{finding}" in errors[0]


def test_doubts_are_warnings(save):
    errors, warnings = lint(
        *save(GOOD.replace("?p={page}", "\n    pagination: {param: p}").replace("city: Oslo\n", ""))
    )
    assert (errors, len(warnings)) == ([], 2)


def test_what_other_yaml_dialects_would_misread_stays_text(save):
    recipe = load_recipe(*save(GOOD)).recipe
    assert recipe.country == "NO"
    assert recipe.endpoints["events"].event["metadata"] == {
        "doors": "19:00",
        "since": "2027-01-01",
        "room": "007",
    }


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\r\n").encode(),
        ("---\n" + GOOD.replace("\n", "  \n\n")).encode(),
        GOOD.replace("rate_limit: 2s", "Rate-Limit: 2 Seconds")
        .replace("Europe/Oslo", "europe/oslo")
        .encode(),
        GOOD.replace("NO", "Norway").replace("strip", "Strip").replace("when:", "When:").encode(),
    ],
)
def test_a_recipe_as_people_save_it(save, saved):
    clean = load_recipe(*save(GOOD)).recipe.model_dump()
    assert load_recipe(*save(saved)).recipe.model_dump() == clean


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
            "aliases counted",
        ),
        ("a: &a [*a]", "aliases counted"),
        ("a: " + "[" * 5000, "deep"),
        ("a: b\n" + "#" * 300_000, "over 256 KB"),
        ("city: Kraków".encode("cp1250"), "save it as UTF-8"),
        ("", "key: value"),
    ],
    ids=["alias bomb", "alias loop", "deep", "large", "not UTF-8", "empty"],
)
@pytest.mark.slow
def test_a_file_past_the_limits_is_refused(save, content, words):
    assert words in lint(*save(content)).errors[0]


def test_a_child_overrides_its_parent_key_by_key(save):
    save("enabled: false\n" + GOOD, "parent")
    child = "extends: parent\ncity: Bergen\nendpoints: {events: {items: {container: li}, event: {metadata: null}}}"
    recipe = load_recipe(*save(child)).recipe
    events = recipe.endpoints["events"]
    assert (recipe.slug, recipe.city, recipe.country, recipe.enabled) == (
        "hall",
        "Bergen",
        "NO",
        True,
    )
    assert (events.items.container, list(events.items.fields), list(events.event)) == (
        "li",
        ["title", "day"],
        ["title", "when"],
    )


def test_the_shipped_schema_is_current_and_takes_the_shipped_recipes():
    schema = json.loads((ROOT / "recipes/recipe.schema.json").read_text())
    assert schema == json_schema(), "run: eventcrawl lint --schema > recipes/recipe.schema.json"
    catalog = Catalog()
    for location in (catalog.recipes() | catalog.platforms()).values():
        jsonschema.validate(Document.read(location.file).data, schema)
    assert [lint(location, catalog) for location in catalog.recipes().values()] == [([], [])] * 7
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"rate_limt": "2s"}, schema)
