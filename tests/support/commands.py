"""Commands that start no crawl, run in the test's own process to save a start-up each time."""

import json
import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import BytesIO, StringIO, TextIOWrapper
from unittest.mock import patch

from scrapy.cmdline import execute
from scrapy.settings import Settings

from tests.support.cli import NOW


def line(external_id="1", **changes):
    """A synthetic feed line. `venue=` changes its venue; a None value removes a key."""
    venue = {"name": "Klub Pod Lipami", "city": "Kraków", "country": "PL"}
    values = {
        "source": "guide",
        "external_id": external_id,
        "title": "Marta Lis Trio",
        "starts_at": "2027-03-05T19:00:00Z",
        "timezone": "Europe/Warsaw",
        "venue_data": venue | changes.pop("venue", {}),
    }
    return {key: value for key, value in (values | changes).items() if value is not None}


@dataclass
class Outcome:
    returncode: int
    stdout: str
    stderr: str


class Commands:
    """Keyword arguments are settings. None is taken from the environment, and no key either."""

    def __init__(self, folder, database_url=None):
        self.folder = folder
        self.settings = {
            "COMMANDS_MODULE": "eventcrawl.commands",
            "USER_AGENT": "eventcrawl/test",
            "EVENTCRAWL_DATABASE_URL": database_url or f"sqlite:///{folder / 'eventcrawl.db'}",
            "EVENTCRAWL_NOW": NOW,
        }

    def __call__(self, *args, **settings):
        out, err = TextIOWrapper(BytesIO(), "utf-8", write_through=True), StringIO()
        no_keys = patch.dict(os.environ, TMDB_KEY="", GOOGLE_PLACES_KEY="")
        with chdir(self.folder), redirect_stdout(out), redirect_stderr(err), no_keys:
            try:
                execute(["eventcrawl", *map(str, args)], Settings(self.settings | settings))
            except SystemExit as stop:
                return Outcome(stop.code, out.buffer.getvalue().decode(), err.getvalue())
        raise AssertionError("Scrapy always exits")

    def load(self, lines, *options, **settings):
        """Import dicts, lines of text, or the bytes of a whole file."""
        if not isinstance(lines, bytes):
            texts = (each if isinstance(each, str) else json.dumps(each) for each in lines)
            lines = "".join(f"{text}\n" for text in texts).encode()
        (self.folder / "in.jsonl").write_bytes(lines)
        return self("import", "in.jsonl", *options, **settings)

    def events(self, *options, **settings):
        result = self("export", "-o", "-", *options, **settings)
        assert result.returncode == 0, result.stderr
        return [json.loads(text) for text in result.stdout.splitlines()]
