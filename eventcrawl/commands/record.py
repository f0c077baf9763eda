"""`record`: save a crawl as a fixture that replays offline."""

from __future__ import annotations

import json
import shutil
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand

from eventcrawl.commands import reports_errors
from eventcrawl.console import trials
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import current_time


class Command(ScrapyCommand):
    default_settings = trials.SETTINGS

    def syntax(self) -> str:
        return "RECIPE|URL [-a NAME=VALUE...] [-o FOLDER]"

    def short_desc(self) -> str:
        return "Crawl, and save the responses and listings as a fixture for -a replay=FOLDER"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        trials.add_arguments_option(parser)
        parser.add_argument("-o", dest="folder", type=Path, help="default: fixtures/SLUG")

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.recipe.fixture import Fixture, FixtureFolder
        from eventcrawl.spiders.trial import Trial

        assert self.settings is not None
        given = trials.read_arguments(args, opts)
        now = current_time(self.settings["EVENTCRAWL_NOW"]).replace(microsecond=0)
        kept = {key: value for key, value in given.items() if key not in ("name", "rate_limit")}
        fixture = Fixture(note="Recorded.", recipe=given.get("name"), now=now, arguments=kept)
        # Recorded aside, so that a failed crawl leaves the last good fixture as it was.
        with tempfile.TemporaryDirectory() as scratch:
            recording = FixtureFolder(Path(scratch), fixture, replaying=False)
            spider, _, lines = trials.try_crawl(self, Trial(recording=recording), given)
            if self.exitcode:
                return
            recording.save()
            expected = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
            (recording.folder / "expected.jsonl").write_text(expected, encoding="utf-8")
            folder = opts.folder or Path("fixtures", spider.name)
            _replace(folder, recording.folder)
        print(f"Saved {len(fixture.responses)} responses and {len(lines)} lines in {folder}")


def _replace(folder: Path, recording: Path) -> None:
    """Only the files of an earlier fixture are removed."""
    from eventcrawl.recipe.fixture import INDEX, FixtureFolder

    try:
        if (folder / INDEX).exists():
            for exchange in FixtureFolder.open(folder).fixture.responses:
                (folder / Path(exchange.file).name).unlink(missing_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        for file in recording.iterdir():
            shutil.copyfile(file, folder / file.name)
    except OSError as error:
        raise CrawlError(Cause.BAD_INPUT, f"cannot write {folder}: {error.strerror}") from None
