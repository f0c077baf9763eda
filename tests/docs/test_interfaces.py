"""The manual's commands, defaults, routes and metrics are those of the running program."""

import json
import re
import shlex

from eventcrawl.parsing.durations import parse_duration
from tests.released.surface import command_names, parser_of
from tests.support.cli import ROOT
from tests.support.commands import Commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def rows(page, heading):
    """Return the cells of the rows of each table whose head begins so."""
    text = (ROOT / "docs" / page).read_text()
    tables = re.findall(rf"^\| {re.escape(heading)}.*\n.*\n((?:\|.*\n)+)", text, re.M)
    assert tables, f"{page} has no table of {heading}"
    lines = "".join(tables).splitlines()
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def promised(surface, pattern):
    return {
        found[1]: value for name, value in surface.items() if (found := re.fullmatch(pattern, name))
    }


def test_every_command_shown_exists_with_its_options(tmp_path):
    commands = Commands(tmp_path)
    options = {
        name: {
            flag for action in parser_of(commands, name)._actions for flag in action.option_strings
        }
        for name in command_names(commands)
    }
    blocks = "".join(re.findall(r"^```(?:sh|console)\n(.*?)^```", MANUAL, re.M | re.S))
    lines = blocks.replace("\\\n", " ").splitlines() + re.findall(r"`(eventcrawl [^`]+)`", MANUAL)
    shown = [
        x for line in lines for x in re.findall(r"eventcrawl (?!eventcrawl)([a-z][^|#;&]*)", line)
    ]
    assert len(shown) > 40
    for name, *words in (text.split() for text in shown):
        assert name in options
        flags = {word.partition("=")[0] for word in words if re.match(r"--?[a-zA-Z]", word)}
        assert flags <= options[name], f"{name} {shlex.join(words)}"


def test_every_command_and_option_of_ours_is_described(surface):
    ours = {file.stem for file in (ROOT / "eventcrawl" / "commands").glob("[!_]*.py")} - {"crawl"}
    assert [name for name in ours if not re.search(rf"(eventcrawl |`){name}\b", MANUAL)] == []
    short_forms = ("--set", "--output")
    flags = set(promised(surface, rf"command (?:{'|'.join(ours)}) (--\S+)")) - {*short_forms}
    assert [flag for flag in flags if not re.search(rf"{flag}\b", MANUAL)] == []


def test_the_settings_defaults_are_the_real_ones(surface):
    table = rows("settings.md", "Setting | Default")
    documented = {name: row[1].strip("`") for row in table for name in quoted(row[0])}
    real = promised(surface, r"setting (EVENTCRAWL_\w+|\w+_TIMEOUT) default")
    assert len(real) > 10
    assert {name: documented.get(name) for name in real} == {
        name: "off" if value == "False" else value for name, value in real.items()
    }


def test_the_recipe_keys_exist_and_have_their_defaults(surface):
    keys = set(promised(surface, r"recipe (?:\S*\.)?(\w+) may be .*"))
    assert {key for row in rows("recipes.md", "Key |") for key in quoted(row[0])} <= keys
    table = rows("recipes.md", "Key | Default")
    documented = {key: row[1].strip("`") for row in table for key in quoted(row[0])}
    real = promised(surface, r"recipe (\w+) default")
    assert len(real) > 3
    for key, value in real.items():
        read = parse_duration(documented[key]).total_seconds() if isinstance(value, float) else None
        assert value == (read or json.loads(documented[key])), key


def test_the_api_page_has_exactly_the_routes(surface):
    text = (ROOT / "docs" / "api.md").read_text()
    named = re.findall(r"`((?:GET|POST) /[^`?\s]*)", text)
    documented = {re.sub(r"\{\w+\}", "{}", route) for route in named}
    assert (
        documented | {"GET /health"} == promised(surface, r"route (\S+ \S+) is in the API").keys()
    )


def test_the_health_page_has_exactly_the_metrics(surface):
    table = rows("health.md", "Name, after `eventcrawl_`")
    documented = {name.partition("{")[0] for row in table for name in quoted(row[0])}
    assert documented == promised(surface, r"metric eventcrawl_(\w+)").keys()
