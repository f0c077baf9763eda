"""The public surface, as a flat table from a name to what it promises.

`python -m tests.released.surface FILE` writes it. It is meant for a process of its own, as it
changes the environment and runs commands.
"""

import asyncio
import csv
import inspect
import json
import os
import re
import sys
from argparse import ArgumentParser
from contextlib import chdir
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import httpx
from prometheus_client.parser import text_string_to_metric_families
from scrapy.settings import BaseSettings, Settings

import eventcrawl
from eventcrawl.model.failures import Cause
from eventcrawl.recipe.loading import load_data
from eventcrawl.web.app import create_app
from tests.released.pins import write_table
from tests.support.commands import Commands, line

SETTING = re.compile(r"EVENTCRAWL_\w+|TMDB_KEY|GOOGLE_PLACES_KEY|POOL_PAGE_TIMEOUT|SCRAPE_TIMEOUT")
PROMISED_SCRAPY_SETTINGS = ("ROBOTSTXT_OBEY", "DOWNLOAD_VERIFY_CERTIFICATES", "DOWNLOAD_MAXSIZE")
JSON_TYPES = {str: "text", bool: "boolean", int: "number", float: "number"}
FULL_LINE = line(
    ends_at="2027-03-05T21:00:00Z",
    description="Songs.",
    source_url="https://guide.example/1",
    ticket_url="https://guide.example/1/tickets",
    image_url="https://guide.example/1.jpg",
    price="40–90 zł",
    category="concert",
    performers=[{"name": "Marta Lis", "external_id": "7"}],
    title_translations={"en": "The Marta Lis Trio"},
    venue={"address": "Długa 12", "latitude": 50.06891, "longitude": 19.93812, "external_id": "3"},
)
FILM_LINE = line("2", title="Zimowy ogród", movie={"title": "Zimowy ogród", "year": 2026})
RECIPE = "{base_url: 'https://guide.example', country: PL, endpoints: {events: {url: /}}}"
MINIMAL_RECIPE = {
    "slug": "minimal",
    "base_url": "https://guide.example",
    "params": {"area": {"default": 1}},
    "expect": {},
    "endpoints": {
        "read": {
            "url": "/{page}/{area}",
            "pagination": {},
            "items": {"container": "li", "fields": {"title": {"selector": "b"}}},
        }
    },
}
_IN_PROJECT = patch.dict(os.environ, SCRAPY_SETTINGS_MODULE="eventcrawl.settings")


def broken(promised, current):
    """Describe each promise that is not kept. More names, and a higher maximum, break none."""
    problems = []
    for name, value in promised.items():
        if name.endswith(" at most"):
            kept = current.get(name, value) >= value
        elif name.endswith(" requires"):
            kept = set(current.get(name, ())) <= set(value)
        else:
            kept = name in current and current[name] == value
        if not kept:
            problems.append(f"{name}: was {value!r}, now {current.get(name, 'gone')!r}")
    return problems


def command_names(commands):
    with _IN_PROJECT:
        return re.findall(r"^  (\w+) ", commands("-h").stdout.partition("commands:")[2], re.M)


def parser_of(commands, name):
    with _IN_PROJECT, patch.object(ArgumentParser, "print_help", autospec=True) as print_help:
        commands(name, "--help")
    return print_help.call_args.args[0]


def of_commands(commands):
    """Of the options that every command has, only --set is ours to promise."""
    common = ("help", "logfile", "loglevel", "nolog", "profile", "pidfile", "pdb")
    for name in command_names(commands):
        actions = parser_of(commands, name)._actions
        options = [each for each in actions if each.option_strings and each.dest not in common]
        yield f"command {name}", True
        yield f"command {name} requires", [x.option_strings[0] for x in options if x.required]
        for option in options:
            for flag in option.option_strings:
                takes = "is a switch" if option.nargs == 0 else "takes a value"
                yield f"command {name} {flag}", takes
                if option.nargs != 0 and option.default not in (None, []):
                    yield f"command {name} {flag} default", str(option.default)
                for choice in option.choices or ():
                    yield f"command {name} {flag} {choice}", True


