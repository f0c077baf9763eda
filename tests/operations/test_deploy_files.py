"""No systemd or Docker runs these files here, so they are held to the code that they name."""

import configparser
import re
import shlex

import pytest
from ruamel.yaml import YAML

from tests.support.cli import PROGRAM, ROOT
from tests.support.commands import Commands

DEPLOY = ROOT / "deploy"


def commands():
    for path in sorted(DEPLOY.glob("*.service")):
        unit = configparser.ConfigParser()
        unit.read(path)
        yield shlex.split(unit["Service"]["ExecStart"].removeprefix("/opt/eventcrawl/bin/"))
    services = YAML(typ="safe").load(DEPLOY / "compose.yaml")["services"].values()
    yield from (service["command"] for service in services if "build" in service)


@pytest.mark.parametrize("command", list(commands()), ids=" ".join)
def test_each_command_and_its_options_exist(command, tmp_path):
    program, *words = command
    assert PROGRAM.with_name(program).is_file()
    if program == "eventcrawl":
        usage = Commands(tmp_path)(words[0], "--help")
        assert usage.returncode == 0
        assert all(word in usage.stdout for word in words if word.startswith("--"))


def test_each_setting_and_copied_path_exists():
    written = "".join(path.read_text() for path in DEPLOY.glob("[!.]*"))
    code = "".join(path.read_text() for path in ROOT.glob("eventcrawl/**/*.py"))
    assert [name for name in re.findall(r"EVENTCRAWL_\w+", written) if name not in code] == []
    copied = [name for line in re.findall(r"^COPY (.*) ", written, re.M) for name in line.split()]
    assert [name for name in copied if not (ROOT / name).exists()] == []
    assert "eventcrawl" in copied
