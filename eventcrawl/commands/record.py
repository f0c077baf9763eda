"""`record`: save a crawl as a fixture that replays offline."""

from __future__ import annotations

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from eventcrawl.console.trials import TrialCommand


class Command(TrialCommand):
    usage = "RECIPE|URL [-a NAME=VALUE...] [-o FOLDER]"
    summary = "Crawl, and save the responses and listings as a fixture for -a replay=FOLDER"

    def add_own_options(self, parser: ArgumentParser) -> None:
        super().add_own_options(parser)
        parser.add_argument("-o", dest="folder", type=Path, help="default: fixtures/SLUG")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.recipe.fixture import Fixture, FixtureFolder
        from eventcrawl.spiders.trial import Trial

        given = self.spider_arguments(args, opts)
        now = self.now().replace(microsecond=0)
        kept = {key: value for key, value in given.items() if key not in ("name", "rate_limit")}
        fixture = Fixture(note="Recorded.", recipe=given.get("name"), now=now, arguments=kept)
        # Recorded aside, so that a failed crawl leaves the last good fixture as it was.
        with tempfile.TemporaryDirectory() as scratch:
            recording = FixtureFolder(Path(scratch), fixture, replaying=False)
            result = self.try_recipe(Trial(recording=recording), given)
            if self.exitcode:
                return
            folder = opts.folder or Path("fixtures", result.spider.name)
            recording.save_as(folder, result.lines)
        print(f"Saved {len(fixture.responses)} responses and {len(result.lines)} lines in {folder}")