def of_settings(folder):
    """Those that the project sets or its commands read, with the value that they get."""
    get, asked = BaseSettings.get, {}

    def noting(settings, name, default=None):
        value = get(settings, name, default)
        if SETTING.fullmatch(str(name)) and asked.get(name) is None:
            asked[name] = value
        return value

    defaults = _project_settings().copy_to_dict()
    commands = Commands(folder)
    commands.settings = defaults
    with chdir(folder), patch.object(BaseSettings, "get", noting):
        create_app(_project_settings())
        commands("schedule", "--once")
        commands("status", "--notify")
        commands("geocode", EVENTCRAWL_GEOCODER="photon", TMDB_KEY="synthetic")
    del asked["EVENTCRAWL_GEOCODER"], asked["TMDB_KEY"]
    asked |= {name: value for name, value in defaults.items() if SETTING.fullmatch(name)}
    asked |= {name: defaults[name] for name in PROMISED_SCRAPY_SETTINGS}
    for name, value in sorted(asked.items()):
        yield f"setting {name}", True
        if value not in (None, "", []):
            yield f"setting {name} default", str(value)


def of_recipes(commands):
    schema = json.loads(commands("lint", "--schema").stdout)
    yield from of_schema("recipe ", schema, schema, is_input=True)
    filled = load_data(MINIMAL_RECIPE, "minimal").recipe.model_dump(by_alias=True, warnings=False)
    yield from _of_defaults("recipe ", filled, MINIMAL_RECIPE)


def _of_defaults(prefix, filled, written):
    """The schema states no defaults, so they are read from a recipe that leaves them out."""
    for key, value in filled.items():
        if isinstance(value, dict):
            yield from _of_defaults(f"{prefix}{key}.", value, written.get(key, {}))
        elif (
            key not in written and isinstance(value, str | int | float | timedelta) and value != ""
        ):
            yield (
                f"{prefix}{key} default",
                value.total_seconds() if isinstance(value, timedelta) else value,
            )


def of_server(commands):
    settings = _project_settings()
    settings.setdict(commands.settings, "cmdline")
    app = create_app(settings)
    for route in app.routes:
        for method in sorted(getattr(route, "methods", set()) - {"HEAD"}):
            yield f"route {method} {_any_name(route.path)}", True
    api = app.openapi()
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            name = f"route {method.upper()} {_any_name(path)}"
            query = [each for each in operation.get("parameters", ()) if each["in"] == "query"]
            yield name, True
            yield f"{name} is in the API", True
            yield f"{name} requires", [each["name"] for each in query if each["required"]]
            for each in query:
                schema = each["schema"]
                if schema.get("type") == "array":  # it may be given once, or left out
                    schema = {"anyOf": [schema, schema["items"], {"type": "null"}]}
                yield from of_schema(f"{name} ?{each['name']}", schema, api, is_input=True)
            for body in operation.get("requestBody", {}).get("content", {}).values():
                yield from of_schema(f"{name} body", body["schema"], api, is_input=True)
            for kind, body in operation["responses"]["200"].get("content", {}).items():
                yield f"{name} answers in {kind}", True
                yield from of_schema(f"{name} answer", body.get("schema", {}), api)
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app))
    text = asyncio.run(client.get("http://127.0.0.1/metrics")).text
    for family in text_string_to_metric_families(text):
        yield f"metric {family.name}", family.type
        for sample in family.samples:
            yield f"metric {family.name} labels", sorted(sample.labels)
            if family.name == "eventcrawl_sources":
                yield f"metric {family.name} {sample.labels['state']}", True


def of_schema(name, schema, document, *, is_input=False, within=()):
    """Flatten a JSON schema by the paths that users write, so that no class's name shows."""

    def below(path, part, reference=None):
        return of_schema(path, part, document, is_input=is_input, within=(*within, reference))

    if not isinstance(schema, dict):
        return
    if (reference := schema.get("$ref")) and reference not in within:
        target = document
        for key in reference.split("/")[1:]:
            target = target[key]
        yield from below(name, target, reference)
    for option in schema.get("anyOf", []) + schema.get("oneOf", []):
        tag = option.get("$ref") and "discriminator" in schema and _tag(option, schema)
        yield from below(f"{name}({tag})" if tag else name, option)
    kinds = schema.get("type", [])
    for kind in [kinds] if isinstance(kinds, str) else kinds:
        if is_input or kind != "null":
            yield f"{name} may be {kind}", True
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{name} may be {value!r}", True
    if is_input:
        if schema.get("default") is not None:
            yield f"{name} default", schema["default"]
        if "maximum" in schema:
            yield f"{name} at most", schema["maximum"]
        if "properties" in schema:
            yield f"{name} requires", schema.get("required", [])
    for key, part in schema.get("properties", {}).items():
        path = name + key if name.endswith(" ") else f"{name}.{key}"
        yield from list(below(path, part)) or [(path, True)]
    yield from below(f"{name}.*", schema.get("additionalProperties"))
    yield from below(f"{name}[]", schema.get("items"))


