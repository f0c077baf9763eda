"""No systemd or Docker runs these files here, so each name in them is put to the code that reads it."""

import configparser
import inspect
import json
import re
import shlex
from importlib.metadata import distribution
from importlib.resources import files
from importlib.util import find_spec
from pkgutil import resolve_name

import pytest
from ruamel.yaml import YAML
from scrapyd import app as scrapyd_app
from scrapyd import basicauth, webservice
from scrapyd.__main__ import ServerOptions

from tests.released.surface import parser_of
from tests.support.cli import PROGRAM, ROOT
from tests.support.commands import Commands

DEPLOY = ROOT / "deploy"
SERVICES = YAML(typ="safe").load(DEPLOY / "compose.yaml")["services"]
OURS = [service for service in SERVICES.values() if "build" in service]
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()


def ini(path):
    parser = configparser.ConfigParser()
    parser.read_string(path.read_text())
    return parser


def commands():
    for path in sorted(DEPLOY.glob("*.service")):
        yield shlex.split(ini(path)["Service"]["ExecStart"].removeprefix("/opt/eventcrawl/bin/"))
    yield from (service["command"] for service in OURS)
    yield json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.M)[1])


@pytest.mark.parametrize("command", list(commands()), ids=" ".join)
def test_each_command_line_is_accepted(command, tmp_path):
    program, *words = command
    assert PROGRAM.with_name(program).is_file()
    if program == "scrapyd":
        ServerOptions().parseOptions(words)
    else:
        _, unknown = parser_of(Commands(tmp_path), words[0]).parse_known_args(words[1:])
        assert unknown == []


def test_each_variable_is_one_that_is_read(surface):
    written = "".join(path.read_text() for path in DEPLOY.glob("[!.]*"))
    ours = set(re.findall(r"EVENTCRAWL_\w+", written))
    assert [name for name in ours if f"setting {name}" not in surface] == []
    scrapyds = inspect.getsource(scrapyd_app) + inspect.getsource(basicauth)
    theirs = set(re.findall(r"\bSCRAPYD_\w+", written))
    assert [name for name in theirs if f'getenv("{name}")' not in scrapyds] == []


def test_compose_addresses_its_own_services():
    environment = SERVICES["schedule"]["environment"]
    port = ini(DEPLOY / "scrapyd.conf")["scrapyd"]["http_port"]
    nodes = {f"{name}:{port}" for name, x in SERVICES.items() if "scrapyd" in x.get("command", ())}
    assert set(re.findall(r"@([\w:]+)", environment["EVENTCRAWL_SCRAPYD"])) == nodes
    user, host = re.match(r".*//(\w+):.*@(\w+)/", environment["EVENTCRAWL_DATABASE_URL"]).groups()
    assert SERVICES[host]["environment"]["POSTGRES_USER"] == user
    [published] = SERVICES["web"]["ports"]
    assert published.rpartition(":")[2] == SERVICES["web"]["command"][-1]


def test_scrapyd_knows_each_key_and_finds_each_name():
    conf, stock = ini(DEPLOY / "scrapyd.conf"), ini(files("scrapyd") / "default_scrapyd.conf")
    assert set(conf["scrapyd"]) <= set(stock["scrapyd"])
    assert find_spec(conf["scrapyd"]["runner"])
    assert issubclass(resolve_name(conf["services"]["schedule.json"]), webservice.Schedule)


def test_every_way_in_names_the_same_settings():
    cfg, points = ini(ROOT / "scrapy.cfg"), distribution("eventcrawl").entry_points
    settings = points["settings"].load()
    assert resolve_name(cfg["settings"]["default"]) is settings
    assert (
        resolve_name(ini(DEPLOY / "scrapyd.conf")["settings"][cfg["deploy"]["project"]]) is settings
    )
    assert callable(points["eventcrawl"].load())


def test_every_component_in_the_settings_can_be_loaded():
    values = repr(
        [x for name, x in vars(resolve_name("eventcrawl.settings")).items() if name.isupper()]
    )
    paths = re.findall(r"'((?:eventcrawl|scrapy)\.[\w.]+)'", values)
    assert len(paths) > 20
    for path in paths:
        resolve_name(path)