def of_output(commands):
    def exported(kind):
        return commands("export", "-o", "-", "--format", kind).stdout

    events = commands.events()
    yield from of_value("output export", events)
    yield from of_value("output jsonld", json.loads(exported("jsonld")))
    for column in next(csv.reader(exported("csv").splitlines())):
        yield f"output csv {column}", True
    for name in re.findall(r"^[A-Z][A-Z-]+", exported("ics"), re.M):
        yield f"output ics {name}", True
    for words in (["status"], ["review"], ["explain", "guide:1"]):
        answer = json.loads(commands(*words, "--json").stdout)
        yield from of_value(f"output {words[0]}", answer, depth=3)
    for cause in Cause:
        yield f"output cause {cause}", True


def of_value(name, value, depth=9):
    """Flatten a JSON value to the names and types of its parts."""
    yield name, True
    if type(value) in JSON_TYPES:
        yield f"{name} may be {JSON_TYPES[type(value)]}", True
    if isinstance(value, dict) and depth:
        for key, part in value.items():
            yield from of_value(f"{name}.{key}", part, depth - 1)
    elif isinstance(value, list) and depth:
        for part in value:
            yield from of_value(f"{name}[]", part, depth - 1)


def of_python():
    for name in eventcrawl.__all__:
        value = getattr(eventcrawl, name)
        yield from _of_callable(f"python {name}", value)
        if inspect.isclass(value):
            for member, method in inspect.getmembers(value, inspect.isfunction):
                if not member.startswith("_") or member in ("__enter__", "__exit__"):
                    yield from _of_callable(f"python {name}.{member}", method)


def _of_callable(name, value):
    parameters = inspect.signature(value).parameters.values()
    named = [x for x in parameters if x.kind not in (x.VAR_POSITIONAL, x.VAR_KEYWORD)]
    yield name, "async" if inspect.iscoroutinefunction(value) else "callable"
    yield f"{name} requires", [each.name for each in named if each.default is each.empty]
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        yield f"{name}(**)", True
    for position, each in enumerate(named):
        yield f"{name}({each.name})", True
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{name}({each.name}) position", position
        if each.default is not each.empty:
            yield f"{name}({each.name}) default", repr(each.default)


def _tag(option, schema):
    tags = schema["discriminator"]["mapping"]
    return next(tag for tag, reference in tags.items() if reference == option["$ref"])


def _any_name(path):
    return re.sub(r"\{.*?\}", "{}", path)


def _project_settings():
    settings = Settings()
    settings.setmodule("eventcrawl.settings")
    return settings


def collect(folder):
    (folder / "empty").mkdir()
    commands = Commands(folder)
    commands.settings["EVENTCRAWL_RECIPES"] = str(folder / "recipes")
    (folder / "recipes").mkdir()
    (folder / "recipes" / "guide.yaml").write_text(RECIPE)
    doubtful = line("3", title="Copper Owls", starts_at="2027-03-09T19:00:00Z")
    others = [line(source="blog"), doubtful, doubtful | {"external_id": "4", "title": "Blue Heron"}]
    commands.load([FULL_LINE, FILM_LINE, *others])
    parts = (
        of_commands(commands),
        of_recipes(commands),
        of_server(commands),
        of_output(commands),
        of_python(),
        of_settings(folder / "empty"),
    )
    table = {}
    for name, value in (entry for part in parts for entry in part):
        if name.endswith(" requires") and name in table:  # by all of a union's forms
            value = [key for key in value if key in table[name]]
        table[name] = value
    return table


if __name__ == "__main__":
    for name in [name for name in os.environ if SETTING.fullmatch(name)]:
        del os.environ[name]
    with TemporaryDirectory() as folder:
        write_table(Path(sys.argv[1]), collect(Path(folder)))
